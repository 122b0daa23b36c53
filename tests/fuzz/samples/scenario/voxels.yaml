histories: 100
batch_size: 10
materials: {a: {mua: 1, mus: 2}, b: {n: 1.3, phase: rayleigh}}
geometry:
  outside: b
  voxels:
    shape: [4, 3, 5]
    spacing: [1, 2, 0.5]
    origin: [-2, -3, 0]
    fill: a
    paint: [{sphere: {center: [0, 0, 1], radius: 1}, material: null}]
sources:
  left: {type: fiber, position: [-1, 0, -1], radius: 0.2, na: 0.22, snap: true}
  right: {type: gaussian, waist: 1, entry: direct}
detectors: {near: {position: [1, 0, 0], radius: 1, na: 0.5, snap: true}}
detector_times: {from: 0, to: 1 ns, count: 4}
records: true
tallies: {map: {score: jacobian, bins: voxels, pairs: [[left, near]]}}
until: {relative_error: 0.1, of: [summary.absorbed, tallies.map], above: 0.1}
cutoff: {time: 2, collisions: 1000, reflections: 10}
sweep:
  materials.a.mua: {from: 0.1, to: 1, count: 2, scale: log}
  rows: [{materials.a.g: 0, label: 1}, {materials.a.g: 0.5, label: 2}]
