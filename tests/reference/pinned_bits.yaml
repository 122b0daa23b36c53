# Scenarios whose portable sums are pinned, one document each. The line above each gives its name and
# the checksum that this project's own code gave at the stream version below. They are no evidence of
# physics: they only show that a seed's bits have not changed.
# stream_version 11
--- # layers_with_maps d436bf25
histories: 2000
materials: {a: {mua: 1, mus: 30, g: 0.8, n: 1.4}, b: {mua: 0.2, mus: 10, g: 0.5, n: 1.6}}
geometry: {layers: [{material: a, thickness: 0.2}, {material: b, thickness: 0.5}]}
tallies:
  map: {score: absorption, bins: {z: {from: 0, to: 0.7, count: 14}, r: {from: 0, to: 1, count: 10}}}
  up: {score: reflectance, bins: {r: {from: 0, to: 1, count: 5}, angle: {from: 0, to: 90, count: 6}}}
  down: {score: transmittance, bins: {t: {edges: [0, 0.005, 0.01, 1]}}}
--- # layers_fine_maps bdec61d3
histories: 2000
materials: {a: {mua: 1, mus: 300, g: 0.8, n: 1.4}, b: {mua: 0.5, mus: 5, g: 0.5, n: 1.6}}
geometry: {layers: [{material: a, thickness: 0.02}, {material: b, thickness: 0.5}]}
cutoff: {time: 0.004}
tallies:
  spread: {score: absorption, bins: {z: {from: 0, to: 0.52, count: 26}, r: {from: 0, to: 1, count: 10}}}
  along: {score: fluence, bins: {z: {from: 0, to: 0.52, count: 26}}}
--- # layers_by_material 8f00b736
histories: 2000
materials: {a: {mua: 0.01, mus: 30, g: 0.8, n: 1.4}, b: {mua: 3, mus: 10, n: 1.4}, clear: {n: 1.5}}
geometry:
  layers: [{material: clear, thickness: 1}, {material: a, thickness: 0.5}, {material: b, thickness: inf}]
roulette: {below: 0.1, survival: 0.2}
tallies:
  absorbed: {score: absorption, bins: {material: all}}
  total: {score: absorption}
  third: {score: absorption, bins: {material: all, t: {from: 0, to: 0.05, count: 5}}}
  path: {score: fluence, bins: {material: all}}
  all_paths: {score: fluence}
  depth: {score: fluence, bins: {z: {edges: [0, 1, 1.1, 1.5, 3]}}}
--- # layers_phase_table_and_mix ce06720f
histories: 2000
materials: {a: {mua: 0.5, mus: 10, n: 1.3, phase: {type: two_term, g1: 0.9, g2: -0.3, fraction: 0.8}}}
geometry: {layers: [{material: a, thickness: 1}]}
source:
  mix:
    - {weight: 2, type: gaussian, waist: 0.3, direction: [0.3, 0, 1]}
    - {type: isotropic, position: [0, 0, 0.5]}
    - {type: pattern, size: [1, 1], image: [[1, 0], [0.5, 2]]}
cutoff: {time: 0.02}
tallies: {image: {score: reflectance, bins: {x: {from: -1, to: 1, count: 6}, y: {from: -1, to: 1, count: 6}}}}
--- # layers_detectors 1f7811db
histories: 4000
materials: {a: {mua: 0.02, mus: 1, n: 1.4}, b: {mua: 0.1, mus: 2, n: 1.4}}
geometry: {layers: [{material: a, thickness: 2}, {material: b, thickness: 6}]}
detectors:
  near: {position: [2, 0, 0], radius: 1.5}
  fibre: {position: [3, 0, 0], radius: 2, na: 0.6}
