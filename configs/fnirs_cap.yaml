# An fNIRS cap over the left motor cortex, placed by the 10-10 system on a head of four shells.
# docs/guides/fnirs.md puts a real head and a SNIRF file in their place.
histories: 1e8                 # at most, for each source and wavelength
until: {relative_error: 0.01, of: detectors}     # the readings of the probe's channels
splitting: auto                # steers each source's light toward them
wavelengths: [760, 850]        # a probe's file brings its own

materials:                     # typical amounts, and no one person's
  scalp: {absorbers: {blood: 0.025, water: 0.5}, saturation: 0.7, musp: skin, g: 0.89, n: 1.37}
  skull: {absorbers: {blood: 0.02, water: 0.3}, saturation: 0.7, musp: bone, g: 0.89, n: 1.37}
  csf:   {absorbers: {water: 1}, musp: 0.03, g: 0.89, n: 1.37}
  brain: {absorbers: {blood: 0.035, water: 0.8}, saturation: 0.7, musp: brain, g: 0.89, n: 1.37}

geometry:
  voxels:
    shape: [88, 88, 88]
    spacing: 2
    origin: [-88, -88, -88]
    surface: smooth            # the scalp is a slope, and not a staircase
    paint:
      - {sphere: {center: [0, 0, 0], radius: 85}, material: scalp}
      - {sphere: {center: [0, 0, 0], radius: 80}, material: skull}
      - {sphere: {center: [0, 0, 0], radius: 73}, material: csf}
      - {sphere: {center: [0, 0, 0], radius: 71}, material: brain}

landmarks: {Nz: [0, 85, 0], Iz: [0, -85, 0], LPA: [-85, 0, 0], RPA: [85, 0, 0]}

probe:                         # or `probe: {file: cap.snirf}`
  sources: {S1: C3, S2: FC1, S3: CP1}
  detectors: {D1: FC3, D2: C1, D3: CP3, D4: C5}
  channels: [[S1, D1], [S1, D2], [S1, D3], [S1, D4], [S2, D1], [S2, D2], [S3, D2], [S3, D3]]

cutoff: {time: 5}

tallies:
  sensitivity: {score: jacobian, bins: voxels}   # a map for each channel
