particle: neutron
histories: 10
nuclear_data: cross_sections.xml
materials: {m: {nuclides: {H1: 0.1}, thermal: c_H_toy}}
geometry: {layers: [{material: m, thickness: 1}]}
source: {energy: 1 MeV}
tallies: {rates: {score: reaction_rate, reaction: capture, bins: {nuclide: all}}}
