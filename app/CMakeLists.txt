add_executable(mcsim
  announcement.cpp
  case_warnings.cpp
  command_line.cpp
  convert.cpp
  devices.cpp
  example.cpp
  geometry_facts.cpp
  inspect.cpp
  key_page.cpp
  locate.cpp
  log.cpp
  main.cpp
  materials.cpp
  merge.cpp
  output_paths.cpp
  progress.cpp
  ranks.cpp
  result_text.cpp
  result_warnings.cpp
  resume.cpp
  rng.cpp
  run.cpp
  scene.cpp
  schema.cpp
  setup_warnings.cpp
  show.cpp
  signals.cpp
  snapping.cpp
  tasks.cpp
  steering_warnings.cpp
  text.cpp
  xray_warnings.cpp)
include(Embedded.cmake)
target_link_libraries(mcsim PRIVATE
  mcsim_input_io mcsim_result_io mcsim_run CLI11::CLI11 nlohmann_json::nlohmann_json
  spdlog::spdlog)
target_compile_definitions(mcsim PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
if(TARGET mcsim::rng_gpu)
  target_link_libraries(mcsim PRIVATE mcsim::rng_gpu)
  set_source_files_properties(rng.cpp PROPERTIES COMPILE_DEFINITIONS MCSIM_HAS_RNG_GPU)
endif()
# Only printing words and passing over voxels are hot, and optimising CLI11 and JSON would double
# the time to build.
target_compile_options(mcsim PRIVATE -O0)
set_source_files_properties(geometry_facts.cpp rng.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_target_properties(mcsim PROPERTIES
  UNITY_BUILD_BATCH_SIZE 32
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mcsim COMPONENT program)
