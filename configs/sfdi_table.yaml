# Diffuse reflectance under plain and striped light, as a table.
# docs/guides/sfdi.md inverts images with it.
histories: 1e5

materials:
  tissue: {mua: 0.01, musp: 1, g: 0.8, n: 1.4}

geometry:
  layers: [{material: tissue, thickness: inf}]

tallies:
  sfdi: {score: reflectance, bins: {fx: [0, 0.2]}}

sweep:
  materials.tissue.mua: {from: 0.005, to: 0.5, count: 11, scale: log}
  materials.tissue.musp: {from: 0.4, to: 4, count: 7, scale: log}
