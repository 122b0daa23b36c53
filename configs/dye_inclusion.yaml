# A ball of near-infrared dye under skin, seen by a camera.
# docs/guides/fluorescence.md draws it, and measures the dye's lifetime.
histories: 3e5

materials:
  skin: {mua: 0.04, musp: 1.8, g: 0.8, n: 1.4, emission: {mua: 0.03, musp: 1.6}}
  fat: &fat {mua: 0.015, musp: 1.1, g: 0.8, n: 1.4, emission: {musp: 1}}
  dyed:
    <<: *fat
    fluorophore: {extinction: 2e5, concentration: 1 uM, quantum_yield: 0.1, lifetime: 1}

geometry:
  solids:
    - {box: {min: [-20, -20, 0], max: [20, 20, 15]}, material: fat}
    - {box: {min: [-20, -20, 0], max: [20, 20, 1.5]}, material: skin}
    - {sphere: {center: [4, 2, 4], radius: 1.5}, material: dyed}

source: {type: disk, radius: 10}

tallies:
  photo:
    score: image
    camera: {position: [0, 0, -40], size: [30, 30], pixels: [40, 40], na: 0.05}
    bins: {band: all}
  decay:
    score: reflectance
    bins: {band: all, t: {from: 0, to: 5, count: 100}}
