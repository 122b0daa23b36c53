histories: 10
materials: {a: {mua: 1, n: 1.4}, b: {mus: 1}}
geometry:
  tetrahedra:
    nodes: [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4], [4, 4, 4], [-3, 1, 1]]
    elements: [[1, 2, 3, 4, 1], [2, 3, 4, 5, 2], [1, 3, 4, 6, 1]]
    base: 1
    labels: {1: a}
    fill: b
    scale: 2
    rotate: {axis: [0, 0, 1], angle: 30}
    translate: [0, 0, 1]
  regions: {labels: {1: top, 2: bottom}}
source: {position: [1, 2, 0], snap: true}
detectors: {d: {position: [2, 3, 0], size: [1, 2], snap: true}}
tallies: {map: {score: fluence, bins: {element: all, t: {from: 0, to: 1, count: 2}}}}
