histories: 200
materials: {tissue: {mua: 0.3, mus: 9, g: 0.75, n: 1.3}}
geometry: {layers: [{material: tissue, thickness: 1}]}
sources: {a: {}, b: {position: [0.2, 0, 0]}}
detectors: {d: {position: [0.5, 0, 0], radius: 0.5}}
records: true
tallies: {j: {score: jacobian, bins: {z: {from: 0, to: 1, count: 5}}}}
sweep: {materials.tissue.mus: [3, 9]}
