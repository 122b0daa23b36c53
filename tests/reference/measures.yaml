# Light in layers of one index n, in air, under a normal beam. Lengths are in mm, lags in radians.
# R leaves out the specular reflection, and delays are for 785 nm. Computed for this project by
# discrete ordinates, with no code of mcsim, and good to 3e-6, or for `rings` to 5e-5 of each value.
# `frequency_infinite` is the fluence in shells about an isotropic point in an endless medium, from
# the exact solution of Case and Zweifel, Linear Transport Theory (1967).
frequency_infinite:
  diffusive:
    n: 1.4
    mua: 0.01
    mus: 1
    g: 0
    values:
      - {MHz: 0, from_mm: 0.5, to_mm: 1, amplitude: 0.31901328, lag: 0.0}
      - {MHz: 0, from_mm: 4, to_mm: 5, amplitude: 0.024045566, lag: 0.0}
      - {MHz: 0, from_mm: 14, to_mm: 15, amplitude: 0.0013245282, lag: 0.0}
      - {MHz: 200, from_mm: 0.5, to_mm: 1, amplitude: 0.31758109, lag: 0.034757361}
      - {MHz: 200, from_mm: 4, to_mm: 5, amplitude: 0.023323415, lag: 0.22428933}
      - {MHz: 200, from_mm: 14, to_mm: 15, amplitude: 0.0012009726, lag: 0.71450347}
      - {MHz: 1000, from_mm: 0.5, to_mm: 1, amplitude: 0.30355462, lag: 0.12922368}
      - {MHz: 1000, from_mm: 4, to_mm: 5, amplitude: 0.017187315, lag: 0.81911835}
      - {MHz: 1000, from_mm: 14, to_mm: 15, amplitude: 0.00045060294, lag: 2.6015775}
  absorbing:
    n: 1.33
    mua: 0.3
    mus: 0.7
    g: 0
    values:
      - {MHz: 0, from_mm: 0.5, to_mm: 1, amplitude: 0.1528999, lag: 0.0}
      - {MHz: 0, from_mm: 2, to_mm: 3, amplitude: 0.0073798529, lag: 0.0}
      - {MHz: 0, from_mm: 6, to_mm: 7, amplitude: 9.3310225e-05, lag: 0.0}
      - {MHz: 2000, from_mm: 0.5, to_mm: 1, amplitude: 0.15259397, lag: 0.070735843}
      - {MHz: 2000, from_mm: 2, to_mm: 3, amplitude: 0.0073236707, lag: 0.23346986}
      - {MHz: 2000, from_mm: 6, to_mm: 7, amplitude: 9.1546023e-05, lag: 0.58318954}
frequency_slabs:
  slab:
    n: 1.4
    R: 0.55058058
    T: 0.24772682
    R_mean_time_ns: 0.06715033
    T_mean_time_ns: 0.12097891
    layers:
      - {mua: 0.01, mus: 10, g: 0.9, d: 5}
    values:
      - {MHz: 100, R_amplitude: 0.54996016, R_lag: 0.042149998, T_amplitude: 0.24738495, T_lag: 0.075967432}
      - {MHz: 500, R_amplitude: 0.53579604, R_lag: 0.20593687, T_amplitude: 0.23956173, T_lag: 0.3745404}
      - {MHz: 2000, R_amplitude: 0.41099284, R_lag: 0.63942231, T_amplitude: 0.16875534, T_lag: 1.2869903}
  half_space:
    n: 1.4
    R: 0.60388386
    R_mean_time_ns: 0.1043197
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf}
    values:
      - {MHz: 100, R_amplitude: 0.60074106, R_lag: 0.064778506}
      - {MHz: 500, R_amplitude: 0.55303534, R_lag: 0.27203901}
      - {MHz: 2000, R_amplitude: 0.39880556, R_lag: 0.63614732}
  two_layers:
    n: 1.4
    R: 0.43130169
    R_mean_time_ns: 0.052604945
    layers:
      - {mua: 0.1, mus: 20, g: 0.9, d: 0.5}
      - {mua: 0.02, mus: 5, g: 0.8, d: inf}
    values:
      - {MHz: 100, R_amplitude: 0.43067334, R_lag: 0.03294223}
      - {MHz: 500, R_amplitude: 0.41787902, R_lag: 0.15388565}
      - {MHz: 2000, R_amplitude: 0.34472831, R_lag: 0.41763364}
  isotropic:
    n: 1.0
    R: 0.63882012
    T: 0.073540731
    R_mean_time_ns: 0.012915135
    T_mean_time_ns: 0.050706196
    layers:
      - {mua: 0.05, mus: 2, g: 0, d: 4}
    values:
      - {MHz: 100, R_amplitude: 0.63877589, R_lag: 0.0081139152, T_amplitude: 0.073528751, T_lag: 0.031857984}
      - {MHz: 500, R_amplitude: 0.63772036, R_lag: 0.040461761, T_amplitude: 0.073242695, T_lag: 0.15909163}
      - {MHz: 2000, R_amplitude: 0.62256173, R_lag: 0.15564089, T_amplitude: 0.069108959, T_lag: 0.62471705}
