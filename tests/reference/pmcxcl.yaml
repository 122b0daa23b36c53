# What pmcxcl 0.7.5 returns for the CASES of tests/python/test_pmcx.py, on PoCL 3.1. Each of its
# `figures` has the means of 32 runs, or 16 for the last three cases, with seeds from 1. Then come
# their standard deviations, which are the errors of one run.
energy:
  shape: [12, 10, 8, 1]
  dtype: float32
  energytot: [[20000], [0]]
  flux: [[1.9887e-01], [9.1e-04]]
  flux_centre: [[4.0848, 3.1374, 1.6892], [1.2e-02, 1.3e-02, 1.0e-02]]
specular:
  shape: [12, 10, 8, 1]
  dtype: float32
  counts: [[1.3993e+03, 1970, 5.1269e+02], [3.2e+01, 4.3e+01, 2.7e+01]]
  detectors: [[1, 2, 3], [0, 0, 0]]
  detp: [[9.5503, 3.0388e-01, 8.9938, 5.2570e-01, 6.8853, 3.1833e-01, 4.8929, 4.4977, -1.1898e-07, 6.0157e-02, 6.3880e-02, -6.8248e-01, 9.5524e-01], [1.5e-01, 2.0e-02, 1.4e-01, 3.8e-02, 1.1e-01, 2.1e-02, 2.7e-02, 2.4e-02, 2.6e-10, 6.6e-03, 7.5e-03, 3.3e-03, 0]]
  energytot: [[1.9103e+04], [0]]
  flux: [[2.5099e+11], [9.8e+08]]
  flux_centre: [[4.3242, 3.9788, 1.9708], [1.5e-02, 1.5e-02, 1.1e-02]]
missing:
  shape: [12, 10, 8, 1]
  dtype: float32
  counts: [[5.5291e+02, 1.0556e+03, 1.0777e+03], [1.9e+01, 2.8e+01, 3.4e+01]]
  detectors: [[1, 2, 3], [0, 0, 0]]
  detp: [[9.0487, 6.1971e-01], [1.9e-01, 5.0e-02]]
  energytot: [[20000], [0]]
  flux: [[4.3647e+01], [2.5e-01]]
  flux_centre: [[3.0658, 3.8670, 2.0340], [2.0e-02, 1.3e-02, 1.0e-02]]
raw_pattern:
  shape: [12, 10, 8, 1]
  dtype: float32
  energytot: [[1.3142e+04], [1.5e+02]]
  flux: [[1.4008e+05], [2.0e+03]]
  flux_centre: [[2.9892, 3.6081, 2.0249], [2.7e-02, 2.5e-02, 1.5e-02]]
patterns:
  shape: [24, 10, 8, 1]
  dtype: float32
  energytot: [[20000], [0]]
  flux: [[4.6812e+11], [6.1e+09]]
  flux_centre: [[6.2076, 3.7248, 2.0247], [4.9e-02, 1.7e-02, 1.5e-02]]
merged:
  shape: [12, 10, 8, 1]
  dtype: float32
  counts: [[3.3272e+02, 4.0612e+02], [1.9e+01, 2.1e+01]]
  detectors: [[65537, 131073], [0, 0]]
  detp: [[1.3432e+01, 1.0613], [3.5e-01, 1.1e-01]]
  energytot: [[4.0030e+04], [1.7e+02]]
  flux: [[2.2768e+11], [1.3e+09]]
  flux_centre: [[6.3855, 5.3362, 1.9222], [2.3e-02, 1.8e-02, 1.1e-02]]
apart:
  shape: [12, 10, 8, 1, 1, 2]
  dtype: float32
  energytot: [[4.0030e+04], [1.7e+02]]
  flux: [[1.1794e+11, 3.3743e+11], [1.8e+09, 2.8e+09]]
  flux_centre: [[6.3855, 5.3362, 1.9222], [2.3e-02, 1.8e-02, 1.1e-02]]
reflectance:
  shape: [12, 10, 8, 1]
  dtype: float32
  dref: [[9.1850e+09], [4.9e+07]]
  dref_centre: [[6.3841, 3.8594, 5.9612e-01], [1.7e-02, 1.7e-02, 6.8e-03]]
  energytot: [[20000], [0]]
  flux: [[2.2062e+11], [1.1e+09]]
  flux_centre: [[5.4818, 3.9617, 3.0302], [1.5e-02, 1.3e-02, 1.0e-02]]
modulated:
  shape: [12, 10, 8, 1]
  dtype: complex64
  energytot: [[20000], [0]]
  flux: [[4.1391e+01, -2.2015e+01], [9.2e-02, 1.4e-01]]
  flux_centre: [[4.9729, 3.9643, 2.0606], [1.1e-02, 1.2e-02, 1.2e-02]]
continuous:
  shape: [12, 10, 8, 1]
  dtype: float32
  counts: [[3.9114e+03], [5.4e+01]]
  detectors: [[1], [0]]
  detp: [[6.4329, 4.0958, 1.1738, 2.3103e-01, -1.0068e-02, -5.3761e-01], [1.2e-02, 1.5e-02, 6.2e-03, 7.8e-03, 6.8e-03, 6.5e-03]]
  energytot: [[20000], [0]]
  flux: [[1.4316e+11], [5.2e+08]]
  flux_centre: [[4.5143, 3.8551, 2.5014], [1.2e-02, 9.1e-03, 5.5e-03]]
face:
  shape: [12, 10, 8, 1]
  dtype: float32
  counts: [[2.5676e+03, 3.1777e+03, 2.5499e+03], [4.4e+01, 3.7e+01, 3.2e+01]]
  detectors: [[-1, 1, 2], [0, 0, 0]]
  detp: [[9.9772, 2.6304], [1.2e-01, 6.4e-02]]
  energytot: [[20000], [0]]
  flux: [[2.6170e+11], [1.1e+09]]
  flux_centre: [[4.9848, 3.9803, 2.1122], [1.2e-02, 9.8e-03, 1.1e-02]]
stripes:
  shape: [12, 10, 8, 1]
  dtype: float32
  energytot: [[1.2165e+04], [0]]
  flux: [[1.4407e+05], [8.6e+02]]
  flux_centre: [[4.8457, 3.8776, 2.0660], [1.8e-02, 1.5e-02, 1.0e-02]]
