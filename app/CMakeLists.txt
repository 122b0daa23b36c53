# Only passing over voxels and printing random words are worth optimising.
set(hot_sources commands/rng.cpp warnings/geometry_facts.cpp)

# A program's own sources would wait for every library, and leave all cores but one idle at the end.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${hot_sources})
add_library(mcsim_app OBJECT ${sources})
include(Embedded.cmake)
target_link_libraries(mcsim_app PUBLIC
  mcsim_options mcsim::rng CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(mcsim_app PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 and JSON would double the time to build.
target_compile_options(mcsim_app PRIVATE -O0)
set_target_properties(mcsim_app PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_library(mcsim_app_loops OBJECT ${hot_sources})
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
