particle: xray
histories: 10
geometry:
  voxels: {ct: {path: ., series: 2}, calibration: {density: [[-1000, 0.1], [1000, 2]], tissues: {-1000: m}}}
materials: {m: water}
source: {energy: 30}