records: true
tallies: {J: {score: jacobian, bins: {z: {from: 0, to: 8, count: 8}, x: {from: -4, to: 8, count: 6}}}}
--- # layers_splitting 4e40f8cd
histories: 1000
materials: {a: {mua: 0.5, mus: 3, g: 0.3, n: 1.4}}
geometry: {layers: [{material: a, thickness: 6}]}
splitting: {z: [1, 2, 3, 4, 5], importance: [1, 5, 25, 125, 625, 3125]}
tallies: {depth: {score: fluence, bins: {z: {from: 0, to: 6, count: 6}}}}
--- # layers_philox_from_afar 8c53dced
histories: 2000
rng: {engine: philox, seed: 7}
materials: {a: {mua: 1, mus: 10, g: 0.7, n: 1.4}}
geometry: {layers: [{material: a, thickness: 1}]}
source: {type: disk, radius: 0.5, position: [-1e6, 0, -1e6], direction: [1, 0, 1]}
tallies: {map: {score: absorption, bins: {x: {from: -2, to: 2, count: 8}}}}
--- # voxels_fluence 247dbebe
histories: 2000
materials: {a: {mua: 0.02, mus: 1, g: 0.1, n: 1.37}, b: {mua: 0.2, mus: 5, g: 0.9, n: 1.5}}
geometry:
  voxels: {shape: [12, 12, 10], origin: [-6, -6, 0], fill: a, paint: [{sphere: {center: [0, 0, 4], radius: 3}, material: b}]}
tallies:
  map: {score: fluence, bins: {voxels: all, t: {from: 0, to: 0.2, count: 2}}}
  absorbed: {score: absorption, bins: {material: all}}
  path: {score: fluence, bins: {material: all}}
--- # voxels_dense 5c83c9a4
histories: 2000
materials: {a: {mua: 0.05, mus: 9, g: 0.9, n: 1.37}, b: {mua: 0.2, mus: 40, g: 0.9, n: 1.5}, clear: {mus: 0.01, n: 1.37}}
geometry:
  voxels:
    shape: [12, 12, 10]
    origin: [-6, -6, 0]
    fill: a
    paint: [{sphere: {center: [0, 0, 4], radius: 3}, material: clear}, {sphere: {center: [0, 0, 4], radius: 2}, material: b}]
cutoff: {time: 0.1}
roulette: {below: 0.5, survival: 0.6}
tallies:
  map: {score: fluence, bins: {voxels: all, t: {from: 0, to: 0.1, count: 2}}}
  path: {score: fluence, bins: {material: all}}
  depth: {score: fluence, bins: {z: {edges: [0, 0.5, 3, 9]}}}
  absorbed: {score: absorption, bins: voxels}
--- # voxels_detectors_alone 2794410e
histories: 2000
materials: {a: {mua: 0.05, mus: 9, g: 0.9, n: 1.37}}
geometry: {voxels: {shape: [12, 12, 10], origin: [-6, -6, 0], fill: a}}
detectors: {near: {position: [2, 0, 0], radius: 1}}
--- # voxels_mirrors_xorwow 6cadf81a
histories: 2000
rng: {engine: curand-xorwow}
materials: {a: {mua: 0.3, mus: 4, g: 0.5, n: 1.4}}
geometry:
  voxels: {shape: [3, 3, 8], spacing: 0.5, fill: a}
  boundaries: {x_min: mirror, x_max: mirror, y_min: periodic, y_max: periodic, z_max: absorb}
source: {type: diffuse, position: [0.7, 0.7, 0]}
tallies: {map: {score: absorption, bins: voxels}, down: {score: transmittance, bins: voxels}}
--- # voxels_oblique_detectors_mrg 97c7e83
histories: 2000
rng: {engine: curand-mrg32k3a}
materials: {a: {mua: 0.05, mus: 2, n: 1.4}}
geometry: {voxels: {shape: [8, 8, 6], origin: [0, -5, 0], axes: [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]], fill: a}}
source: {position: [0.5, 0.5, 0]}
detectors: {d: {position: [2, 1, 0], radius: 1, direction: [0, 0, 1]}}
tallies:
  own: {score: jacobian, bins: voxels}
  world: {score: absorption, bins: {x: {from: -4, to: 4, count: 4}}}
--- # voxels_splitting_auto 32794100
histories: 500
materials: {a: {mua: 0.6, mus: 1, n: 1.4}}
geometry: {voxels: {shape: [4, 4, 8], spacing: [5, 5, 1], origin: [-10, -10, 0], fill: a}}
splitting: auto
tallies: {down: {score: transmittance}}
--- # solids_nested 40f6678b
histories: 2000
materials: {a: {mua: 0.05, mus: 3, g: 0.6, n: 1.4}, b: {mua: 1, mus: 8, g: 0.9, n: 1.33}, air: {}}
geometry:
  solids:
    - {sphere: {center: [0, 0, 4], radius: 4}, material: a}
    - {cylinder: {from: [-5, -1, 2], to: [5, 1, 3], radius: 0.6}, material: b}
    - {box: {min: [-1, -1, 4], max: [1, 1, 5]}, material: air}
