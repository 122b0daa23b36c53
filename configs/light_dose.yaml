# Photodynamic therapy of a tumour under the skin. docs/guides/light-dose.md plans its exposure.
histories: 2e6
wavelengths: 635

materials:
  skin: {absorbers: {blood: 0.01, water: 0.65}, saturation: 0.75, musp: skin, g: 0.8, n: 1.4}
  tumour: {absorbers: {blood: 0.04, water: 0.7}, saturation: 0.5, musp: soft_tissue, g: 0.8, n: 1.4}

geometry:
  voxels:
    shape: [60, 60, 24]
    spacing: 0.5
    origin: [-15, -15, 0]
    fill: skin
    paint:
      - {ellipsoid: {center: [0, 0, 2.5], radii: [7, 7, 4]}, material: skin, name: margin}
      - {ellipsoid: {center: [0, 0, 2.5], radii: [4, 4, 2]}, material: tumour, name: tumour}

source: {type: disk, radius: 9, irradiance: 100 mW/cm2, exposure: 10 min}

tallies:
  dose: {score: fluence, bins: voxels}
