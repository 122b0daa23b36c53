add_library(mcsim_io_common STATIC memory.cpp whole_file.cpp)
target_link_libraries(mcsim_io_common PUBLIC mcsim_model)
