histories: 10
materials: {a: {mua: 1}, b: {mus: 1, n: 1.3}}
geometry:
  parts:
    pin:
      - {cone: {from: [0, 0, -1], to: [0, 0, 1], radii: [0.2, 0.4]}, material: b, name: tip}
    rack:
      - lattice: {type: hexagonal, pitch: 1, center: [0, 0], key: {A: pin, B: null}, rows: [A A, A B A, A A]}
  solids:
    - {box: {min: [-9, -9, -4], max: [9, 9, 4]}, material: a}
    - lattice: {pitch: [4, 4, 3], origin: [-4, -4, -3], shape: [2, 2, 2], fill: rack}
    - {part: pin, translate: [7, 0, 0], name: spare}
    - difference:
        - torus: {center: [0, 7, 0], radii: [1, 0.5]}
        - union: [{ellipsoid: {center: [0, 6, 0], radii: [1, 0.5, 2]}}, {half_space: {point: [0, 0, 0], normal: [0, 0, 1]}}]
      rotate: {axis: [0, 1, 0], angle: 10, about: [0, 7, 0]}
      material: b
source: {type: line, edge: [2, 0, 0], spread: {type: table, angles: [0, 30], intensities: [1, 0]}}
tallies: {parts: {score: absorption, bins: {region: all}}}
