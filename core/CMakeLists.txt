add_library(mcsim_model STATIC
  model/footprint.cpp
  model/scenario.cpp
  model/sums.cpp)
target_link_libraries(mcsim_model PUBLIC mcsim_options mcsim::rng)

add_subdirectory(io)
