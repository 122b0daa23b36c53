add_subdirectory(mcml)
add_subdirectory(mcx)
add_subdirectory(mgxs)

add_library(mcsim_translation STATIC translation.cpp)
target_link_libraries(mcsim_translation PUBLIC mcsim_scenario_io)

add_library(mcsim_input_io STATIC ../input_file.cpp)
target_link_libraries(mcsim_input_io PUBLIC mcsim_scenario_io PRIVATE mcsim_hdf5 mcsim_mcml mcsim_mcx)
