# Seven-layer skin at 600 nm: the values and grid of Alerstam et al. (2010).
histories: 1e6
units: {length: cm}

materials:
  stratum_corneum:  {mua: 0.2,  mus: 1000, g: 0.9,  n: 1.53}
  epidermis:        {mua: 0.15, mus: 400,  g: 0.85, n: 1.34}
  papillary_dermis: {mua: 0.7,  mus: 300,  g: 0.8,  n: 1.4}
  upper_blood_net:  {mua: 1,    mus: 350,  g: 0.9,  n: 1.39}
  reticular_dermis: {mua: 0.7,  mus: 200,  g: 0.76, n: 1.4}
  deep_blood_net:   {mua: 1,    mus: 350,  g: 0.95, n: 1.39}
  fat:              {mua: 0.3,  mus: 150,  g: 0.8,  n: 1.44}

geometry:
  layers:
    - {material: stratum_corneum,  thickness: 0.002}
    - {material: epidermis,        thickness: 0.008}
    - {material: papillary_dermis, thickness: 0.01}
    - {material: upper_blood_net,  thickness: 0.008}
    - {material: reticular_dermis, thickness: 0.162}
    - {material: deep_blood_net,   thickness: 0.02}
    - {material: fat,              thickness: 0.59}

tallies:
  absorption:
    score: absorption
    bins: {z: {from: 0, to: 1, count: 500}, r: {from: 0, to: 2, count: 200}}
  reflectance:
    score: reflectance
    bins: {angle: {from: 0, to: 90, count: 30}, r: {from: 0, to: 2, count: 200}}
  transmittance:
    score: transmittance
    bins: {angle: {from: 0, to: 90, count: 30}, r: {from: 0, to: 2, count: 200}}
