# A look-up table of diffuse reflectance from a half space: 21 x 21 x 5 points.
histories: 1e5

materials:
  tissue: {mua: 0.1, musp: 1, g: 0.8, n: 1.4}

geometry:
  layers: [{material: tissue, thickness: inf}]

tallies:
  radial: {score: reflectance, bins: {r: {from: 0, to: 5, count: 50}}}

sweep:
  materials.tissue.mua: {from: 0.01, to: 1, count: 21, scale: log}
  materials.tissue.musp: {from: 0.5, to: 4.5, count: 21}
  materials.tissue.g: [0.5, 0.6, 0.7, 0.8, 0.9]
