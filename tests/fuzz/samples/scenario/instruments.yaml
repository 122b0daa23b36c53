particle: xray
histories: 10
materials: {m: water}
geometry:
  solids: [{name: crystal, sphere: {center: [0, 0, 50], radius: 20}, material: m}]
source: {type: cone, half_angle: 20, nuclide: Cs-137, activity: 1 GBq}
tallies:
  image:
    score: image
    bins: {scatter: all}
    panel:
      distance: 100
      size: [40, 30]
      pixels: [4, 3]
      scintillator: {material: CsI, thickness: 0.6 mm}
      grid: {ratio: 10, lines: 40 /cm, strip: 50 um}
  spectrum:
    score: pulse_height
    in: crystal
    fwhm: {resolution: 0.07, at: 662}
    bins: {energy: {from: 0, to: 800, count: 8}}
