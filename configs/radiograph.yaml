# A radiograph of a limb, at 70 kV and 5 mAs, with its scatter apart. See docs/guides/radiograph.md.
particle: xray
histories: 2e6
units: {length: cm}

materials:
  air: air
  muscle: {nist: "Muscle, Skeletal"}
  bone: {nist: "Bone, Cortical (ICRP)"}
  marrow: {nist: "Adipose Tissue (ICRP)"}

geometry:
  solids:
    - {box: {min: [-12, -12, -15], max: [12, 12, 15]}, material: air}
    - {cylinder: {from: [0, 0, -14], to: [0, 0, 14], radius: 8}, material: muscle}
    - {cylinder: {from: [1, 0, -14], to: [2, 0, 5], radius: 1.6}, material: bone}
    - {sphere: {center: [2, 0, 6], radius: 2.8}, material: bone}
    - {cylinder: {from: [1, 0, -14], to: [1.9, 0, 3], radius: 0.9}, material: marrow}

source:
  type: collimated
  position: [0, -85, 0]
  direction: [0, 1, 0]
  up: [0, 0, 1]
  size: [24, 30]
  distance: 100
  spectrum: {tube: {kvp: 70, anode_angle: 12, filters: {Al: 3 mm}}}
  mAs: 5

tallies:
  image:
    score: image
    panel:
      distance: 100
      size: [24, 30]
      pixels: [160, 200]
      scintillator: {material: CsI, thickness: 0.6 mm}
    bins: {scatter: all}
  dose: {score: kerma, bins: {material: all}}
