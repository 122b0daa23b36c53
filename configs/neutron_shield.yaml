# Fast neutrons through 85 cm of shielding, which lets 3 in a million through. The cross sections are
# invented: four groups, fastest first, with P0 and P1 scattering as scatter[order][from][to].
particle: neutron
histories: 1e6
units: {length: cm}

materials:
  metal:
    total: [0.28, 0.36, 0.8, 1.15]
    absorption: [0.003, 0.003, 0.018, 0.2]
    scatter:
      - [[0.18, 0.095, 0.002, 0.0],
         [0.0, 0.335, 0.022, 0.0],
         [0.0, 0.0, 0.77, 0.012],
         [0.0, 0.0, 0.0, 0.95]]
      - [[0.0576, 0.00475, 0.0, 0.0],
         [0.0, 0.05025, -0.0022, 0.0],
         [0.0, 0.0, 0.0154, -0.0024],
         [0.0, 0.0, 0.0, 0.0095]]
  borated:
    total: [0.2, 0.55, 1.4, 3.0]
    absorption: [0.002, 0.005, 0.1, 1.198]
    scatter:
      - [[0.07, 0.105, 0.022, 0.001],
         [0.0, 0.3, 0.24, 0.005],
         [0.0, 0.0, 1.1, 0.2],
         [0.0, 0.0, 0.002, 1.8]]
      - [[0.0231, 0.0315, 0.0022, 0.0],
         [0.0, 0.099, 0.06, 0.00025],
         [0.0, 0.0, 0.363, 0.04],
         [0.0, 0.0, 0.0002, 0.36]]
  concrete:
    total: [0.17, 0.3, 0.45, 0.6]
    absorption: [0.003, 0.001, 0.005, 0.039]
    scatter:
      - [[0.105, 0.057, 0.005, 0.0],
         [0.0, 0.24, 0.058, 0.001],
         [0.0, 0.0, 0.39, 0.055],
         [0.0, 0.0, 0.001, 0.56]]
      - [[0.0315, 0.0057, 0.0, 0.0],
         [0.0, 0.048, 0.0058, 0.0],
         [0.0, 0.0, 0.0975, 0.0055],
         [0.0, 0.0, 0.0, 0.0672]]

geometry:
  layers:
    - {material: metal, thickness: 15}
    - {material: borated, thickness: 30}
    - {material: concrete, thickness: 40}

source: {groups: [1, 0, 0, 0]}

splitting: auto

tallies:
  flux: {score: fluence, bins: {group: all, z: {from: 0, to: 85, count: 34}}}
  reflection: {score: reflectance, bins: {group: all}}
  transmission: {score: transmittance, bins: {group: all}}
