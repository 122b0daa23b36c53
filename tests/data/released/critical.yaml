particle: neutron
units: {length: cm}
histories: 500
materials: {fuel: {total: 0.3264, scatter: 0.225216, nu_fission: 0.231744, chi: 1}}
geometry: {solids: [{sphere: {center: [30, 0, 0], radius: 6.082547}, material: fuel}]}
source: {type: isotropic, position: [30, 0, 0]}
eigenvalue: {generations: 15, inactive: 5}
