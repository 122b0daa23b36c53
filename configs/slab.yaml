# A slab of tissue under a pencil beam: the problem that van de Hulst solved.
particle: optical              # optical (default) | xray | neutron
histories: 1e7
rng: {seed: 42}                # optional: engine, seed (a fixed default; `random` draws one and stores it)

materials:
  tissue: {mua: 1, mus: 9, g: 0.75, n: 1.0}

geometry:
  layers:                      # stacked from z = 0 toward +z, unbounded in x and y
    - {material: tissue, thickness: 0.2}

source: {type: pencil, position: [0, 0, 0], direction: [0, 0, 1]}     # this is the default

tallies:
  depth:  {score: absorption,  bins: {z: {from: 0, to: 0.2, count: 20}}}
  radial: {score: reflectance, bins: {r: {from: 0, to: 2, count: 100}}}
