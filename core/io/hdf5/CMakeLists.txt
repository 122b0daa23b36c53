add_library(mcsim_hdf5 STATIC chunk_grid.cpp hdf5.cpp)
target_link_libraries(mcsim_hdf5 PUBLIC mcsim_io_common hdf5::hdf5)

add_library(mcsim_result_io STATIC
  arrays.cpp
  axes.cpp
  chain_state.cpp
  chunk_writer.cpp
  estimate_array.cpp
  estimates.cpp
  format_1.cpp
  generations.cpp
  head.cpp
  holdings.cpp
  mass_state.cpp
  merge.cpp
  occupancy.cpp
  output_claim.cpp
  output_file.cpp
  packer.cpp
  parts.cpp
  read_result.cpp
  records.cpp
  rescue.cpp
  result_store.cpp
  saved_file.cpp
  state.cpp
  study_layout.cpp
  table.cpp
  tally_reader.cpp
  write_file.cpp
  write_result.cpp)
target_link_libraries(mcsim_result_io
  PUBLIC mcsim_model
  PRIVATE mcsim_scenario_io mcsim_hdf5 hdf5::hdf5_hl ZLIB::ZLIB Threads::Threads)
set_source_files_properties(head.cpp
  PROPERTIES COMPILE_DEFINITIONS MCSIM_VERSION="${PROJECT_VERSION}")
