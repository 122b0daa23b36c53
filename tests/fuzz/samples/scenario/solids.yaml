histories: 1e3
rng: {engine: philox, seed: 7}
units: {length: cm}
materials:
  a: &a {mua: 1 /mm, musp: 2, n: 1.4, phase: {type: two_term, g1: 0.9, g2: -0.3, fraction: 0.8}}
  b: {<<: *a, phase: {type: table, angles: [0, 90, 180], values: [8, 1, 2]}}
  c: {mus: 1, phase: {type: gegenbauer, g: 0.5, alpha: 1}}
geometry:
  solids:
    - {box: {min: [-5, -5, 0], max: [5, 5, 4]}, material: a}
    - {cylinder: {from: [-5, 0, 1], to: [5, 0, 1], radius: 0.2}, material: b}
    - {sphere: {center: [0, 2, 2], radius: 0.5}, material: c}
  boundaries: {all: periodic, z_min: open, z_max: absorb}
source:
  power: 2 mW
  mix:
    - {weight: 3, type: pattern, size: [1, 2], image: [[1, 0], [0.5, 1]], focus: 2}
    - {type: volume, sphere: {center: [0, 0, 1], radius: 1}}
    - {type: cone, half_angle: 0.1 rad, radius: 1, direction: [0, 1, 1], snap: true}
    - {type: rectangle, edges: [[2, 0, 0], [0, 1, 1]]}
tallies: {out: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 3}, t: {edges: [0, 1]}}}}
splitting: {z: [1, 2], importance: [1, 4, 16]}
roulette: {below: 1e-3, survival: 0.5}
