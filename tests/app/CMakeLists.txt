file(GLOB sources CONFIGURE_DEPENDS *.cpp)
mcsim_test(app_test
  SOURCES ${sources} ../rng/support.cpp
  LIBRARIES mcsim::rng mcsim_hdf5 mcsim_result_io mcsim_run mcsim_scenario_io
    mcsim_test_files nlohmann_json::nlohmann_json util)
target_compile_definitions(app_test PRIVATE MCSIM_PROGRAM="$<TARGET_FILE:mcsim>"
  MCSIM_SANITIZED=$<BOOL:${MCSIM_SANITIZE}>)
add_dependencies(app_test mcsim)
