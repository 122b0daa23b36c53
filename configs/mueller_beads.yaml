# The backscattered Mueller image of polystyrene beads in water.
# docs/guides/mueller.md draws it, and puts polarisers before and after it.
histories: 2e6
wavelengths: 633

materials:
  beads:
    n: 1.33
    volume_fraction: 0.004
    phase: {type: mie, diameter: 0.2 um, index: 1.59}

geometry:
  layers: [{material: beads, thickness: 10}]

source: {polarization: mueller}

tallies:
  image:
    score: image
    camera: {position: [0, 0, -100], size: [5, 5], pixels: [41, 41], na: 0.05}
    bins: {stokes: all}
