histories: 10
wavelengths: [633]
materials:
  beads: {n: 1.33, concentration: 0.1 /um^3, phase: {type: mie, diameter: 0.1 um, index: 1.59}}
  haze: {mus: 1, phase: {type: table, angles: [0, 90, 180], values: [2, 1, 2], s12: [0, -0.9, 0], s33: [2, 0, -2]}}
  tendon: {mus: 5, n: 1.4, phase: rayleigh, birefringence: {delta_n: 1e-3, axis: [1, 0, 0]}}
geometry:
  layers: [{material: beads, thickness: 2}, {material: haze, thickness: 1}, {material: tendon, thickness: 1}]
source: {polarization: {angle: 45}}
detectors: {crossed: {position: [2, 0, 0], radius: 2, inner_radius: 1, analyzer: {angle: 90}}}
tallies:
  back: {score: reflectance, basis: xy, bins: {stokes: all}}
  photo:
    score: image
    camera: {position: [0, 0, -50], direction: [0, 0, 1], size: [20, 20], pixels: [4, 4], na: 0.1}
