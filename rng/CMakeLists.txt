add_library(mcsim_rng INTERFACE)
add_library(mcsim::rng ALIAS mcsim_rng)
target_include_directories(mcsim_rng INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
