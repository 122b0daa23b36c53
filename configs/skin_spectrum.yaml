# The spectrum that a ring of fibres sees on skin with two layers.
# docs/guides/spectroscopy.md fits it.
histories: 2e4
wavelengths: {from: 450, to: 1000, count: 56}

materials:
  epidermis:
    absorbers: {melanosome: 0.03, water: 0.2}
    musp: skin
    g: 0.8
    n: 1.4
  dermis:
    absorbers: {blood: 0.02, water: 0.65}
    saturation: 0.7
    musp: {at_500nm: 4, power: 1.3}
    g: 0.8
    n: 1.4

geometry:
  layers:
    - {material: epidermis, thickness: 0.08}
    - {material: dermis, thickness: 5}

source: {type: fiber, radius: 0.2, na: 0.22}

detectors:
  ring: {position: [0, 0, 0], radius: 1, inner_radius: 0.4}

tallies:
  spectrum: {score: reading}