source: {type: fiber, radius: 0.2, na: 0.3, position: [0, 0, -1]}
detectors: {side: {position: [4, 0, 4], radius: 2}}
tallies: {map: {score: fluence, bins: {z: {from: 0, to: 8, count: 8}, r: {from: 0, to: 4, count: 4}}}}
--- # solids_thin_film_twister ab1491be
histories: 300
rng: {engine: mt19937}
materials: {air: {}, film: {mua: 300, mus: 2000, n: 1.5}}
geometry:
  solids:
    - {box: {min: [-10, -10, 0], max: [10, 10, 2000]}, material: air}
    - {box: {min: [-10, -10, 1500], max: [10, 10, 1500.001]}, material: film}
detectors: {near: {position: [10, 0, 1500], radius: 20}}
tallies: {absorbed: {score: absorption, bins: {material: all}}}
--- # xray_layers 7fb3cd4d
particle: xray
doppler: false
histories: 5000
materials: {water: {formula: H2O, density: 1}, lead: {element: Pb}}
geometry: {layers: [{material: water, thickness: 30}, {material: lead, thickness: 0.3}]}
source: {spectrum: {edges: [40, 90, 150], weights: [2, 1]}}
tallies:
  photons: {score: transmittance, counts: particles, bins: {energy: {from: 0, to: 150, count: 15}}}
  energy: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 3}}}
  dose: {score: dose, bins: {z: {from: 0, to: 30, count: 6}}}
  path: {score: fluence, bins: {material: all}}
--- # xray_voxels_woodcock 84fba970
particle: xray
doppler: false
histories: 5000
materials: {water: {formula: H2O, density: 1}, bone: {formula: CaCO3, density: 2}}
geometry:
  voxels: {shape: [8, 8, 8], spacing: 10, origin: [-40, -40, 0], fill: water, paint: [{sphere: {center: [0, 0, 40], radius: 22}, material: bone}]}
  tracking: woodcock
source: {type: collimated, energy: 70, size: [40, 30], distance: 100, position: [0, 0, -100]}
tallies: {dose: {score: dose, bins: voxels}, organs: {score: dose, bins: {material: all}}, map: {score: fluence, bins: voxels}}
--- # xray_voxels_detectors 8482dda6
particle: xray
doppler: false
histories: 5000
materials: {water: {formula: H2O, density: 1}}
geometry: {voxels: {shape: [4, 4, 4], spacing: 20, origin: [-40, -40, 0], fill: water}}
source: {energy: 60}
detectors: {behind: {position: [0, 0, 80], radius: 25}}
records: true
--- # xray_solids_splitting 9a0271c1
particle: xray
doppler: false
histories: 1000
materials: {air: {formula: N2, density: 0.001}, iron: {element: Fe}}
geometry:
  solids:
    - {box: {min: [-200, -200, -10], max: [200, 200, 150]}, material: air}
    - {cylinder: {from: [0, 0, 10], to: [0, 0, 130], radius: 150}, material: iron}
source: {type: cone, half_angle: 20, energy: 2 MeV}
splitting: {z: [40, 70, 100], importance: [1, 3, 9, 27]}
tallies: {spectrum: {score: fluence, counts: energy, bins: {energy: {edges: [1, 500, 520, 2001]}}}}
--- # neutron_layers_splitting e3cd9bb0
particle: neutron
histories: 2000
materials:
  water: {total: [0.9, 2.9], scatter: [[[0.8, 0.05], [0.001, 2.5]], [[0.2, 0.01], [0, 0.6]]]}
geometry: {layers: [{material: water, thickness: 12}]}
splitting: {z: [4, 8], importance: [1, 4, 16]}
tallies: {flux: {score: fluence, bins: {group: all, z: {from: 0, to: 12, count: 4}}}}
--- # neutron_voxels_detectors e0beaa26
particle: neutron
histories: 4000
materials: {shield: {total: 0.2, scatter: 0.15}, duct: {}}
geometry:
  voxels: {shape: [4, 6, 4], spacing: 3, fill: shield, paint: [{box: {min: [0, 0, 0], max: [3, 18, 3]}, material: duct}]}
  boundaries: {x_min: mirror, y_min: mirror, z_min: mirror}
