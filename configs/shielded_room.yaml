# The dose rate around a room in which 10 GBq of caesium-137 lies bare, at the height of the
# source. The doorway has a baffle and no door. See docs/guides/shielded-room.md.
particle: xray
histories: 1e6
units: {length: cm}
materials: {air: air, concrete: concrete}

geometry:
  solids:
    - {box: {min: [-350, -350, -20], max: [450, 350, 300]}, material: air}
    - {box: {min: [-350, -350, -20], max: [450, 350, 0]}, material: concrete}       # the floor
    - {box: {min: [-230, -230, 0], max: [330, 230, 280]}, material: concrete}       # walls and roof
    - {box: {min: [-200, -200, 0], max: [300, 200, 250]}, material: air}
    - {box: {min: [150, -200, 0], max: [180, 80, 250]}, material: concrete}         # the baffle
    - {box: {min: [300, -200, 0], max: [330, -100, 210]}, material: air}            # the doorway

source: {type: isotropic, position: [-50, -50, 100], nuclide: Cs-137, activity: 10 GBq}

splitting: {toward: [tallies.map]}

tallies:
  map:
    score: ambient_dose
    bins:
      x: {from: -350, to: 450, count: 80}
      y: {from: -350, to: 350, count: 70}
      z: {edges: [50, 150]}
  people:
    score: effective_dose
    irradiation: ROT
    at: [[380, -150, 100], [-280, -50, 100]]
