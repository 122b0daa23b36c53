# Scenarios for tests/python/test_schema.py. Between them they hold every map and every choice of
# words, as one of its tests makes sure. The last must stay the plain one with a sweep.
---
particle: optical
histories: 1e3
batch_size: 10
rng: {engine: philox, seed: 3}
units: {length: mm}
materials:
  a: {mua: 1 /cm, mus: 2, g: 0.5, n: 1.4, phase: henyey_greenstein}
  b: {musp: 1 mm^-1, phase: {type: two_term, g1: 0.5, g2: -0.5, fraction: 0.5}}
  c: {phase: {type: gegenbauer, g: 0.5, alpha: 1}}
  d: {phase: {type: table, angles: [0, 180 deg], values: [1, 2]}}
geometry:
  layers: [{material: a, thickness: 200 µm}, {material: a, thickness: inf}]
  outside: a
  above: null
  below: b
  fresnel: true
source: {type: fiber, position: [0, 0, 0], direction: [0, 0, 1], snap: false, entry: direct,
         flight_in: vacuum, radius: 1, na: 0.2, power: 2 mW}
detectors: {near: {position: [1, 0, 0], radius: 1, na: 0.5, direction: [0, 0, 1], snap: no}}
detector_times: {edges: [0, 10 ps]}
records: true
tallies:
  exit:
    score: reflectance
    bins: {r: {from: 0, to: 2 cm, count: 2}, angle: {from: 0, to: 1 rad, count: 2}}
  paths: {score: jacobian, bins: {material: all}, pairs: {max_separation: 5}}
cutoff: {time: 5, collisions: 1e3, reflections: 20_000}
roulette: {below: 1e-4, survival: 0.1}
until: {relative_error: 0.1, of: summary.absorbed, above: 0.1}
---
histories: 10
materials: {a: {mua: 1}}
geometry:
  voxels:
    shape: [2, 2, 2]
    spacing: 1
    origin: [0, 0, 0]
    axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    file: {path: labels.raw, type: uint8}
    labels: {1: a}
    paint: [{cylinder: {from: [0, 0, 0], to: [1, 0, 0], radius: 1}, material: null}]
    maps: {mua: {path: map.npy, order: zyx}, n: map.npy}
    surface: smooth
  regions: {labels: {1: organ}}
  boundaries: {all: open, z_max: absorb}
sources:
  both:
    pulse_energy: 1 nJ
    mix:
      - {type: cone, half_angle: 10, weight: 2}
      - {type: gaussian, waist: 1, focus: 5}
      - {type: pattern, image: [[1, 0]], edges: [[1, 0, 0], [0, 1, 0]]}
      - {type: collimated, size: [1, 1], distance: 5}
      - {type: volume, sphere: {center: [1, 1, 1], radius: 1}}
tallies: {all: {score: fluence, bins: {voxels: all, t: {from: 0, to: 1, count: 2}}}}
---
histories: 10
wavelengths: [600, 0.7 um]
share_paths: false
absorbers: {dye: {wavelengths: [500, 800], values: [1, 2], unit: /cm}}
materials:
  a: {absorbers: {blood: 0.1, dye: 2}, saturation: 0.5, musp: skin, brownian: 1e-6, flow: 1}
  b: {mus: {at_500nm: 1, power: 1, rayleigh: 0.5}}
geometry: {layers: [{material: a, thickness: 1}]}
source: {type: disk, radius: 1, irradiance: 100 mW/cm2, exposure: 2 min}
detectors: {tip: {type: fiber, position: [0, 0, 0], direction: [0, 1, 1], size: [1, 2]}}
tallies:
  fd: {score: reading, bins: {frequency: [0, 1 GHz]}, derivatives: [mua]}
  dcs: {score: reflectance, bins: {delay: 1 us, fx: 0.1}, derivatives: mus}
  gated: {score: jacobian, of: mus, bins: {material: all, arrival: {edges: [0, 1]}}}
---
particle: xray
histories: 10
doppler: false
bremsstrahlung: true
materials: {a: water}
geometry:
  voxels: {ct: map.npy, calibration: {density: [[0, 1], [9, 2]], tissues: {0: a}}}
  regions: {masks: {organ: map.npy}}
source:
  type: collimated
  position: [1, -50, 1]
  direction: [0, 1, 0]
  up: [0, 0, 1]
  size: [2, 2]
  distance: 50
  spectrum: {tube: {kvp: 30 kV, anode_angle: 10, anode: W, filters: {Al: 1 mm}}}
  bowtie: {material: Al, angles: [0, 5], thickness: [0, 1]}
  mAs: 2
  orbit: {views: 2, arc: 90, feed: 1, currents: [1, 2], separate: false}
tallies:
  film:
    score: image
    bins: {scatter: all}
    panel:
      distance: 90
      size: [2, 2]
      pixels: [2, 2]
      scintillator: {material: CsI, thickness: 1}
      grid: {ratio: 8, lines: 4, strip: 0.05}
  meter: {score: response, response: {file: lines.csv, unit: MeV, interpolation: log}}
  person: {score: effective_dose, irradiation: ISO}
  pulses: {score: pulse_height, in: a, fwhm: {resolution: 0.1, at: 60, noise: 1}}
---
particle: xray
histories: 10
materials:
  a: {formula: H2O, density: 1 g/cc}
  b: {element: 82}
  c: {nist: "Water, Liquid"}
  d: {mass_fractions: {H: 0.112, 8: 0.888}, density: 1}
geometry: {voxels: {shape: [1, 1, 1], spacing: [1, 2, 3], fill: a}, tracking: surface}
sources:
  line: {energy: 1.25 MeV}
  tube: {spectrum: {energies: [20, 40 keV], weights: [1, 1], kind: lines}}
  table: {spectrum: {file: lines.csv, unit: MeV}}
