add_library(mcsim_probe_io STATIC bids.cpp snirf.cpp)
target_link_libraries(mcsim_probe_io
  PUBLIC mcsim_model
  PRIVATE mcsim_hdf5 mcsim_io_common mcsim_volume_io nlohmann_json::nlohmann_json)
