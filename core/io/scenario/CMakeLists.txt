add_library(mcsim_scenario_io STATIC
  geometry.cpp
  maps.cpp
  materials.cpp
  node.cpp
  numbers.cpp
  overrides.cpp
  reader.cpp
  source.cpp
  spelling.cpp
  tallies.cpp
  units.cpp
  writer.cpp
  yaml.cpp)
target_link_libraries(mcsim_scenario_io PUBLIC mcsim_model PRIVATE yaml-cpp::yaml-cpp)