tallies:
  dose: {score: dose, bins: voxels}
  flux: {score: fluence, counts: energy, bins: {energy: {edges: [0, 50]}}}
splitting: {z: [0, 1, 2], importance: [1, 2]}
---
particle: neutron
histories: 10
materials:
  fuel: {total: [1], absorption: 0.5, scatter: [[[0.5]]], fission: 0.1, nu_fission: 1, chi: 1}
geometry: {solids: [{box: {min: [0, 0, 0], max: [1, 1, 1]}, material: fuel}]}
source: {groups: [1]}
tallies: {flux: {score: fluence, bins: {group: all, x: {from: 0, to: 1, count: 1}}}}
eigenvalue: {generations: 5, inactive: 1}
---
histories: 10
materials: {a: {mua: 1}}
geometry:
  parts: {pin: [{ellipsoid: {center: [0, 0, 0], radii: [1, 2, 3]}, material: a, name: pins}]}
  solids:
    - {box: {min: [-9, -9, -9], max: [9, 9, 9]}, material: a}
    - difference:
        - cone: {from: [0, 0, 0], to: [0, 0, 5], radii: [4, 1]}
        - torus: {center: [0, 0, 0], axis: [0, 0, 1], radii: [2, 1]}
        - half_space: {point: [0, 0, 4], normal: [0, 0, -1]}
        - quadric: {xx: 1, yy: 1, constant: -0.25}
        - mesh: {file: corner.asc, scale: 2}
      rotate: {axis: [1, 0, 0], angle: 30, about: [0, 0, 1]}
      translate: [1, 0, 0]
      material: a
    - lattice: {type: hexagonal, pitch: 3, center: [0, 0], key: {P: pin}, rows: [P P]}
tallies: {out: {score: escape, bins: {region: all}}}
---
histories: 10
materials: {a: {mua: 1}}
geometry:
  tetrahedra:
    nodes: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    elements: [[0, 1, 2, 3]]
    base: 0
    fill: a
tallies: {inside: {score: fluence, bins: elements}}
---
histories: 10
materials: {a: {mua: 1}}
geometry:
  voxels:
    file: map.npy
    labels: {1: a}
    cuts: {labels: map.npy, x: small.npy, y: small.npy, z: small.npy}
source:
  mix:
    - {type: line, edge: [1, 0, 0], spread: {type: fan, half_angle: 30}}
    - {type: rectangle, size: [1, 1], stripes: {cycles: [2, 0], depth: 0.5}, spread: lambertian}
    - {type: volume, map: {file: map.npy, spacing: 1}}
detectors: {far: {face: z_max}}
---
histories: 10
materials: {a: {mua: 1}}
geometry: {layers: [{material: a, thickness: 1}]}
probe: {file: cap_optodes.tsv, unit: mm, fit: rigid, max_move: 5}
landmarks: {a: [0, 0, 0], b: [50, 0, 0], c: [0, 40, 0]}
adjoint: true
---
histories: 10
wavelengths: 500
materials:
  a:
    volume_fraction: 0.01
    birefringence: {delta_n: 1e-4, axis: [1, 0, 0]}
    phase: {type: mie, diameter: {mean: 9 nm, cv: 0.1, distribution: normal},
            index: {n: 2, k: 0}}
  b: {phase: {type: table, angles: [0, 180], values: [2, 2], s12: [0, 0], s33: [1, -1]}}
geometry: {layers: [{material: a, thickness: 1}]}
source: {polarization: mueller}
detectors: {crossed: {position: [1, 0, 0], radius: 1, analyzer: {angle: 90}}}
tallies:
  matrix:
    score: reflectance
    basis: xy
    bins: {stokes: all, stokes_in: all, azimuth: {from: -180, to: 180, count: 2}}
  picture:
    score: image
    analyzer: [1, 1, 0, 0]
    camera: {position: [0, 0, -9], size: [1, 1], pixels: [2, 2], na: 0.1,
             projection: perspective, next_event: false}
---
histories: 10
wavelengths: 500
emission_wavelengths: {from: 550, to: 650, count: 2}
materials:
  a:
    fluorophore: {extinction: 8e4, concentration: 2 uM, quantum_yield: 0.5, lifetime: 3 ns,
                  spectrum: {peak: 600, fwhm: 30}}
    emission: {mua: 0.1, musp: skin, g: 0.5, phase: henyey_greenstein}
geometry: {voxels: {fill: a, maps: {fluorophore: map.npy}}}
detectors: {filtered: {position: [1, 1, 0], radius: 1, band: emission}}
tallies:
  bands: {score: fluence, bins: {band: all}}
  colours: {score: reflectance, bins: {emission_wavelength: all}}
---
particle: neutron
histories: 10
nuclear_data: nuclides
probability_tables: false
materials: {a: {nuclides: {H1: 1, U235: 1}, fractions: weight, density: 1, thermal: c_H_toy}}
geometry:
  surfaces: {ball: {sphere: [0, 0, 0, 1], boundary: vacuum}}
  cells: [{within: -ball, material: a}]
source: {spectrum: {watt: {a: 1 MeV, b: 2}}}
tallies:
  a:
    score: reaction_rate
    reaction: total
    bins: {nuclide: all, t: {from: 1, to: 9, count: 2, scale: log}}
---
histories: 10
materials: {a: {}}
geometry: {layers: [{material: a, thickness: 1}]}
sweep:
  materials.a.mua: {from: 1 /cm, to: 1, count: 2, scale: log}
  materials.a.g: [0, 0.5]
  rows: [{wavelength: 700 nm, materials.a.n: 1.4}]
