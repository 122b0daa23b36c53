# Diffuse correlation spectroscopy of muscle under fat.
# docs/guides/dcs.md fits the flow in the muscle.
histories: 2e5
wavelengths: 785

materials:
  fat: {mua: 0.005, musp: 1.1, g: 0.7, n: 1.4, brownian: 2e-7}
  muscle: {mua: 0.025, musp: 0.6, g: 0.7, n: 1.4, brownian: 1e-6}

geometry:
  layers:
    - {material: fat, thickness: 3}
    - {material: muscle, thickness: inf}

detectors:
  near: {position: [0, 0, 0], radius: 9, inner_radius: 7}
  far: {position: [0, 0, 0], radius: 21, inner_radius: 19}

tallies:
  dcs:
    score: reading
    bins: {delay: {from: 1 us, to: 10 ms, count: 25, scale: log}}
