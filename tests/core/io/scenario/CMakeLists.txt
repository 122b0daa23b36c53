mcsim_test(scenario_io_test
  SOURCES any_particle_test.cpp files_test.cpp mgxs_test.cpp neutron_test.cpp schema_test.cpp
          study_test.cpp syntax_test.cpp three_d_test.cpp writer_test.cpp xray_test.cpp
          ../../model/surface_test.cpp
  LIBRARIES mcsim_scenario_io hdf5::hdf5 ZLIB::ZLIB)
set_source_files_properties(files_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "MCSIM_HAS_NIFTI=$<TARGET_EXISTS:nifti::nifti2>;MCSIM_HAS_PNG=$<TARGET_EXISTS:png::png>")
