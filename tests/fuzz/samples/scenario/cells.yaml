particle: neutron
histories: 10
nuclear_data: nuclides
materials:
  gas: {nuclides: {H1: 2}, density: 1, fractions: weight, thermal: c_H_toy, temperature: 300 K}
  void: {}
geometry:
  surfaces:
    pellet: {z_cylinder: [0, 0, 0.4]}
    tank: {sphere: [0, 0, 0, 30], boundary: vacuum}
    low: {z_plane: -5, boundary: periodic, partner: high}
    high: {z_plane: 5, boundary: periodic, partner: low}
  universes:
    pin: [{name: fuel, within: -pellet, material: gas}, {within: ~(-pellet | +tank), material: void}]
    pool: [{material: gas}]
    tilted: [{fill: pool, rotate: {axis: [1, 0, 0], angle: 10}, translate: [0, 1, 0]}]
  cells:
    - within: -tank +low -high
      lattice: {pitch: 1.26, center: [0, 0], key: {A: pin, B: tilted}, rows: [AB, BA]}
      outer: pool
source: {type: isotropic, spectrum: {watt: {a: 1 MeV, b: 2.2}}}
tallies:
  rates: {score: reaction_rate, reaction: capture, bins: {nuclide: all, region: all}}
  flux: {score: fluence, bins: {energy: {from: 1e-3 eV, to: 10 MeV, count: 5, scale: log}}}
