add_library(mcsim_io_common STATIC reading.cpp)
target_link_libraries(mcsim_io_common PUBLIC mcsim_model)
