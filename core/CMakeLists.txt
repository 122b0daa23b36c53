# All that describes a run, its tables and its results. X-ray data joins it in cmake/Xray.cmake.
file(GLOB model_sources CONFIGURE_DEPENDS scenario/*.cpp data/*.cpp setup/*.cpp results/*.cpp)
add_library(mcsim_model STATIC ${model_sources})
target_link_libraries(mcsim_model PUBLIC mcsim_options mcsim::rng)

add_subdirectory(backend)

file(GLOB run_sources CONFIGURE_DEPENDS run/*.cpp)
add_library(mcsim_run STATIC ${run_sources})
target_link_libraries(mcsim_run PUBLIC mcsim_backend)
if(TARGET MPI::MPI_C)
  target_link_libraries(mcsim_run PRIVATE MPI::MPI_C)
  set_source_files_properties(run/cluster.cpp
    PROPERTIES COMPILE_DEFINITIONS "MCSIM_HAS_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
endif()

add_subdirectory(io)
include(${PROJECT_SOURCE_DIR}/cmake/Xray.cmake)
