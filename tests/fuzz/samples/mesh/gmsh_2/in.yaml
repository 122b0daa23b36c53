histories: 10
materials: {a: {mua: 1, n: 1.4}, b: {mus: 1}}
geometry:
  tetrahedra: {file: a.msh, fill: b}
source: {position: [1, 1, -1], snap: true}
tallies: {map: {score: fluence, bins: elements}}
