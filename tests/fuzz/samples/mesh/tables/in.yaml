histories: 10
materials: {a: {mua: 1, n: 1.4}, b: {mus: 1}}
geometry:
  tetrahedra: {nodes: nodes.csv, elements: elements.npy, fill: a}
  regions: {file: regions.txt}
source: {position: [1, 1, -1], snap: true}
tallies: {map: {score: fluence, bins: elements}}
