# How much of a cobalt-60 beam passes a lead wall, by its thickness. `transmitted` over
# `transmitted_unscattered` is the energy buildup factor.
particle: xray
histories: 1e6
units: {length: cm}
bremsstrahlung: true

materials:
  lead: {formula: Pb, density: 11.35}

geometry:
  layers: [{material: lead, thickness: 5}]

source:
  mix:
    - {type: pencil, energy: 1173.2, weight: 1}
    - {type: pencil, energy: 1332.5, weight: 1}

splitting: auto

tallies:
  spectrum:
    score: transmittance
    counts: particles
    bins: {energy: {from: 0, to: 1400, count: 70}}

sweep:
  geometry.layers.0.thickness: [1, 2, 5, 10, 15]
