// What holds for every row of the table of keys, whichever rows it has.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/document.hpp"
#include "core/scenario/key_binding.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/views.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {
namespace {

using keys::Key;
using keys::Section;
using keys::Type;

/// Between them these have a map of every section, and all that any key needs beside it.
constexpr const char* hosts_of_keys[] = {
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
const std::multimap<std::string_view, std::string> values_of_custom_keys{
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

/// Values of `type` to try. Those of a map come from its own keys.
std::vector<std::string> values_of_type(const Type& type) {
  using scenario_io::number_text;
  std::vector<std::string> values;
  const auto [least, most] = std::pair(type.range.least, type.range.most);
  switch (type.kind) {
    case Type::Kind::number:
      for (const double value : {0.05, 0.5, 2.0, 20.0, least, (least + most) / 2})
        values.push_back(number_text(value));
      break;
    case Type::Kind::count:
      return {std::to_string(type.least), std::to_string(type.least + 1), "4", "20"};
    case Type::Kind::flag: return {"true", "false"};
    case Type::Kind::word: return {type.words.begin(), type.words.end()};
    case Type::Kind::text:
    case Type::Kind::volume_file: return {"a", "b"};
    case Type::Kind::list:
      for (const std::string& item : values_of_type(type.item())) {
        for (const char* rest : {"]", ", 2]", ", 2, 2]"}) values.push_back("[" + item + rest);
      }
      break;
    case Type::Kind::either:
      for (const Type& form : type.parts) {
        for (const std::string& value : values_of_type(form)) values.push_back(value);
      }
      break;
    case Type::Kind::section:
      if (type.section->name.ends_with("_axis"))
        return {"{from: 0, to: 1, count: 1}", "{from: 1, to: 9, count: 2}", "{edges: [0, 1]}"};
      break;
    default: break;
  }
  return values;
}

/// Calls `visit` for each section that a value of `type` can be, or can hold as its items.
template <class Visit>
void for_sections_of(const Type& type, const Visit& visit) {
  if (type.kind == Type::Kind::section) return visit(*type.section);
  if (type.kind == Type::Kind::volume_file)
    return for_sections_of(scenario_io::volume_file_type(), visit);
  for (const Type& part : type.parts) for_sections_of(part, visit);
}

/// Changes each key in turn, wherever its section stands in some scenario, until the change shows.
class EveryKey : public testing::Test {
 protected:
  EveryKey() {
    write_file(folder_ / "one.csv", "0,1\n180,1\n");
    write_file(folder_ / "two.csv", "0,1\n180,2\n");
    write_file(folder_ / "lines.csv", "energy,a,b\n2,1,2\n3,1,1\n");
    write_file(folder_ / "more_lines.csv", "energy,a\n20,1\n");
    write_file(folder_ / "colours.csv", "nm,a,b,c\n500,1,2,3\n700,1,2,3\n");
    write_file(folder_ / "colour.csv", "500,7,8\n700,7,8\n");
    write_file(folder_ / "curve.csv", "energy,a\n20,1\n30,1\n");
    write_file(folder_ / "sweep.csv", "materials.a.g\n0.5\n");
    for (const auto& [name, source, detector] : {std::tuple{"a", "0\t0\t80", "20\t0\t77"},
                                                 {"b", "0\t0\t0", "9\t0\t0"},
                                                 {"c", "0\t0\t80", "30\t0\t74"},
                                                 {"d", "0\t0\t0", "8\t0\t0"}}) {
      write_file(folder_ / (std::string(name) + "_optodes.tsv"),
                 std::string("name\ttype\tx\ty\tz\nS1\tsource\t") + source + "\nD1\tdetector\t" +
                     detector + "\n");
    }
    for (const auto& [name, nasion] :
         {std::pair{"a_coordsystem.json", "70, 0"}, {"b.json", "70, 5"}}) {
      write_file(folder_ / name,
                 std::string(R"({"NIRSCoordinateUnits": "mm", "AnatomicalLandmarkCoordinates": )"
                             R"({"LPA": [-70, 0, 0], "RPA": [70, 0, 0], "NAS": [0, )") +
                     nasion + "]}}");
    }
    list_keys(keys::scenario());
  }

  /// Tries the keys of every map in the scenario.
  void try_scenario(const std::string& text) {
    text_ = text;
    root_ = scenario_io::parse_yaml(text, "in.yaml", scenario_io::Origin::file);
    const Scenario scenario = read_with({});
    particle_ = scenario.particle;
    try_map(root_, keys::scenario(), {{}, identity_of(scenario), ""});
  }

  std::map<const Key*, std::string> unseen_;

 private:
  /// A map in the scenario, once these changes have been made.
  struct Place {
    std::vector<Override> changes;
    Identity before;
    std::string path;  ///< Empty, or it ends with a dot.

    [[nodiscard]] Place within(const std::string& step) const {
      return {changes, before, path + step + "."};
    }
  };

  void list_keys(const Section& section) {
    for (const Key& row : section.rows()) {
      if (!unseen_.emplace(&row, section.name + "." + std::string(row.name)).second) return;
      for_sections_of(row.type, [&](const Section& inner) { list_keys(inner); });
    }
  }

  /// As an outline, which opens no volume. Parsing the text each time would take most of the time.
  [[nodiscard]] Scenario read_with(const std::vector<Override>& changes) const {
    if (text_.find("sweep:") != std::string::npos)
      return parse_scenario(text_, folder_ / "in.yaml", changes);
    scenario_io::Node root = root_;
    for (const Override& change : changes) scenario_io::apply_override(root, change);
    scenario_io::Context context(folder_.path(), scenario_io::Detail::outline);
    if (text_.find("wavelengths: 600") != std::string::npos) context.wavelength = 600;
    return scenario_io::read_root(root, context);
  }

  [[nodiscard]] std::optional<Identity> identity_with(const std::vector<Override>& changes) const {
    try {
      return identity_of(read_with(changes));
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void try_key(const Key& row, const Place& place) {
    std::vector<std::string> values = values_of_type(row.type);
    const auto [first, past] = values_of_custom_keys.equal_range(row.name);
    for (auto value = first; value != past; ++value) values.insert(values.begin(), value->second);
    const std::string path =
        place.path + std::string(row.has_any_name ? "materials.a.n" : row.name);
    for (const std::string& value : values) {
      std::vector<Override> changes = place.changes;
      changes.push_back({path, value, "--set"});
      const std::optional<Identity> after = identity_with(changes);
      if (!after || after->text == place.before.text) continue;
      // A run is extended by raising one of these, and so they alone leave its identity as it is.
      const bool extends = path == "histories" || path == "eigenvalue.generations";
      if (extends && difference(place.before, *after)) continue;  // Some default has moved too.
      EXPECT_EQ(difference(place.before, *after).has_value(), !extends) << path << ": " << value;
      unseen_.erase(&row);
      if (row.type.kind != Type::Kind::section) return;
      try_value(scenario_io::parse_yaml(value, "value", scenario_io::Origin::option), row.type,
                {changes, *after, path + "."});
    }
  }

  /// A key that holds maps shows if any key in them does.
  void try_map(const scenario_io::Node& map, const Section& section, const Place& place) {
    for (const Key& row : section.rows()) {
      if (unseen_.contains(&row) && row.suits(particle_)) try_key(row, place);
    }
    for (const scenario_io::Node& entry : map.children) {
      const auto index = scenario_io::find_in_any_case(entry.key, section.names());
      const Key& row = index ? section.rows()[*index] : section.rows().back();
      const std::size_t before = unseen_.size();
      try_value(entry, row.type, place.within(entry.key));
      if (unseen_.size() < before) unseen_.erase(&row);
    }
  }

  void try_value(const scenario_io::Node& node, const Type& type, const Place& place) {
    const bool is_map = node.kind == scenario_io::Node::Kind::map;
    if (type.kind == Type::Kind::section) {
      if (is_map) try_map(node, *type.section, place);
    } else if (type.kind == Type::Kind::volume_file) {
      try_value(node, scenario_io::volume_file_type(), place);
    } else if (type.kind == (is_map ? Type::Kind::map : Type::Kind::list)) {
      for (std::size_t index = 0; index < node.children.size(); ++index) {
        const scenario_io::Node& child = node.children[index];
        try_value(child, type.item(), place.within(is_map ? child.key : std::to_string(index)));
      }
    } else if (type.kind == Type::Kind::by_particle) {
      try_value(node, type.parts[static_cast<std::size_t>(particle_)], place);
    } else if (type.kind == Type::Kind::either) {
      for (const Type& form : type.parts) try_value(node, form, place);
    }
  }

  ScratchFolder folder_;
  std::string text_;
  scenario_io::Node root_;
  Particle particle_ = Particle::optical;
};

TEST_F(EveryKey, ChangesTheResolvedTextAndTheIdentity) {
  if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
  ASSERT_GT(unseen_.size(), 150U);
  for (const char* text : hosts_of_keys) try_scenario(text);
  std::set<std::string> names;
  for (const auto& [row, name] : unseen_) names.insert(name);
  // `fission` is written only where it is scored. MgxsLibrary tests that a library's values are
  // written. A half space has no volume for a source to fill.
  EXPECT_THAT(names,
              testing::UnorderedElementsAre("neutron_material.fission", "neutron_material.library",
                                            "neutron_material.name", "source_keys.half_space"));
}

struct InnerKnobs {
  double gain = 2;
};

/// A struct with each kind of member that a plain key can bind.
struct Knobs {
  double length = 1;
  std::uint32_t tries = 3;
  bool is_on = false;
  Entry entry = Entry::fresnel;
  Point place{0, 0, 1};
  std::vector<double> times;
  std::optional<double> limit;
  std::string label;
  std::optional<InnerKnobs> inner;
};

const Section& knob_keys() {
  using namespace keys;
  static const Section inner("inner", "Inner", {key<&InnerKnobs::gain>("gain", number({}), "")});
  static const Section rows(
      "knobs", "Knobs",
      {key<&Knobs::length>("length", quantity(keys::Dimension::length, positive), ""),
       key<&Knobs::tries>("tries", count(1, 9), "").per_case(),
       key<&Knobs::is_on>("is_on", flag(), "").only_for(particles::xrays),
       key<&Knobs::entry>("entry", word<Entry>(), ""), key<&Knobs::place>("place", point(), ""),
       key<&Knobs::times>("times", list(quantity(keys::Dimension::time), 1, 2), ""),
       key<&Knobs::limit>("limit", number({0, 1}), "").needs({"tries"}),
       key<&Knobs::label>("label", text("a label"), ""),
       key<&Knobs::inner>("inner", section(inner), "").nullable()});
  return rows;
}

Knobs read_knobs(const std::string& text) {
  const scenario_io::Node node = scenario_io::parse_yaml(text, "in", scenario_io::Origin::file);
  Knobs knobs;
  scenario_io::Fields(node, knob_keys()).read_plain(knobs, Scenario{});
  return knobs;
}

std::string knobs_text(const std::string& text) {
  return scenario_io::MapWriter(knob_keys(), read_knobs(text), Scenario{}).flow();
}

TEST(NewKeys, AreReadAndWrittenByTheirRowsAlone) {
  EXPECT_EQ(
      knobs_text("{length: 2 cm, tries: 4, entry: Direct, place: [1, 2, 3 cm], times: [5 ps], "
                 "limit: 0, label: a b, inner: {gain: 3}}"),
      "{length: 20, tries: 4, entry: direct, place: [1, 2, 30], times: [0.005], limit: 0, "
      "label: 'a b', inner: {gain: 3}}");
  EXPECT_EQ(knobs_text("{inner: {}}"), "{inner: {}}");
}

TEST(NewKeys, AreNotWrittenAtTheirDefaults) {
  EXPECT_EQ(knobs_text("{length: 1, tries: 3, entry: fresnel, place: [0, 0, 1], inner: null}"),
            "{}");
}

TEST(NewKeys, RefuseWhatTheirRowsDo) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"{length: 0}", "'length' must be from 1.0e-12"},
                                          {"{tries: 10}", "a whole number from 1 to 9"},
                                          {"{is_on: true}", "'is_on' needs 'particle: xray'"},
                                          {"{times: [1, 2, 3]}", "a list of 1 to 2 numbers"},
                                          {"{limit: 1}", "'limit' needs 'tries'"},
                                          {"{inner: {gian: 1}}", "unknown key 'gian'"}}) {
    const std::string& yaml = text;
    EXPECT_TRUE(fails([&] { read_knobs(yaml); }, "in:1", cause));
  }
  EXPECT_THROW(keys::key<&Knobs::length>("length", keys::flag(), ""), std::logic_error);
}

TEST(NewKeys, PartCasesUnlessEachReadsItsOwn) {
  const auto is_like_default = [](const std::string& text) {
    return knob_keys().differ_only_per_case(keys::Object(Knobs{}), keys::Object(read_knobs(text)),
                                            Particle::optical);
  };
  EXPECT_TRUE(is_like_default("{tries: 4}"));
  for (const char* text : {"{length: 2}", "{entry: direct}", "{times: [1]}", "{inner: {}}"})
    EXPECT_FALSE(is_like_default(text)) << text;
}

bool shares_a_launch(const std::string& key, const std::string& values) {
  const Scenario study = parse_scenario(
      slab_with("g: 0.75}", "g: 0.75}\n  other: {phase: {type: gegenbauer, g: 0.5, alpha: 1}}") +
      "source: {type: cone, half_angle: 1}\n"
      "detectors: {d: {position: [1, 0, 0], radius: 1}}\n"
      "until: {relative_error: 0.1, of: detectors}\n"
      "sweep: {" +
      key + ": " + values + "}");
  return share_launches(case_of(study, 0), case_of(study, 1));
}

TEST(SharedLaunches, FollowTheTableOfKeys) {
  for (const char* key :
       {"materials.tissue.mua", "materials.tissue.mus", "materials.tissue.g", "materials.tissue.n",
        "geometry.layers.0.thickness", "source.half_angle", "source.position.0", "source.power",
        "detectors.d.radius", "detectors.d.na", "until.relative_error", "until.above"})
    EXPECT_TRUE(shares_a_launch(key, "[0.2, 0.21]")) << key;
  EXPECT_TRUE(shares_a_launch("rng.seed", "[1, 2]"));
  for (const char* key : {"histories", "batch_size", "cutoff.collisions", "cutoff.time"})
    EXPECT_FALSE(shares_a_launch(key, "[10, 20]")) << key;
  for (const char* key : {"roulette.survival", "materials.other.phase.g"})
    EXPECT_FALSE(shares_a_launch(key, "[0.2, 0.3]")) << key;
}

}  // namespace
}  // namespace mcsim::test
