add_library(mcsim_scenario_io STATIC
  detectors.cpp
  document.cpp
  files.cpp
  geometry.cpp
  identity.cpp
  maps.cpp
  materials.cpp
  node.cpp
  numbers.cpp
  overrides.cpp
  paint.cpp
  pairs.cpp
  pattern.cpp
  phase.cpp
  reader.cpp
  snap.cpp
  solids.cpp
  source.cpp
  spelling.cpp
  sweep.cpp
  sweep_axes.cpp
  sweep_table.cpp
  tallies.cpp
  units.cpp
  until.cpp
  voxels.cpp
  writer.cpp
  yaml.cpp)
target_link_libraries(mcsim_scenario_io
  PUBLIC mcsim_model
  PRIVATE mcsim_volume_io yaml-cpp::yaml-cpp ZLIB::ZLIB)
