# An fNIRS forward model: 16 sources, 32 detectors and two wavelengths, with a sensitivity map for
# each neighbouring pair. Its optodes are typed in; fnirs_cap.yaml has a probe in their place.
histories: 1e8                 # at most, for each source and wavelength
until: {relative_error: 0.01, of: detectors, max_separation: 45}
splitting: auto                # steers each source's light toward those detectors

materials:                     # the sweep sets mua and mus at each wavelength
  scalp:        {g: 0.89, n: 1.37}
  skull:        {g: 0.89, n: 1.37}
  csf:          {g: 0.89, n: 1.37}
  grey_matter:  {g: 0.89, n: 1.37}
  white_matter: {g: 0.84, n: 1.37}

sweep:                         # or `sweep: spectrum.csv`, with these keys as its header
  rows:
    - {wavelength: 690 nm,
       materials.scalp.mua: 0.016, materials.scalp.mus: 9.4,
       materials.skull.mua: 0.016, materials.skull.mus: 9.4,
       materials.csf.mua: 0.0004, materials.csf.mus: 0.009,
       materials.grey_matter.mua: 0.018, materials.grey_matter.mus: 10.8,
       materials.white_matter.mua: 0.07, materials.white_matter.mus: 49}
    - {wavelength: 830 nm,
       materials.scalp.mua: 0.019, materials.scalp.mus: 7.8,
       materials.skull.mua: 0.019, materials.skull.mus: 7.8,
       materials.csf.mua: 0.0004, materials.csf.mus: 0.009,
       materials.grey_matter.mua: 0.02, materials.grey_matter.mus: 9,
       materials.white_matter.mua: 0.08, materials.white_matter.mus: 40.9}

geometry:
  voxels:
    shape: [90, 108, 90]
    spacing: 2
    surface: smooth            # the scalp is a slope, and not a staircase
    paint:
      - {sphere: {center: [90, 108, 88], radius: 85}, material: scalp}
      - {sphere: {center: [90, 108, 88], radius: 80}, material: skull}
      - {sphere: {center: [90, 108, 88], radius: 73}, material: csf}
      - {sphere: {center: [90, 108, 88], radius: 71}, material: grey_matter}
      - {sphere: {center: [90, 108, 88], radius: 67}, material: white_matter}

# A grid of 6 by 8 places, about 21 mm apart. Each moves to the scalp, and looks into it.
sources:
  S1: &source {type: fiber, radius: 0.5, na: 0.39, snap: true, entry: direct,
               position: [42, 40, 134]}
  S2: {<<: *source, position: [100, 36, 149]}
  S3: {<<: *source, position: [79, 53, 165]}
  S4: {<<: *source, position: [141, 57, 149]}
  S5: {<<: *source, position: [56, 74, 170]}
  S6: {<<: *source, position: [124, 74, 170]}
  S7: {<<: *source, position: [35, 97, 165]}
  S8: {<<: *source, position: [102, 96, 182]}
  S9: {<<: *source, position: [78, 120, 182]}
  S10: {<<: *source, position: [145, 119, 165]}
  S11: {<<: *source, position: [56, 142, 170]}
  S12: {<<: *source, position: [124, 142, 170]}
  S13: {<<: *source, position: [39, 159, 149]}
  S14: {<<: *source, position: [101, 163, 165]}
  S15: {<<: *source, position: [80, 180, 149]}
  S16: {<<: *source, position: [138, 176, 134]}

detectors:
  D1: &detector {radius: 2, snap: true, position: [60, 37, 144]}
  D2: {<<: *detector, position: [80, 36, 149]}
  D3: {<<: *detector, position: [120, 37, 144]}
  D4: {<<: *detector, position: [138, 40, 134]}
  D5: {<<: *detector, position: [39, 57, 149]}
  D6: {<<: *detector, position: [58, 54, 159]}
  D7: {<<: *detector, position: [101, 53, 165]}
  D8: {<<: *detector, position: [122, 54, 159]}
  D9: {<<: *detector, position: [36, 76, 159]}
  D10: {<<: *detector, position: [79, 74, 176]}
  D11: {<<: *detector, position: [101, 74, 176]}
  D12: {<<: *detector, position: [144, 76, 159]}
  D13: {<<: *detector, position: [56, 97, 176]}
  D14: {<<: *detector, position: [78, 96, 182]}
  D15: {<<: *detector, position: [124, 97, 176]}
  D16: {<<: *detector, position: [145, 97, 165]}
  D17: {<<: *detector, position: [35, 119, 165]}
  D18: {<<: *detector, position: [56, 119, 176]}
  D19: {<<: *detector, position: [102, 120, 182]}
  D20: {<<: *detector, position: [124, 119, 176]}
  D21: {<<: *detector, position: [36, 140, 159]}
  D22: {<<: *detector, position: [79, 142, 176]}
  D23: {<<: *detector, position: [101, 142, 176]}
  D24: {<<: *detector, position: [144, 140, 159]}
  D25: {<<: *detector, position: [58, 162, 159]}
  D26: {<<: *detector, position: [79, 163, 165]}
  D27: {<<: *detector, position: [122, 162, 159]}
  D28: {<<: *detector, position: [141, 159, 149]}
  D29: {<<: *detector, position: [42, 176, 134]}
  D30: {<<: *detector, position: [60, 179, 144]}
  D31: {<<: *detector, position: [100, 180, 149]}
  D32: {<<: *detector, position: [120, 179, 144]}

cutoff: {time: 5}

tallies:
  sensitivity: {score: jacobian, bins: voxels, pairs: {max_separation: 35}}