source: {type: volume, box: {min: [0, 0, 0], max: [3, 3, 3]}}
detectors: {mouth: {position: [0, 18, 0], radius: 5}}
tallies: {flux: {score: fluence, bins: voxels}}
--- # neutron_solids_fission_and_multiplicity e4e1ee7d
particle: neutron
histories: 2000
materials: {fuel: {total: 0.4, scatter: 0.3, nu_fission: 0.15, chi: 1, multiplicity: 1.05}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 3}, material: fuel}]}
source: {type: isotropic}
tallies: {absorbed: {score: absorption, bins: {r: {from: 0, to: 3, count: 3}}}}
--- # neutron_solids_criticality c367872b
particle: neutron
histories: 500
materials: {fuel: {total: 0.3264, scatter: 0.225216, nu_fission: 0.264384, chi: 1}, water: {total: 0.33, scatter: 0.3}}
geometry:
  solids:
    - {box: {min: [-8, -8, -8], max: [8, 8, 8]}, material: water}
    - {sphere: {center: [0, 0, 0], radius: 5}, material: fuel}
source: {type: isotropic}
eigenvalue: {generations: 8, inactive: 3}
tallies: {flux: {score: fluence, bins: {material: all}}}
--- # neutron_layers_fission_splitting_philox b505fd67
particle: neutron
histories: 1000
rng: {engine: rocrand-philox}
materials: {fuel: {total: [0.3, 0.8], scatter: [[0.2, 0.05], [0, 0.5]], nu_fission: [0.02, 0.2], chi: [1, 0]}}
geometry: {layers: [{material: fuel, thickness: 20}]}
splitting: {z: [7, 14], importance: [1, 2, 4]}
tallies: {down: {score: transmittance, bins: {group: all}}}
--- # voxels_steered_detectors 67a52ca
histories: 500
materials: {a: {mua: 0.1, mus: 2, g: 0.5, n: 1.4}, clear: {mus: 0.02, n: 1.4}}
geometry:
  voxels: {shape: [20, 10, 8], origin: [-5, -5, 0], fill: a,
           paint: [{box: {min: [-5, -5, 2], max: [15, 5, 3]}, material: clear}]}
detectors: {far: {position: [10, 0, 0], radius: 1}}
records: true
splitting: auto
tallies: {J: {score: jacobian, bins: voxels}, by_material: {score: fluence, bins: {material: all}}}
--- # xray_voxels_steered_points a5fde8f
particle: xray
doppler: false
histories: 500
units: {length: cm}
materials: {water: {formula: H2O, density: 1}, iron: {formula: Fe, density: 7.87}}
geometry:
  tracking: woodcock
  boundaries: {x_min: mirror}
  voxels: {shape: [4, 4, 12], spacing: 2, fill: water,
           paint: [{box: {min: [0, 0, 8], max: [8, 8, 10]}, material: iron}]}
source: {type: cone, half_angle: 20, position: [2, 4, -5], energy: 200}
splitting: auto
tallies: {p: {score: fluence, at: [[1, 4, 20], [9, 9, 30]], bins: {energy: {edges: [0, 100, 201]}}}}
--- # neutron_solids_steered_points_and_fission b85e7d77
particle: neutron
histories: 500
materials: {m: {total: 1, scatter: 0.5, nu_fission: 0.2, chi: 1}}
geometry:
  boundaries: {y_min: periodic, y_max: periodic}
  solids: [{box: {min: [0, 0, 0], max: [9, 2, 4]}, material: m}]
source: {type: volume, box: {min: [0, 0, 0], max: [1, 2, 4]}}
detectors: {end: {position: [9, 1, 2], radius: 1}}
splitting: auto
tallies: {p: {score: fluence, at: [8, 1, 1]}}
--- # solids_compounds_in_a_lattice ad95bde5
histories: 1000
materials: {a: {mua: 0.05, mus: 2, g: 0.6, n: 1.4}, b: {mua: 0.5, mus: 4, n: 1.6}}
geometry:
  parts:
    bead:
      - {difference: [{cone: {from: [0, 0, 1], to: [0, 0, 3], radii: [0.9, 0.2]}}, {torus: {center: [0, 0, 2], radii: [0.5, 0.2]}}], material: b, name: beads}
  solids:
    - {ellipsoid: {center: [0, 0, 3], radii: [5, 4, 3]}, rotate: {axis: [0, 0, 1], angle: 20}, material: a}
    - {lattice: {type: hexagonal, pitch: 2, center: [0.3, 0], shape: [4, 4], fill: bead}}
