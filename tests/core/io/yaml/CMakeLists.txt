mcsim_test(scenario_io_test
  SOURCES any_particle_test.cpp array_files_test.cpp fluorescence_test.cpp medical_images_test.cpp
          mgxs_test.cpp neutron_test.cpp optodes_test.cpp polarised_test.cpp schema_test.cpp
          study_test.cpp syntax_test.cpp table_files_test.cpp three_d_test.cpp writer_test.cpp
          xray_test.cpp
          ../../scenario/mie_test.cpp ../../scenario/surface_test.cpp ../../setup/hidden_solids_test.cpp
  LIBRARIES mcsim_scenario_io mcsim_test_files hdf5::hdf5)
set_target_properties(scenario_io_test PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
target_sources(scenario_io_test PRIVATE keys_test.cpp)
# The short names that make rows would clash with those of other tests.
set_source_files_properties(keys_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
