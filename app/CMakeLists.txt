# A program's own sources would wait for every library, and leave all cores but one idle at the end.
add_library(mcsim_app OBJECT
  announcement.cpp
  case_warnings.cpp
  command_line.cpp
  convert.cpp
  devices.cpp
  example.cpp
  inspect.cpp
  key_page.cpp
  light_warnings.cpp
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
target_link_libraries(mcsim_app PUBLIC
  mcsim_options mcsim::rng CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(mcsim_app PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 and JSON would double the time to build.
target_compile_options(mcsim_app PRIVATE -O0)
set_target_properties(mcsim_app PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# Only passing over voxels and printing random words are hot.
add_library(mcsim_app_loops OBJECT geometry_facts.cpp rng.cpp)
target_link_libraries(mcsim_app_loops PUBLIC mcsim_options mcsim::rng spdlog::spdlog)
mcsim_use_flavour(mcsim_optimised mcsim_app_loops)
if(TARGET mcsim::rng_gpu)
  target_link_libraries(mcsim_app_loops PUBLIC mcsim::rng_gpu)
  target_compile_definitions(mcsim_app_loops PRIVATE MCSIM_HAS_RNG_GPU)
endif()

add_executable(mcsim)
target_link_libraries(mcsim PRIVATE
  mcsim_app_loops mcsim_app mcsim_input_io mcsim_result_io mcsim_run)
set_target_properties(mcsim PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mcsim COMPONENT program)
