# The CT dose index of a 32 cm body phantom, for 100 mAs at 120 kV. See docs/guides/ct-dose.md.
particle: xray
histories: 2e6
units: {length: cm}
materials: {air: air, pmma: {nist: "Polymethyl Methacralate (Lucite, Perspex)"}}

geometry:
  solids:
    - {box: {min: [-20, -20, -10], max: [20, 20, 10]}, material: air}
    - {cylinder: {from: [0, 0, -7.5], to: [0, 0, 7.5], radius: 16}, material: pmma}
    - {cylinder: {from: [0, 0, -5], to: [0, 0, 5], radius: 0.5}, material: air, name: centre}
    - {cylinder: {from: [0, 15, -5], to: [0, 15, 5], radius: 0.5}, material: air, name: rim}

source:
  type: collimated
  position: [0, -54, 0]
  direction: [0, 1, 0]
  size: [50, 1]
  distance: 54
  spectrum: {tube: {kvp: 120, anode_angle: 7, filters: {Al: 6 mm}}}
  bowtie:
    material: Al
    angles: [0, 5, 10, 15, 20, 25]
    thickness: [0 mm, 2 mm, 9 mm, 19 mm, 28 mm, 32 mm]
  mAs: 100
  orbit: {axis: [0, 0, 1], views: 360}

tallies:
  chambers: {score: air_kerma, bins: {region: all}}
