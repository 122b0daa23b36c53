particle: xray
histories: 100
materials:
  a: {formula: C2H4, density: 0.9 g/cc}
  b: {mass_fractions: {H: 0.112, 8: 0.888}, density: 1}
geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: inf}]}
source: {type: collimated, size: [1, 2], distance: 5, spectrum: {edges: [20, 40, 80], weights: [3, 1]}}
tallies: {e: {score: fluence, counts: energy, bins: {energy: {edges: [0, 50]}, material: all}}}
sweep: {materials.b.density: [1, 2]}
