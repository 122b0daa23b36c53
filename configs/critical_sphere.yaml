# A bare sphere of uranium in two groups, whose k is exactly 1: problem 49 of Sood, Forster and
# Parsons (LA-13511).
particle: neutron
histories: 1e5                 # in each generation
eigenvalue: {generations: 150, inactive: 30}
units: {length: cm}

materials:
  uranium:
    total: [0.216, 0.3456]
    absorption: [0.06576, 0.08256]
    nu_fission: [0.167184, 0.1728]
    chi: [0.575, 0.425]
    scatter: [[[0.07824, 0.072], [0.0, 0.26304]]]

geometry:
  solids: [{sphere: {center: [0, 0, 0], radius: 7.909444}, material: uranium}]

source: {type: isotropic, position: [0, 0, 0]}     # of the first generation

tallies:
  flux: {score: fluence, bins: {group: all, z: {from: -8, to: 8, count: 32}}}