source: {position: [0, 0, -1]}
tallies: {taken: {score: absorption, bins: {region: all}}, out: {score: escape}}
--- # tetrahedra_by_element a763d2f5
histories: 2000
materials: {a: {mua: 0.05, mus: 2, g: 0.6, n: 1.4}, b: {mua: 0.5, mus: 4, n: 1.6}}
geometry:
  tetrahedra:
    nodes: [[-4, -3, 0], [5, -3, 0], [0, 6, 0], [0, 0, 5], [0, 0, 1]]
    elements: [[1, 2, 3, 5, 1], [1, 2, 4, 5, 2], [2, 3, 4, 5, 1], [3, 1, 4, 5, 2]]
    labels: {1: a, 2: b}
detectors: {near: {position: [1, 0, 0], radius: 1}}
tallies: {map: {score: fluence, bins: elements}}
--- # voxels_smooth faa42dc6
histories: 2000
materials: {a: {mua: 0.05, mus: 2, g: 0.6, n: 1.4}}
geometry:
  voxels:
    {shape: [16, 16, 16], spacing: 1, origin: [-8, -8, -1], surface: smooth,
     paint: [{sphere: {center: [1, 0, 7], radius: 6.5}, material: a}]}
tallies: {map: {score: fluence, bins: voxels}}
--- # neutron_lattice_woodcock 2680d14b
particle: neutron
histories: 500
eigenvalue: {generations: 4, inactive: 1}
materials: {water: {total: 1, scatter: 0.95}, fuel: {total: 0.6, scatter: 0.3, fission: 0.2, nu_fission: 0.5, chi: 1}}
geometry:
  parts: {pin: [{cylinder: {from: [0, 0, -9], to: [0, 0, 9], radius: 0.5}, material: fuel}]}
  solids:
    - {box: {min: [-5, -5, -5], max: [5, 5, 5]}, material: water}
    - {lattice: {pitch: 1.3, center: [0, 0], shape: [5, 5], fill: pin}}
  tracking: woodcock
source: {type: isotropic}
tallies: {power: {score: fission, bins: {x: {from: -5, to: 5, count: 5}}}}
--- # layers_measures 5fc4eb4b
histories: 2000
wavelengths: 785
materials:
  a: {mua: 0.1, mus: 10, g: 0.8, n: 1.4, brownian: 1e-6}
  b: {absorbers: {blood: 0.05}, saturation: 0.6, musp: brain, g: 0.5, n: 1.4, flow: 1}
geometry: {layers: [{material: a, thickness: 0.5}, {material: b, thickness: 2}]}
detectors:
  ring: {position: [0, 0, 0], radius: 2, inner_radius: 1}
  tip: {type: fiber, position: [0, 1, 0], direction: [0, 1, 2], radius: 0.5}
records: true
tallies:
  fd: {score: reading, bins: {frequency: [0, 900]}, derivatives: [mua, mus]}
  sfdi: {score: reflectance, bins: {fx: [0.1, 0.3]}}
  dcs: {score: transmittance, bins: {delay: [100 us]}}
  probe: {score: fluence, at: [[0.2, 0, 1]], radius: 0.4, derivatives: mua}
--- # voxels_jacobian_of_mus 867aaad6
histories: 2000
materials: {a: {mua: 0.05, mus: 2, g: 0.6, n: 1.4}}
geometry: {voxels: {shape: [8, 8, 6], spacing: 1, origin: [-4, -4, 0], paint: [{box: {min: [-4, -4, 0], max: [4, 4, 6]}, material: a}]}}
detectors: {near: {position: [2, 0, 0], size: [2, 3]}}
tallies:
  gated: {score: jacobian, of: mus, bins: {voxels: all, arrival: {edges: [0, 0.03, 1]}}}
  fd: {score: jacobian, bins: {voxels: all, frequency: 500}}
