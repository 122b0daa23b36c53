particle: neutron
histories: 20000
batch_size: 300
materials: {m: {total: 1}}
geometry: {layers: [{material: m, thickness: 8}]}
splitting: auto
tallies: {depth: {score: fluence, bins: {z: {from: 0, to: 8, count: 8}}}}
