add_library(mcsim_result_io STATIC
  arrays.cpp
  chunk_grid.cpp
  datasets.cpp
  hdf5.cpp
  output_file.cpp
  read_result.cpp
  state.cpp
  write_result.cpp)
target_link_libraries(mcsim_result_io
  PUBLIC mcsim_model
  PRIVATE mcsim_run mcsim_scenario_io hdf5::hdf5_hl hdf5::hdf5 ZLIB::ZLIB Threads::Threads)
set_source_files_properties(write_result.cpp
  PROPERTIES COMPILE_DEFINITIONS MCSIM_VERSION="${PROJECT_VERSION}")
