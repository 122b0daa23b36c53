add_library(mcsim_hdf5 STATIC chunk_grid.cpp hdf5.cpp)
target_link_libraries(mcsim_hdf5 PUBLIC mcsim_io_common hdf5::hdf5)

add_library(mcsim_result_io STATIC
  arrays.cpp
  axes.cpp
  bin_maps.cpp
  chain_state.cpp
  chunk_writer.cpp
  estimate_array.cpp
  estimates.cpp
  generations.cpp
  geometry_group.cpp
  guarded_output.cpp
  importance.cpp
  mass_state.cpp
  merge.cpp
  mesh.cpp
  occupancy.cpp
  output_claim.cpp
  output_file.cpp
  parts.cpp
  probe_group.cpp
  read_result.cpp
  records.cpp
  result_store.cpp
  run_header.cpp
  saved_file.cpp
  settings.cpp
  state.cpp
  study_index.cpp
  study_layout.cpp
  table.cpp
  write_file.cpp)
target_link_libraries(mcsim_result_io
  PUBLIC mcsim_model
  PRIVATE mcsim_scenario_io mcsim_hdf5 hdf5::hdf5_hl ZLIB::ZLIB Threads::Threads)
target_compile_definitions(mcsim_result_io PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
