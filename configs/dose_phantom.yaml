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
  spectrum: kramers_100kv.csv

tallies:
  dose: {score: dose, bins: voxels}
  energy_by_material: {score: absorption, bins: {material: all}}
  behind:
    score: transmittance
    counts: particles
    bins: {x: {from: -10, to: 10, count: 40}, y: {from: -10, to: 10, count: 40}}
