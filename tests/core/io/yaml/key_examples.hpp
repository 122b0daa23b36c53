// Scenarios and values with which a test can try every key of the table.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace mcsim::test {

/// Between them these have a map of every section, and all that any key needs beside it.
inline constexpr const char* hosts_of_keys[] = {
    R"(
histories: 100
batch_size: 1
materials: {a: {}}
geometry: {solids: [{material: a, box: {min: [0, 0, 0], max: [1, 1, 1]}}]}
source: {}
)",
    R"(
histories: 100
materials: {a: {}}
geometry: {solids: [{material: a, cylinder: {from: [0, 0, 0], to: [1, 0, 0], radius: 1}}]}
)",
    R"(
histories: 100
rng: {}
units: {}
materials:
  a: {mua: 1, mus: 1}
  b: {musp: 1}
geometry: {layers: [{material: a, thickness: 1}]}
sources:
  a: {type: fiber, radius: 1, na: 0.1, position: [0, 0, -1]}
  b:
    mix:
      - {type: cone, half_angle: 1}
      - {type: gaussian, waist: 1}
      - {type: pattern, image: [[1]], edges: [[1, 0, 0], [0, 1, 0]]}
      - {type: collimated, size: [1, 1], distance: 1}
      - {type: volume, box: {min: [0, 0, 0], max: [1, 1, 1]}}
      - {type: volume, sphere: {center: [0, 0, 0], radius: 1}}
      - {type: volume, cylinder: {from: [0, 0, 0], to: [1, 0, 0], radius: 1}}
detectors:
  a: {position: [1, 0, -1], radius: 1, direction: [0, 0, 1]}
  b: {position: [9, 0, 0], radius: 1}
tallies:
  a: {score: reflectance, bins: {}}
  b: {score: jacobian, pairs: {max_separation: 5}}
cutoff: {}
roulette: {}
until: {relative_error: 0.1, of: summary.absorbed}
splitting: {toward: summary.absorbed}
)",
    R"(
histories: 100
materials: {a: {mua: 1}, b: {}}
geometry:
  voxels:
    shape: [1, 1, 1]
    file: {path: a.npy}
    maps: {mua: {path: a.raw}, mus: {path: a.nii}}
    paint: [{material: a, box: {min: [0, 0, 0], max: [1, 1, 1]}}]
  boundaries: {}
tallies: {a: {score: fluence, bins: {}}}
splitting: {z: [0, 1], importance: [1]}
)",
    R"(
particle: xray
histories: 100
materials:
  a: {mass_fractions: {H: 1}, density: 1}
  b: {formula: NaCl, density: 1}
  c: {element: Fe}
  d: {nist: air}
geometry: {voxels: {shape: [1, 1, 1], fill: a, maps: {}}}
sources:
  a: {energy: 10}
  b: {spectrum: {energies: [10, 20], weights: [1, 1]}}
  c: {spectrum: {edges: [10, 20], weights: [1]}}
  d: {spectrum: {file: lines.csv, column: a}}
tallies: {a: {score: fluence, bins: {}}}
)",
    R"(
particle: xray
histories: 100
materials: {a: water, b: lead}
geometry:
  voxels: {shape: [1, 1, 1], ct: {path: a}, calibration: {tissues: {0: a}}}
  regions: {masks: {a: a.npy}}
source:
  type: collimated
  position: [-9, 0, 0]
  direction: [1, 0, 0]
  size: [1, 1]
  distance: 9
  spectrum: {tube: {kvp: 30}}
  mAs: 1
  bowtie: {material: a, angles: [0, 1], thickness: [0, 0.1]}
  orbit: {views: 2}
tallies:
  a: {score: response, response: {energies: [10, 20], values: [1, 2]}}
  b: {score: response, response: {file: lines.csv, column: a}}
  c: {score: effective_dose}
  d: {score: pulse_height, in: a, fwhm: {resolution: 0.1, at: 10}}
)",
    R"(
