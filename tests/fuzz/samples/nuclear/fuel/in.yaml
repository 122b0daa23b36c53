particle: neutron
histories: 10
nuclear_data: .
materials: {m: {nuclides: {U235: 1}, density: 19}}
geometry: {layers: [{material: m, thickness: 1}]}
source: {energy: 1 MeV}
tallies: {rates: {score: reaction_rate, reaction: capture, bins: {nuclide: all}}}
