add_library(mcsim_mcml STATIC mcml_input.cpp records.cpp)
target_link_libraries(mcsim_mcml PUBLIC mcsim_translation PRIVATE mcsim_io_common)