particle: xray
histories: 100
materials: {a: water, b: lead}
geometry: {solids: [{material: a, box: {min: [0, 0, 0], max: [1, 1, 1]}}]}
source: {type: cone, half_angle: 9, nuclide: Cs-137, activity: 1, orbit: {views: 2}}
tallies:
  a:
    score: image
    bins: {}
    panel: {distance: 9, size: [1, 1], pixels: [1, 1], scintillator: {material: a, thickness: 1},
            grid: {ratio: 5, lines: 1, strip: 0.1}}
  b: {score: image, panel: {center: [0, 0, 9], normal: [0, 0, 1], size: [1, 1], pixels: [1, 1]}}
)",
    R"(
particle: neutron
histories: 100
materials:
  a: {total: [2, 2], scatter: [[1, 0], [0, 1]], nu_fission: [1, 1], chi: [1, 0]}
  b: {total: [2, 2], scatter: [[1, 0], [0, 1]], absorption: [1, 1]}
geometry: {solids: [{material: a, sphere: {center: [0, 0, 0], radius: 1}}]}
source: {}
group_edges: [2 MeV, 1 eV, 0 eV]
tallies: {a: {score: fluence, bins: {}}, b: {score: ambient_dose}}
eigenvalue: {generations: 10, inactive: 1}
)",
    R"(
histories: 100
materials: {a: {}, b: {}}
geometry:
  parts: {a: [], b: []}
  solids:
    - {material: a, box: {min: [-9, -9, -9], max: [9, 9, 9]}}
    - {material: a, <<: &ellipsoid {ellipsoid: {center: [0, 0, 0], radii: [1, 1, 1]}}}
    - {material: a, <<: &cone {cone: {from: [0, 0, 0], to: [1, 0, 0], radii: [1, 1]}}}
    - {material: a, <<: &torus {torus: {center: [0, 0, 0], radii: [3, 1]}}}
    - {material: a, <<: &half {half_space: {point: [0, 0, 1], normal: [0, 0, 1]}}}
    - {material: a, <<: &quadric {quadric: {xx: 1, yy: 1, zz: 1, constant: -1}}}
    - {material: a, <<: &mesh {mesh: {file: a.stl, bounds: {min: [0, 0, 0], max: [1, 1, 1]}}}}
    - {material: a, <<: &union {union: [*cone, *torus]}}
    - {material: a, <<: &both {intersection: [*cone, *half]}}
    - {material: a, <<: &first {difference: [*cone, *torus]}}
    - material: a
      union: [*ellipsoid, *quadric, *mesh, *union, *both, *first, {box: {min: [0, 0, 0], max: [1, 1, 1]}},
              {cylinder: {from: [0, 0, 0], to: [1, 0, 0], radius: 1}},
              {sphere: {center: [0, 0, 0], radius: 1}}]
    - {part: a}
    - {lattice: {pitch: 1, key: {a: a, b: b}, rows: [a]}}
    - {lattice: {pitch: 1, key: {a: a, b: b}, layers: [[a]]}}
    - {lattice: {pitch: 1, shape: [2, 2], fill: a}}
sources:
  a: {type: volume, <<: *ellipsoid}
  b: {type: volume, <<: *cone}
  c: {type: volume, <<: *torus}
  e: {type: volume, <<: *quadric}
  f: {type: volume, <<: *mesh}
  g: {type: volume, <<: *union}
  h: {type: volume, <<: *both}
  i: {type: volume, <<: *first}
)",
    R"(
histories: 100
materials: {a: {}, b: {}}
geometry:
  tetrahedra: {file: a.msh, fill: a, count: 1, bounds: {min: [0, 0, 0], max: [1, 1, 1]}}
  regions: {labels: {1: b}}
tallies: {a: {score: fluence, bins: {}}}
)",
    R"(
histories: 100
materials: {a: {}}
geometry:
  tetrahedra: {nodes: a.npy, elements: a.npy, fill: a, count: 1, bounds: {min: [0, 0, 0], max: [1, 1, 1]}}
)",
    R"(
