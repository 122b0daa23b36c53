# -O3 would take much longer to unroll and copy code that runs once. Its vector loops are worth having.
mcsim_add_flavour(mcsim_optimised OPTIONS
  $<$<CONFIG:Release>:-O2> $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

# Most of the time to optimise cold code would go into inlining what copies and destroys strings and
# vectors. -Og would save a sixth of what is left, but a sweep would take a quarter longer to set up.
mcsim_add_flavour(mcsim_lightly_optimised OPTIONS $<$<CONFIG:Release>:-O1>
  $<$<CXX_COMPILER_ID:GNU>:--param=max-inline-insns-single=20>
  $<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions-called-once>)

# The table of keys is filled once, and would take long to optimise.
file(GLOB key_sources CONFIGURE_DEPENDS scenario/keys*.cpp)
add_library(mcsim_keys OBJECT ${key_sources})
target_link_libraries(mcsim_keys PRIVATE mcsim_options mcsim::rng)
target_compile_options(mcsim_keys PRIVATE -O0)

# All that describes a run, its tables and its results. X-ray data joins it in cmake/Xray.cmake.
file(GLOB model_sources CONFIGURE_DEPENDS scenario/*.cpp scenario/spatial/*.cpp data/*.cpp
  setup/*.cpp results/*.cpp)
list(FILTER model_sources EXCLUDE REGEX "/scenario/keys[^/]*$")

# These have no costly loop over voxels, elements or rays.
set(cold_scenario adjoint bands detector instruments key_rows registration scenario source steering
  study tally ten_twenty)
set(cold_setup beam branching cameras cells compounds derived detectors fine_features footprint frame
  instruments job_limits layers masses measures neutron output_axes outputs pages points polarisation
  precision problem quanta responses scales sharing source_forms source_rays source_side tallies
  units xray)
list(JOIN cold_scenario "|" cold_scenario)
list(JOIN cold_setup "|" cold_setup)
set(cold_pattern "/(scenario/(${cold_scenario})|setup/(${cold_setup}))\\.cpp$")
set(cold_sources ${model_sources})
list(FILTER cold_sources INCLUDE REGEX ${cold_pattern})
list(FILTER model_sources EXCLUDE REGEX ${cold_pattern})
add_library(mcsim_cold_model OBJECT ${cold_sources})
target_link_libraries(mcsim_cold_model PRIVATE mcsim_options mcsim::rng)
mcsim_use_flavour(mcsim_lightly_optimised mcsim_cold_model)

add_library(mcsim_model STATIC ${model_sources} $<TARGET_OBJECTS:mcsim_keys>
  $<TARGET_OBJECTS:mcsim_cold_model>)
set_target_properties(mcsim_model mcsim_cold_model PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(mcsim_model PUBLIC mcsim_options mcsim::rng)
file(GLOB tables CONFIGURE_DEPENDS data/*/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
foreach(table IN LISTS tables)
  cmake_path(GET table STEM name)
  file(READ ${table} ${name})
endforeach()
configure_file(data/table_texts.hpp.in generated/core/data/table_texts.hpp @ONLY)
target_include_directories(mcsim_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The search for an importance, whose sweeps the compiler must turn into vector code.
file(GLOB importance_sources CONFIGURE_DEPENDS importance/*.cpp)
add_library(mcsim_importance STATIC ${importance_sources})
target_link_libraries(mcsim_importance PUBLIC mcsim_model Threads::Threads)
target_compile_options(mcsim_importance PRIVATE -O3 -DMCSIM_MAY_CALL)

add_subdirectory(backend)

file(GLOB run_sources CONFIGURE_DEPENDS run/*.cpp)
add_library(mcsim_run STATIC ${run_sources})
target_link_libraries(mcsim_run PUBLIC mcsim_backend mcsim_importance)
if(TARGET MPI::MPI_C)
  target_link_libraries(mcsim_run PRIVATE MPI::MPI_C)
  set_source_files_properties(run/cluster.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "MCSIM_HAS_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
endif()

mcsim_use_flavour(mcsim_optimised mcsim_model mcsim_backend mcsim_run)

add_subdirectory(io)
include(${PROJECT_SOURCE_DIR}/cmake/Xray.cmake)
