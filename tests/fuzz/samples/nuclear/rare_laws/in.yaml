particle: neutron
histories: 10
nuclear_data: .
materials: {m: {nuclides: {Be9: 0.1}, thermal: c_Be_toy}}
geometry: {layers: [{material: m, thickness: 1}]}
source: {energy: 1 MeV}
tallies: {rates: {score: reaction_rate, reaction: capture, bins: {nuclide: all}}}