histories: 100
wavelengths: 600
absorbers: {dye: {file: colours.csv, column: 2}}
materials:
  a:
    absorbers: {dye: 1}
    saturation: 0.5
    mua: {wavelengths: [500, 700], values: [1, 2]}
    musp: {at_500nm: 1, power: 1}
geometry: {voxels: {shape: [2, 2, 2], spacing: 1, fill: a, maps: {g: a}}}
source: {type: disk, radius: 1, irradiance: 1}
detectors: {d: {position: [0, 0, 0], size: [1, 1]}}
tallies:
  a: {score: fluence, at: [1, 1, 1], radius: 1, bins: {delay: 1}}
  b: {score: jacobian, bins: {arrival: {from: 0, to: 2, count: 2}}}
)",
    R"(
histories: 100
materials: {a: {}, b: {}}
geometry:
  voxels: {shape: [1, 1, 1], file: {path: a.json}, cuts: {labels: c.npy, x: c.npy, y: c.npy, z: c.npy}}
sources:
  a: {type: disk, radius: 3, spread: {type: fan, half_angle: 9}}
  b: {type: line, edge: [1, 0, 0], spread: {type: gaussian, slopes: [1, 1]}}
  c: {type: rectangle, size: [1, 1], stripes: {cycles: [1, 0], cross_cycles: [0, 1]}}
  d: {type: rectangle, size: [1, 1], spread: {type: table, angles: [0, 9], weights: [1]}}
  e: {spread: {type: table, angles: [0, 9], intensities: [1, 0]}}
  f: {type: volume, map: {file: a.npy, shape: [1, 1, 1], spacing: 1, origin: [0, 0, 0]}, spread: {type: parallel}}
detectors: {a: {face: z_min}}
)",
    R"(
histories: 100
materials: {a: {}}
geometry: {solids: [{material: a, sphere: {center: [0, 0, 0], radius: 80}}]}
probe: {file: a_optodes.tsv, coordsystem: a_coordsystem.json, max_move: 50}
landmarks: {Nz: [0, 80, 0], LPA: [-80, 0, 0], RPA: [80, 0, 0]}
)",
    R"(
histories: 100
materials: {a: {}}
geometry: {layers: [{material: a, thickness: 9}]}
probe: {optodes: b_optodes.tsv, unit: mm, landmarks: {a: [0, 0, 0]}}
)",
    R"(
histories: 100
materials: {a: {}}
geometry: {layers: [{material: a, thickness: 9}]}
sources: {a: {}}
detectors: {a: {position: [9, 0, 0], radius: 1}, b: {position: [0, 9, 0], radius: 1}}
probe: {channels: [[a, a]]}
)",
    R"(
histories: 100
materials: {a: {mua: 1}}
geometry: {layers: [{material: a, thickness: 1}]}
source: {polarization: {angle: 0}}
tallies:
  a: {score: reflectance, bins: {stokes: all}}
  b: {score: image, camera: {position: [0, 0, -9], size: [1, 1], pixels: [1, 1], na: 0.1}}
  c: {score: image, camera: {position: [0, 0, -9], size: [1, 1], pixels: [1, 1], aperture: 1}}
)",
    R"(
histories: 100
wavelengths: 600
emission_wavelengths: {from: 600, to: 700, count: 1}
materials:
  a: {birefringence: {delta_n: 0.1, axis: [1, 0, 0]}, emission: {}}
  b: {fluorophore: {extinction: 1, concentration: 1 uM, spectrum: {peak: 650, fwhm: 9}}}
  c: {fluorophore: {mua: 1, spectrum: {file: colours.csv, column: 2}}}
  d: {fluorophore: {mua: 1, spectrum: {wavelengths: [500, 700], values: [1, 2]}}}
geometry: {voxels: {shape: [1, 1, 1], fill: a, maps: {}}}
source: {polarization: mueller}
tallies: {a: {score: reflectance, bins: {}}}
)",
    R"(
