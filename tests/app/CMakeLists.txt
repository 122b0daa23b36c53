mcsim_test(app_test
  SOURCES
    batch_test.cpp commands_test.cpp import_test.cpp known_answers_test.cpp limits_test.cpp
    output_test.cpp program.cpp rng_test.cpp run_test.cpp ../rng/support.cpp
    warnings_test.cpp
  LIBRARIES mcsim::rng mcsim_hdf5 mcsim_result_io mcsim_run mcsim_scenario_io
    mcsim_test_files nlohmann_json::nlohmann_json util)
target_compile_definitions(app_test PRIVATE MCSIM_PROGRAM="$<TARGET_FILE:mcsim>"
  MCSIM_SANITIZED=$<BOOL:${MCSIM_SANITIZE}>)
add_dependencies(app_test mcsim)
