add_library(mcsim_mgxs STATIC mgxs_library.cpp)
target_link_libraries(mcsim_mgxs
  PUBLIC mcsim_model
  PRIVATE mcsim_hdf5)
