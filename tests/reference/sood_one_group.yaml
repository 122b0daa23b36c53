# Sood, Forster and Parsons, "Analytical benchmark test set for criticality code verification"
# (LA-13511).
units: {length: cm}
particle: neutron
materials:
  PUa:
    total: [0.3264]
    absorption: [0.101184]
    nu_fission: [0.264384]
    chi: [1.0]
    scatter: [[[0.225216]]]
  H2O:
    total: [0.3264]
    absorption: [0.03264]
    scatter: [[[0.29376]]]
  PUb:
    total: [0.3264]
    absorption: [0.101184]
    nu_fission: [0.231744]
    chi: [1.0]
    scatter: [[[0.225216]]]
  PUa_P1:
    total: [1.0]
    absorption: [0.266667]
    nu_fission: [0.6666675]
    chi: [1.0]
    scatter: [[[0.733333]], [[0.2]]]
