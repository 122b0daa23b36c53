# Near-infrared light in a head of concentric shells, with exact surfaces. The optical properties
# are those of MCX's colin27 benchmark.
histories: 1e6

materials:
  scalp:        {mua: 0.019,  mus: 7.8,   g: 0.89, n: 1.37}
  skull:        {mua: 0.019,  mus: 7.8,   g: 0.89, n: 1.37}
  csf:          {mua: 0.0004, mus: 0.009, g: 0.89, n: 1.37}
  grey_matter:  {mua: 0.02,   mus: 9,     g: 0.89, n: 1.37}
  white_matter: {mua: 0.08,   mus: 40.9,  g: 0.84, n: 1.37}

geometry:
  solids:                      # the top of the head is at z = 0
    - {sphere: {center: [0, 0, 85], radius: 85}, material: scalp}
    - {sphere: {center: [0, 0, 85], radius: 80}, material: skull}
    - {sphere: {center: [0, 0, 85], radius: 73}, material: csf}
    - {sphere: {center: [0, 0, 85], radius: 71}, material: grey_matter}
    - {sphere: {center: [0, 0, 85], radius: 67}, material: white_matter}

source: {type: fiber, radius: 0.5, na: 0.39, power: 10 mW}

cutoff: {time: 5}

tallies:
  fluence:
    score: fluence
    bins: {z: {from: 0, to: 40, count: 80}, r: {from: 0, to: 50, count: 100}}
  by_tissue: {score: absorption, bins: {material: all}}
