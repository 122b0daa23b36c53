# The dose in a water phantom that holds a bone and a lung, under a 10 cm field from a 100 kV tube.
# The spectrum is made up for this example: Kramers' law, (100 - E) / E, behind 3 mm of aluminium,
# with no characteristic lines.
particle: xray
histories: 1e7
units: {length: cm}

materials:
  water: {nist: "Water, Liquid"}
  bone:  {nist: "Bone, Cortical (ICRP)"}
  lung:  {nist: "Lung (ICRP)", density: 0.26}

geometry:
  voxels:
    shape: [40, 40, 40]
    spacing: [0.5, 0.5, 0.5]
    origin: [-10, -10, 0]
    fill: water
    paint:
      - {cylinder: {from: [-2.5, -10, 4], to: [-2.5, 10, 4], radius: 1.5}, material: bone}
      - {sphere: {center: [3, 0, 9], radius: 4}, material: lung}

source:
  type: collimated
  position: [0, 0, -100]
  direction: [0, 0, 1]
  size: [10, 10]
  distance: 100
  spectrum:                    # or the path of a CSV file
    energies: [11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49, 51,
               53, 55, 57, 59, 61, 63, 65, 67, 69, 71, 73, 75, 77, 79, 81, 83, 85, 87, 89, 91, 93,
               95, 97, 99]
    weights: [4.33e-08, 1.81e-05, 0.000445, 0.00275, 0.00827, 0.0162, 0.0248, 0.0327, 0.0393,
              0.0443, 0.0471, 0.0483, 0.0486, 0.0482, 0.0473, 0.0458, 0.0438, 0.0418, 0.0397,
              0.0376, 0.0355, 0.0333, 0.0312, 0.0292, 0.0272, 0.0253, 0.0234, 0.0216, 0.0199,
              0.0183, 0.0167, 0.0152, 0.0138, 0.0124, 0.0111, 0.00984, 0.00861, 0.00744, 0.00632,
              0.00524, 0.0042, 0.00321, 0.00225, 0.00132, 0.000433]

tallies:
  dose: {score: dose, bins: voxels}
  energy_by_material: {score: absorption, bins: {material: all}}
  behind:
    score: transmittance
    counts: particles
    bins: {x: {from: -10, to: 10, count: 40}, y: {from: -10, to: 10, count: 40}}