time_slabs:
  slab:
    n: 1.4
    layers:
      - {mua: 0.01, mus: 10, g: 0.9, d: 5}
    values:
      - {from_ns: 0, to_ns: 0.02, R: 0.16333462, T: 0.0}
      - {from_ns: 0.02, to_ns: 0.05, R: 0.15134891, T: 0.038489167}
      - {from_ns: 0.05, to_ns: 0.1, R: 0.11413502, T: 0.089244798}
      - {from_ns: 0.1, to_ns: 0.2, R: 0.086099692, T: 0.084338328}
      - {from_ns: 0.2, to_ns: 0.5, R: 0.034746925, T: 0.034739132}
      - {from_ns: 0.5, to_ns: 1.0, R: 0.00091335966, T: 0.00091335984}
  half_space:
    n: 1.4
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf}
    values:
      - {from_ns: 0, to_ns: 0.02, R: 0.16435695}
      - {from_ns: 0.02, to_ns: 0.05, R: 0.15034893}
      - {from_ns: 0.05, to_ns: 0.1, R: 0.11341454}
      - {from_ns: 0.1, to_ns: 0.2, R: 0.089757211}
      - {from_ns: 0.2, to_ns: 0.5, R: 0.066266099}
      - {from_ns: 0.5, to_ns: 1.0, R: 0.016536184}
  two_layers:
    n: 1.4
    layers:
      - {mua: 0.1, mus: 20, g: 0.9, d: 0.5}
      - {mua: 0.02, mus: 5, g: 0.8, d: inf}
    values:
      - {from_ns: 0, to_ns: 0.02, R: 0.20923539}
      - {from_ns: 0.02, to_ns: 0.05, R: 0.096706487}
      - {from_ns: 0.05, to_ns: 0.1, R: 0.061297317}
      - {from_ns: 0.1, to_ns: 0.2, R: 0.040441813}
      - {from_ns: 0.2, to_ns: 0.5, R: 0.021029183}
      - {from_ns: 0.5, to_ns: 1.0, R: 0.0024570718}
sfdi:
  slab:
    n: 1.4
    R_at_0: 0.55058058
    T_at_0: 0.24772682
    layers:
      - {mua: 0.01, mus: 10, g: 0.9, d: 5}
    values:
      - {fx_per_mm: 0.05, R: 0.38960984, T: 0.12533907}
      - {fx_per_mm: 0.1, R: 0.2266162, T: 0.034410279}
      - {fx_per_mm: 0.2, R: 0.098236023, T: 0.0024918938}
      - {fx_per_mm: 0.5, R: 0.029933358, T: 2.2215971e-06}
  half_space:
    n: 1.4
    R_at_0: 0.60388386
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf}
    values:
      - {fx_per_mm: 0.05, R: 0.39511911}
      - {fx_per_mm: 0.1, R: 0.22879168}
      - {fx_per_mm: 0.2, R: 0.10201637}
      - {fx_per_mm: 0.5, R: 0.033027433}
  two_layers:
    n: 1.4
    R_at_0: 0.43130169
    layers:
      - {mua: 0.1, mus: 20, g: 0.9, d: 0.5}
      - {mua: 0.02, mus: 5, g: 0.8, d: inf}
    values:
      - {fx_per_mm: 0.05, R: 0.34731227}
      - {fx_per_mm: 0.1, R: 0.2552625}
      - {fx_per_mm: 0.2, R: 0.15876292}
      - {fx_per_mm: 0.5, R: 0.065397336}
  isotropic:
    n: 1.0
    R_at_0: 0.63882012
    T_at_0: 0.073540731
    layers:
      - {mua: 0.05, mus: 2, g: 0, d: 4}
    values:
      - {fx_per_mm: 0.05, R: 0.60832798, T: 0.059108749}
      - {fx_per_mm: 0.1, R: 0.54201316, T: 0.033683588}
      - {fx_per_mm: 0.2, R: 0.41449179, T: 0.007384502}
      - {fx_per_mm: 0.5, R: 0.22878765, T: 0.000552102}
