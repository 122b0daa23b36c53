histories: 10
wavelengths: {from: 700, to: 900, count: 2}
materials:
  a: {absorbers: {blood: 0.02, water: 0.65}, saturation: 0.7, musp: {at_500nm: 4, power: 1.3}, g: 0.9, brownian: 1e-8 cm2/s}
geometry:
  voxels: {shape: [3, 3, 2], axes: [[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]], fill: a, surface: smooth}
source: {type: gaussian, waist: 0.01, focus: 2, rayleigh_range: 0.4}
detectors: {d: {type: fiber, position: [1, 0, -1], direction: [0.5, 0, 1], radius: 0.3, na: 0.39}}
tallies:
  fd: {score: reading, bins: {frequency: [0, 140 MHz]}}
  dcs: {score: reading, bins: {delay: {from: 1 us, to: 10 ms, count: 3, scale: log}}}
  total: {score: absorption, derivatives: [mua, mus]}
