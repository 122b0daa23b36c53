# What a 3 x 3 inch NaI detector shows of 100 kBq of sodium-22, 10 cm from its face.
# See docs/guides/nai-spectrum.md.
particle: xray
histories: 1e7
units: {length: cm}
bremsstrahlung: true

materials:
  air: air
  can: Al
  nai: {nist: "Sodium Iodide"}

geometry:
  solids:
    - {box: {min: [-10, -10, -5], max: [10, 10, 25]}, material: air}
    - {cylinder: {from: [0, 0, 10], to: [0, 0, 17.72], radius: 3.86}, material: can}
    - {cylinder: {from: [0, 0, 10.05], to: [0, 0, 17.67], radius: 3.81}, material: nai}

source: {type: isotropic, nuclide: Na-22, activity: 100 kBq}

tallies:
  spectrum:
    score: pulse_height
    in: nai
    fwhm: {resolution: 0.07, at: 662}
    bins: {energy: {from: 20, to: 1500, count: 296}}
