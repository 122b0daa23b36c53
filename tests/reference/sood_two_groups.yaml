# Sood, Forster and Parsons, "Analytical benchmark test set for criticality code verification"
# (LA-13511), with the groups fastest first.
units: {length: cm}
particle: neutron
materials:
  PU_2g:
    total: [0.2208, 0.336]
    absorption: [0.0984, 0.09984]
    nu_fission: [0.29016, 0.2503392]
    chi: [0.575, 0.425]
    scatter: [[[0.0792, 0.0432], [0.0, 0.23616]]]
  U_2g:
    total: [0.216, 0.3456]
    absorption: [0.06576, 0.08256]
    nu_fission: [0.167184, 0.1728]
    chi: [0.575, 0.425]
    scatter: [[[0.07824, 0.072], [0.0, 0.26304]]]
  URRb_2g:
    total: [0.88721, 2.9727]
    absorption: [0.00194, 0.053633]
    nu_fission: [0.00209, 0.07391]
    chi: [1.0, 0.0]
    scatter: [[[0.83892, 0.04635], [0.000767, 2.9183]]]
  H2Oa_2g:
    total: [0.88798, 2.9865]
    absorption: [0.00074, 0.018564]
    scatter: [[[0.83975, 0.04749], [0.000336, 2.9676]]]
