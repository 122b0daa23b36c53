# A green pulse on a blood vessel 0.4 mm under the skin, in voxels of 10 um. The optical properties
# are those of MCX's skinvessel benchmark.
histories: 1e6

materials:
  water:     {n: 1.33}
  epidermis: {mua: 1.66,  mus: 37.6, g: 0.9, n: 1.37}
  dermis:    {mua: 0.046, mus: 35.7, g: 0.9, n: 1.37}
  blood:     {mua: 23.1,  mus: 9.4,  g: 0.9, n: 1.37}

geometry:
  outside: water
  voxels:
    shape: [100, 100, 90]
    spacing: 10 um
    origin: [-0.5, -0.5, 0]
    fill: dermis
    paint:
      - {box: {min: [-0.5, -0.5, 0], max: [0.5, 0.5, 0.06]}, material: epidermis}
      - {cylinder: {from: [-0.5, 0, 0.4], to: [0.5, 0, 0.4], radius: 0.1}, material: blood}

source: {type: disk, radius: 0.3, pulse_energy: 1 mJ}

tallies:
  fluence:     {score: fluence, bins: voxels}
  reflectance: {score: reflectance, bins: voxels}
  by_tissue:   {score: absorption, bins: {material: all}}
