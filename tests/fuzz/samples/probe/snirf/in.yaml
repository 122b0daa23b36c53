histories: 10
materials: {a: {mua: 0.1, mus: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 80}, material: a}]}
landmarks: {Nz: [0, 80, 0], Iz: [0, -80, 0], LPA: [-80, 0, 0], RPA: [80, 0, 0]}
probe: cap.snirf
tallies: {paths: {score: jacobian, pairs: {max_separation: 40}}}
