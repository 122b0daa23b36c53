histories: 10
materials: {a: {mua: 1, n: 1.4}}
geometry:
  solids: [{mesh: {file: a.ply}, material: a, name: body}]
source: {position: [1, 1, -1], snap: true}