dcs:
  slab:
    n: 1.4
    layers:
      - {mua: 0.01, mus: 10, g: 0.9, d: 5, Db_mm2_per_s: 1.0e-06}
    values:
      - {delay_s: 1.0e-05, g1_R: 0.96475436, g1_T: 0.93922209}
      - {delay_s: 0.0001, g1_R: 0.73843457, g1_T: 0.57711425}
      - {delay_s: 0.001, g1_R: 0.21402293, g1_T: 0.04949064}
      - {delay_s: 0.01, g1_R: 0.0024957791, g1_T: 0.00010635216}
  half_space:
    n: 1.4
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf, Db_mm2_per_s: 1.0e-06}
    values:
      - {delay_s: 1.0e-05, g1_R: 0.94832875}
      - {delay_s: 0.0001, g1_R: 0.68537386}
      - {delay_s: 0.001, g1_R: 0.19532156}
      - {delay_s: 0.01, g1_R: 0.0021172415}
  two_layers:
    n: 1.4
    layers:
      - {mua: 0.1, mus: 20, g: 0.9, d: 0.5, Db_mm2_per_s: 0}
      - {mua: 0.02, mus: 5, g: 0.8, d: inf, Db_mm2_per_s: 1.0e-06}
    values:
      - {delay_s: 1.0e-05, g1_R: 0.97872037}
      - {delay_s: 0.0001, g1_R: 0.84982419}
      - {delay_s: 0.001, g1_R: 0.54234263}
      - {delay_s: 0.01, g1_R: 0.37335043}
  isotropic:
    n: 1.0
    layers:
      - {mua: 0.05, mus: 2, g: 0, d: 4, Db_mm2_per_s: 1.0e-06}
    values:
      - {delay_s: 1.0e-05, g1_R: 0.98982478, g1_T: 0.96446959}
      - {delay_s: 0.0001, g1_R: 0.91003458, g1_T: 0.71409977}
      - {delay_s: 0.001, g1_R: 0.53854992, g1_T: 0.12100378}
      - {delay_s: 0.01, g1_R: 0.049530211, g1_T: 0.0097999139}
rings:
  half_space:
    n: 1.4
    beam_radius_mm: 2.0
    MHz: 200
    Db_mm2_per_s: 1.0e-06
    delay_s: 1.0e-05
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf}
    values:
      - {from_mm: 0, to_mm: 2, R: 0.19353939, amplitude: 0.19308621, lag: 0.039499511, g1: 0.9815153}
      - {from_mm: 2, to_mm: 5, R: 0.24692998, amplitude: 0.24536641, lag: 0.088085231, g1: 0.96307547}
      - {from_mm: 5, to_mm: 8, R: 0.09255062, amplitude: 0.091102363, lag: 0.19138989, g1: 0.92367917}
      - {from_mm: 8, to_mm: 12, R: 0.045123257, amplitude: 0.043771674, lag: 0.32518516, g1: 0.87428294}
      - {from_mm: 12, to_mm: 16, R: 0.015683853, amplitude: 0.014911349, lag: 0.49877243, g1: 0.81376242}
      - {from_mm: 16, to_mm: 20, R: 0.0059398971, amplitude: 0.0055238325, lag: 0.68019692, g1: 0.7548443}
      - {from_mm: 20, to_mm: 25, R: 0.0027081671, amplitude: 0.0024535, lag: 0.88194489, g1: 0.69428312}
derivatives:
  thin:
    n: 1.0
    R: 0.097394639
    T: 0.6609577
    layers:
      - {mua: 1, mus: 9, g: 0.75, d: 0.2}
    values:
      - {layer: 1, dR_dmua: -0.035388957, dT_dmua: -0.16322968, dR_dmus: 0.011443976, dT_dmus: -0.016809306}
  slab:
    n: 1.4
    R: 0.55058058
    T: 0.24772682
    layers:
      - {mua: 0.01, mus: 10, g: 0.9, d: 5}
    values:
      - {layer: 1, dR_dmua: -7.9170194, dT_dmua: -6.4176404, dR_dmus: 0.017641367, dT_dmus: -0.017193556}
  half_space:
    n: 1.4
    R: 0.60388386
    layers:
      - {mua: 0.01, mus: 5, g: 0.8, d: inf}
    values:
      - {layer: 1, dR_dmua: -13.490014, dR_dmus: 0.026980029}
  two_layers:
    n: 1.4
    R: 0.43130169
    layers:
      - {mua: 0.1, mus: 20, g: 0.9, d: 0.5}
      - {mua: 0.02, mus: 5, g: 0.8, d: inf}
    values:
      - {layer: 1, dR_dmua: -1.0653553, dR_dmus: 0.0026048857}
      - {layer: 2, dR_dmua: -3.7931245, dR_dmus: 0.015172498}
  isotropic:
    n: 1.0
    R: 0.63882012
    T: 0.073540731
    layers:
      - {mua: 0.05, mus: 2, g: 0, d: 4}
    values:
      - {layer: 1, dR_dmua: -2.4734221, dT_dmua: -1.1179173, dR_dmus: 0.074057897, dT_dmus: -0.053686013}
