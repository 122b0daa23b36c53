particle: xray
histories: 10
materials: {m: water, metal: Ti}
geometry:
  voxels:
    ct: ct.npy
    spacing: 10
    calibration: {density: [[-1000, 0.1], [1000, 2]], tissues: {-1000: m, 500: metal}}
    paint: [{sphere: {center: [5, 5, 5], radius: 4}, material: metal}]
  regions: {masks: {body: ct.npy}}
source:
  type: collimated
  position: [0, -600, 0]
  direction: [0, 1, 0]
  size: [50, 40]
  distance: 600
  spectrum: {tube: {kvp: 40, anode_angle: 7, filters: {Al: 2 mm}}}
  mAs: 100
  orbit: {axis: [0, 0, 1], center: [0, 0, 0], views: 4, turns: 2, feed: 10}
  bowtie: {material: Al, angles: [0, 10], thickness: [0, 9 mm]}
tallies: {doses: {score: kerma, bins: {region: all}}}
