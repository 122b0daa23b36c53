histories: 10
materials: {a: {mua: 0.1, mus: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 80}, material: a}]}
landmarks: {Nz: [0, 80, 0], Iz: [0, -80, 0], LPA: [-80, 0, 0], RPA: [80, 0, 0]}
probe:
  file: cap.snirf
  unit: cm
  fit: rigid
  max_move: 30
  mirror: false
  sources: {S1: C1}
  channels: [[S1, D1], [S2, D3]]
  source: {type: fiber, radius: 0.5, na: 0.39}
  detector: {radius: 1.5, na: 0.5}
adjoint: true
tallies: {paths: {score: jacobian, pairs: {max_separation: 40}}}