--- # xray_voxels_panel_and_orbit 13209b9e
particle: xray
histories: 1000
units: {length: cm}
materials: {water: water, bone: {formula: CaCO3, density: 2}}
geometry:
  tracking: woodcock
  voxels: {shape: [6, 6, 6], spacing: 2, origin: [-6, -6, -6], fill: water,
           paint: [{sphere: {center: [2, 0, 0], radius: 3}, material: bone, name: organ}]}
source:
  type: collimated
  position: [0, -40, 0]
  direction: [0, 1, 0]
  size: [12, 4]
  distance: 40
  spectrum: {tube: {kvp: 90, filters: {Al: 3 mm}}}
  bowtie: {material: Al, angles: [0, 8], thickness: [0, 9 mm]}
  mAs: 10
  orbit: {views: 3, feed: 2, currents: [1, 2, 1]}
tallies:
  image:
    score: image
    bins: {scatter: all}
    panel: {distance: 60, size: [20, 10], pixels: [6, 4], scintillator: {material: CsI, thickness: 0.5 mm},
            grid: {ratio: 8, lines: 40 /cm, strip: 40 um}}
  organs: {score: kerma, bins: {region: all}}
  air: {score: air_kerma, bins: voxels}
--- # xray_solids_pulses 98fa6a9e
particle: xray
histories: 3000
bremsstrahlung: true
materials: {nai: {formula: NaI, density: 3.67}, lead: lead}
geometry:
  solids:
    - {sphere: {center: [0, 0, 0], radius: 40}, material: lead}
    - {sphere: {center: [0, 0, 0], radius: 25}, material: nai}
source: {type: isotropic, nuclide: Co-60}
tallies:
  pulses: {score: pulse_height, in: nai, fwhm: 20, bins: {energy: {from: 0, to: 1400, count: 14}}}
--- # xray_layers_bremsstrahlung 1f09acc1
particle: xray
histories: 2000
bremsstrahlung: true
materials: {lead: lead}
geometry: {layers: [{material: lead, thickness: 20}]}
source: {energy: 2.6 MeV}
tallies:
  behind: {score: ambient_dose, at: [5, 0, 90]}
  heat: {score: heating, bins: {z: {from: 0, to: 20, count: 4}}}
--- # light_layers_mueller_camera b584595
histories: 2000
wavelengths: [633]
materials:
  glass: {n: 1.5}
  beads: {mua: 0.1, mus: 4, n: 1.33, phase: {type: mie, diameter: 0.6 um, index: {n: 1.59, k: 0.001}}}
geometry: {layers: [{material: glass, thickness: 0.2}, {material: beads, thickness: 1}]}
source: {direction: [0.3, 0, 1], polarization: mueller}
tallies:
  up: {score: reflectance, bins: {stokes: all, angle: {edges: [0, 40, 90]}, azimuth: {from: -180, to: 180, count: 3}}}
  view: {score: image, bins: {stokes: all}, camera: {position: [0, 0, -9], size: [3, 3], pixels: [2, 2], na: 0.1}}
--- # light_voxels_birefringent_analysers 5dbe489c
histories: 2000
wavelengths: [550]
materials:
  muscle: {mua: 0.1, mus: 3, n: 1.4, phase: rayleigh, birefringence: {delta_n: 2e-4, axis: [1, 2, 0]}}
  fat: {mua: 0.05, mus: 2, g: 0.7, n: 1.45}
geometry:
  voxels: {shape: [8, 8, 4], spacing: 0.5, origin: [-2, -2, 0], fill: muscle,
           paint: [{sphere: {center: [0.5, 0, 1], radius: 0.8}, material: fat}]}
  boundaries: {x_min: mirror}
source: {type: disk, radius: 0.5, polarization: {angle: 30}}
detectors:
  crossed: {position: [1, 0, 0], radius: 1, analyzer: {angle: 120}}
  circular: {position: [0, 1, 0], radius: 1, analyzer: [1, 0, 0, 1]}
records: true
tallies: {map: {score: jacobian, bins: {z: {from: 0, to: 2, count: 4}}}}
--- # light_solids_reabsorption_perspective b9e33d61
histories: 2000
wavelengths: [500]
emission_wavelengths: {from: 520, to: 640, count: 3}
materials:
  water: {mua: 0.02, mus: 1, g: 0.5, n: 1.33}
  dyed:
    n: 1.33
    fluorophore: {mua: {wavelengths: [500, 640], values: [3, 0]}, quantum_yield: 0.9, lifetime: 2,
                  spectrum: {wavelengths: [520, 640], values: [2, 1]}}
