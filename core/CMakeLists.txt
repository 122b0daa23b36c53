# -O3 would take much longer to unroll and copy code that runs once. Its vector loops are worth having.
mcsim_add_flavour(mcsim_optimised OPTIONS
  $<$<CONFIG:Release>:-O2> $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

# The table of keys is filled once, and would take long to optimise.
file(GLOB key_sources CONFIGURE_DEPENDS scenario/keys*.cpp)
add_library(mcsim_keys OBJECT ${key_sources})
target_link_libraries(mcsim_keys PRIVATE mcsim_options mcsim::rng)
target_compile_options(mcsim_keys PRIVATE -O0)

# All that describes a run, its tables and its results. X-ray data joins it in cmake/Xray.cmake.
file(GLOB model_sources CONFIGURE_DEPENDS scenario/*.cpp scenario/spatial/*.cpp data/*.cpp
  setup/*.cpp results/*.cpp)
list(FILTER model_sources EXCLUDE REGEX "/scenario/keys[^/]*$")
add_library(mcsim_model STATIC ${model_sources} $<TARGET_OBJECTS:mcsim_keys>)
set_target_properties(mcsim_model PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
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
