add_executable(mcsim
  check.cpp
  command_line.cpp
  devices.cpp
  log.cpp
  main.cpp
  progress.cpp
  run.cpp
  show.cpp
  signals.cpp
  text.cpp)
target_link_libraries(mcsim PRIVATE
  mcsim_result_io mcsim_run mcsim_scenario_io CLI11::CLI11 nlohmann_json::nlohmann_json
  spdlog::spdlog)
target_compile_definitions(mcsim PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 and JSON would double the time to build it.
target_compile_options(mcsim PRIVATE -O0)
set_target_properties(mcsim PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mcsim)