histories: 100
emission_wavelengths: {edges: [600, 700]}
materials: {a: {}}
geometry: {layers: [{material: a, thickness: 1}]}
)",
    R"(
particle: neutron
histories: 100
nuclear_data: library
materials: {a: {nuclides: {H1: 0.1}}, b: {nuclides: {H1: 1}, density: 1}}
geometry:
  surfaces:
    a: {x_plane: 1, boundary: periodic, partner: b}
    b: {x_plane: -1, boundary: periodic, partner: a}
    x: {x_plane: 3, boundary: periodic, partner: a}
    c: {y_plane: 1}
    d: {z_plane: 1}
    e: {plane: [1, 1, 1, 1]}
    f: {x_cylinder: [0, 0, 1]}
    g: {y_cylinder: [0, 0, 1]}
    h: {z_cylinder: [0, 0, 1]}
    i: {sphere: [0, 0, 0, 1]}
    j: {x_cone: [0, 0, 0, 1]}
    k: {y_cone: [0, 0, 0, 1]}
    l: {z_cone: [0, 0, 0, 1]}
    m: {quadric: [1, 1, 1, 0, 0, 0, 0, 0, 0, -1]}
  universes: {a: [{material: a}], b: [{material: b}]}
  cells: [{material: a}, {fill: a}, {lattice: {pitch: 1, shape: [2, 2], fill: a}}]
sources: {a: {spectrum: {watt: {}}}, b: {spectrum: {maxwell: 1 MeV}}}
tallies: {a: {score: reaction_rate, reaction: total, bins: {}}}
)",
    // Phase functions are slow to read, so they come when few other keys are left to try.
    R"(
histories: 100
materials:
  b: {phase: {type: two_term, g1: 0.1, g2: 0.1, fraction: 0.1}}
  c: {phase: {type: gegenbauer, g: 0.1, alpha: 1}}
  d: {phase: {type: table, angles: [0, 90, 180], values: [1, 2, 3]}}
  e: {phase: {type: table, file: one.csv}}
  f: {phase: {type: rayleigh}}
  g: {phase: {type: table, angles: [0, 180], values: [9, 9], s12: [0, 0], s33: [0, 0]}}
geometry: {layers: [{material: b, thickness: 1}]}
)",
    R"(
histories: 100
wavelengths: 600
materials:
  a: {phase: {type: mie, diameter: {mean: 1 nm, cv: 0}, index: {n: 1.5}}}
  b: {phase: {type: mie, diameter: {mean: 1 nm, sd: 0}, index: 1.5}}
  c: {phase: {type: mie, diameter: {values: [1 nm]}, index: 1.5}}
geometry: {layers: [{material: a, thickness: 1}]}
)",
    R"(
histories: 100
materials: {a: {}}
geometry: {layers: [{material: a, thickness: 1}]}
sweep: {materials.a.mua: {from: 1, to: 3, count: 3}}
)"};

