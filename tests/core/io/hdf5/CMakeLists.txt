mcsim_test(result_io_test
  SOURCES
    chunk_grid_test.cpp criticality_test.cpp damage_test.cpp merge_test.cpp old_formats_test.cpp
    output_file_test.cpp parts_test.cpp result_file_test.cpp result_store_test.cpp
    safeguards_test.cpp dose_test.cpp
  LIBRARIES mcsim_result_io mcsim_scenario_io mcsim_hdf5 hdf5::hdf5_hl ZLIB::ZLIB)
