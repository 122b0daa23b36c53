# Three layers of equal index in air: the multi-layer test of Wang, Jacques and Zheng (1995).
histories: 1e6
units: {length: cm}

materials:
  top:    {mua: 1, mus: 100, g: 0.9, n: 1.37}
  middle: {mua: 1, mus: 10,  g: 0,   n: 1.37}
  bottom: {mua: 2, mus: 10,  g: 0.7, n: 1.37}

geometry:
  layers:
    - {material: top,    thickness: 0.1}
    - {material: middle, thickness: 0.1}
    - {material: bottom, thickness: 0.2}

tallies:
  absorption:
    score: absorption
    bins: {z: {from: 0, to: 0.4, count: 40}, r: {from: 0, to: 0.5, count: 50}}
  reflectance:
    score: reflectance
    bins: {angle: {from: 0, to: 90, count: 30}, r: {from: 0, to: 0.5, count: 50}}
  transmittance:
    score: transmittance
    bins: {angle: {from: 0, to: 90, count: 30}, r: {from: 0, to: 0.5, count: 50}}