/// Values for the custom keys whose type does not tell of any that would be valid.
inline const std::multimap<std::string_view, std::string> values_of_custom_keys{
    {"absorption", "[1.0001, 1]"},
    {"a key path", "[0.5]"},
    {"angles", "[0, 60, 180]"},
    {"axes", "[[0, 1, 0], [-1, 0, 0], [0, 0, 1]]"},
    {"box", "{min: [0, 0, 0], max: [3, 3, 3]}"},
    {"cylinder", "{from: [0, 0, 0], to: [3, 0, 0], radius: 1}"},
    {"sphere", "{center: [0, 0, 0], radius: 3}"},
    {"angles", "[0, 2]"},
    {"affine", "[1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]"},
    {"channels", "[[a, b]]"},
    {"coordsystem", "b.json"},
    {"detector", "{radius: 1}"},
    {"detector_moved", "{a: 1}"},
    {"detectors", "{D1: [11, 0, 0]}"},
    {"file", "c_optodes.tsv"},
    {"landmarks", "{a: [1, 0, 0]}"},
    {"optodes", "d_optodes.tsv"},
    {"source", "{entry: direct}"},
    {"source_moved", "{a: 1}"},
    {"sources", "{S1: [1, 0, 0]}"},
    {"center", "[0, 0, 20]"},
    {"density", "[[0, 1], [9, 2]]"},
    {"filters", "{Al: 1}"},
    {"group_edges", "[9 MeV, 1 eV, 0 eV]"},
    {"masks", "{b: a.npy}"},
    {"normal", "[0, 0.1, 1]"},
    {"nuclide", "Co-60"},
    {"tissues", "{0: b}"},
    {"chi", "[0, 1]"},
    {"a", "1 MeV"},
    {"maxwell", "2 MeV"},
    {"lattice", "{pitch: 2, shape: [2, 2], fill: a}"},
    {"temperature", "600"},
    {"nuclides", "{H2: 0.1}"},
    {"plane", "[1, 1, 1, 2]"},
    {"quadric", "[1, 1, 1, 0, 0, 0, 0, 0, 0, -2]"},
    {"reaction", "fission"},
    {"sphere", "[0, 0, 0, 2]"},
    {"x_cone", "[0, 0, 0, 2]"},
    {"y_cone", "[0, 0, 0, 2]"},
    {"z_cone", "[0, 0, 0, 2]"},
    {"bounds", "{min: [0, 0, 0], max: [3, 3, 3]}"},
    {"ellipsoid", "{center: [0, 0, 0], radii: [1, 2, 3]}"},
    {"torus", "{center: [0, 0, 0], radii: [4, 1]}"},
    {"half_space", "{point: [0, 0, 2], normal: [0, 0, 1]}"},
    {"quadric", "{xx: 1, yy: 1, zz: 1, constant: -9}"},
    {"mesh", "{file: b.stl, bounds: {min: [0, 0, 0], max: [1, 1, 1]}}"},
    {"union", "[{sphere: {center: [0, 0, 0], radius: 3}}]"},
    {"intersection", "[{sphere: {center: [0, 0, 0], radius: 3}}]"},
    {"difference", "[{sphere: {center: [0, 0, 0], radius: 3}}]"},
    {"rotate", "{axis: [0, 1, 0], angle: 5}"},
    {"key", "{a: b}"},
    {"parts", "{a: [{material: a, sphere: {center: [0, 0, 0], radius: 3}}], b: []}"},
    {"cone", "{from: [0, 0, 0], to: [3, 0, 0], radii: [1, 2]}"},
    {"edges", "[[2, 0, 0], [0, 1, 0]]"},
    {"edges", "[10, 30]"},
    {"element", "Pb"},
    {"energies", "[10, 30]"},
    {"file", "two.csv"},
    {"file", "sweep.csv"},
    {"file", "more_lines.csv"},
    {"file", "colour.csv"},
    {"file", "curve.csv"},
    {"absorbers", "{water: 1}"},
    {"unit", "1/cm"},
    {"values", "[3, 4]"},
    {"wavelengths", "[400, 700]"},
    {"values", "[2 nm]"},
    {"mean", "2 nm"},
    {"sd", "0.1 nm"},
    {"diameter", "2 nm"},
    {"analyzer", "[1, 0, 1, 0]"},
    {"edges", "[600, 800]"},
    {"from", "610"},
    {"to", "710"},
    {"formula", "H2O"},
    {"from", "2"},
    {"image", "[[1, 2]]"},
    {"labels", "{1: a}"},
    {"mass_fractions", "{He: 1}"},
    {"min", "[-1, 0, 0]"},
    {"multiplicity", "[[2, 1], [1, 1]]"},
    {"nist", "water"},
    {"of", "summary.reflected"},
    {"rows", "[{materials.a.g: 0.5}]"},
    {"scatter", "[[0, 1], [0, 1]]"},
    {"to", "2"},
    {"total", "[3, 3]"},
    {"toward", "summary.reflected"}};

}  // namespace mcsim::test