geometry:
  solids: [{box: {min: [-2, -2, 0], max: [2, 2, 3]}, material: water},
           {sphere: {center: [0, 0, 1], radius: 0.8}, material: dyed}]
source: {polarization: [1, 0, 0, 1]}
tallies:
  out: {score: escape, bins: {emission_wavelength: all, stokes: all}}
  view:
    score: image
    bins: {band: all, t: {edges: [0, 1, 20]}}
    camera: {position: [6, 0, -6], direction: [-1, 0, 1], size: [5, 5], pixels: [2, 2], aperture: 2}
--- # light_voxels_steered_dye d2aa848
histories: 1000
materials:
  skin: {mua: 0.2, mus: 2, n: 1.4, emission: {mua: 0.05}}
  tumour: {mua: 0.2, mus: 2, n: 1.4, emission: {mua: 0.05}, fluorophore: {mua: 1e-3, quantum_yield: 0.1, lifetime: 1}}
geometry:
  voxels: {shape: [8, 8, 6], origin: [-4, -4, 0], fill: skin,
           paint: [{box: {min: [-1, -1, 2], max: [2, 2, 4]}, material: tumour}]}
detectors: {d: {position: [2, 0, 0], radius: 1.5, band: emission}}
splitting: {toward: detectors}
tallies: {F: {score: reading, bins: {frequency: [100]}}}
--- # light_tetrahedra_dye_camera 5c8ae844
histories: 2000
materials: {m: {mua: 0.1, mus: 2, g: 0.5, n: 1.4, fluorophore: {mua: 0.2, quantum_yield: 0.5}}}
geometry:
  tetrahedra: {nodes: [[-3, -3, 0], [5, -3, 0], [-3, 5, 0], [0, 0, 4]], elements: [[0, 1, 2, 3, 1]], labels: {1: m}}
source: {type: isotropic, position: [0, 0, 1]}
tallies:
  F: {score: fluence, bins: {band: all, z: {from: 0, to: 4, count: 4}}}
  view: {score: image, bins: {band: all}, camera: {position: [0, 0, -9], size: [6, 6], pixels: [3, 3], na: 0.05}}
--- # nuclides_cells_criticality 68e894b
particle: neutron
histories: 500
eigenvalue: {generations: 4, inactive: 1}
units: {length: cm}
nuclear_data: nuclides # Made up by scripts/validation/toy_nuclides.py.
materials: {fuel: {nuclides: {U235: 0.05}}, water: {nuclides: {H1: 0.7}, thermal: c_H_toy}}
geometry:
  surfaces:
    pin: {z_cylinder: [0, 0, 0.7]}
    tank: {quadric: [1, 2, 0, 0.5, 0, 0, 0, 0, 0, -30], boundary: white}
    low: {z_plane: -4, boundary: mirror}
    high: {z_plane: 4, boundary: vacuum}
  universes:
    rod: [{name: rods, within: -pin, material: fuel}, {within: +pin, material: water}]
    pool: [{material: water}]
  cells:
    - within: -tank +low -high
      lattice: {type: hexagonal, pitch: 2, center: [0, 0], shape: [3, 3], fill: rod}
      outer: pool
      rotate: {axis: [0, 1, 4], angle: 20}
tallies:
  rates: {score: reaction_rate, reaction: absorption, bins: {region: all, nuclide: all}}
  fissions: {score: fission, bins: {energy: {edges: [0, 1, 2e4]}}}
--- # nuclides_layers_without_fission 16e2a657
particle: neutron
histories: 500
units: {length: cm}
nuclear_data: nuclides
materials: {m: {nuclides: {H1: 0.7}}}
geometry: {layers: [{material: m, thickness: 2}]}
source: {energy: 1 MeV}
--- # nuclides_layers_point cf064baf
particle: neutron
histories: 2000
units: {length: cm}
nuclear_data: nuclides
materials: {m: {nuclides: {H1: 0.7, U235: 0.01}, thermal: c_H_toy}}
geometry: {layers: [{material: m, thickness: 4}]}
source: {spectrum: {maxwell: 4 MeV}}
tallies:
  meter: {score: ambient_dose, at: [0, 0, 10]}
  late: {score: transmittance, bins: {t: {from: 1, to: 1e11, count: 11, scale: log}}}
