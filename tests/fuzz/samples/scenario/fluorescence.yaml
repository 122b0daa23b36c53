histories: 10
wavelengths: 488
emission_wavelengths: {from: 490, to: 650, count: 4}
materials:
  dyed:
    mus: 5
    n: {wavelengths: [400, 1000], values: [1.42, 1.38]}
    fluorophore:
      mua: {wavelengths: [400, 700], values: [1, 0]}
      spectrum: {wavelengths: [490, 520, 650], values: [0, 1, 0]}
      quantum_yield: 0.9
      lifetime: 3
geometry: {layers: [{material: dyed, thickness: 1}]}
source: {type: rectangle, size: [4, 4], stripes: {cycles: [4, 0], phase: 120, depth: 0.8}}
detectors: {glow: {position: [2, 0, 0], radius: 1, band: emission}}
tallies: {spectrum: {score: reflectance, bins: {emission_wavelength: all}}}
