particle: neutron
histories: 10
group_edges: [20 MeV, 0.625 eV, 0]
materials: {m: {total: [0.9, 2.9], scatter: [[[0.8, 0.05], [0, 2.8]], [[0.25, 0.01], [0, 0.9]]]}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 5}, material: m}]}
source: {type: isotropic, strength: 1e8 /s}
tallies: {meter: {score: ambient_dose, at: [[100, 0, 0], [0, 0, 2]]}}
splitting: auto
