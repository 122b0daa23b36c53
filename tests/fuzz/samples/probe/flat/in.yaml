histories: 10
materials: {a: {mua: 0.1, mus: 1}}
geometry: {layers: [{material: a, thickness: 50}]}
probe: optodes.csv
adjoint: true
