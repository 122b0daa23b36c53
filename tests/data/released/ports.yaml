histories: 200
materials: {tissue: {mua: 0.1, musp: 1.5, g: 0.8, n: 1.4}}
geometry: {layers: [{material: tissue, thickness: 1}]}
detectors: {port: {position: [0, 0, 0], radius: 6, direction: [0, 0, 1]}}
