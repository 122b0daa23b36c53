add_library(mcsim_scenario_io STATIC
  files.cpp
  geometry.cpp
  maps.cpp
  materials.cpp
  node.cpp
  numbers.cpp
  overrides.cpp
  paint.cpp
  pattern.cpp
  phase.cpp
  reader.cpp
  solids.cpp
  source.cpp
  spelling.cpp
  tallies.cpp
  units.cpp
  voxels.cpp
  writer.cpp
  yaml.cpp)
target_link_libraries(mcsim_scenario_io PUBLIC mcsim_model PRIVATE mcsim_volume_io yaml-cpp::yaml-cpp)
