histories: 2e4
materials: {tissue: {mua: 1, mus: 9, g: 0.75}}
geometry: {layers: [{material: tissue, thickness: 0.2}]}
tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 0.2, count: 4}}}}
