add_library(mcsim_io_common STATIC reading.cpp ../arrays/text_cells.cpp ../meshes/tokens.cpp)
target_link_libraries(mcsim_io_common PUBLIC mcsim_model)
