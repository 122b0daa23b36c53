mcsim_test(import_test
  SOURCES mcml_test.cpp mcx_forms_test.cpp mcx_polarised_test.cpp mcx_test.cpp samples_test.cpp
  LIBRARIES mcsim_input_io mcsim_mcx_volume mcsim_mesh_io mcsim_test_files)
