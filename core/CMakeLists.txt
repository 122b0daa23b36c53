add_library(mcsim_model STATIC
  model/fine_features.cpp
  model/corrections.cpp
  model/footprint.cpp
  model/frame.cpp
  model/geometry.cpp
  model/job_limits.cpp
  model/hidden_solids.cpp
  model/mass_table.cpp
  model/masses.cpp
  model/memory.cpp
  model/outputs.cpp
  model/phase.cpp
  model/scales.cpp
  model/scenario.cpp
  model/shapes.cpp
  model/solid_cells.cpp
  model/solid_volumes.cpp
  model/study.cpp
  model/sums.cpp
  model/surface.cpp
  model/views/alias_table.cpp
  model/views/beam.cpp
  model/views/branching.cpp
  model/views/detectors.cpp
  model/views/layers.cpp
  model/views/neutron.cpp
  model/views/optical.cpp
  model/views/problem.cpp
  model/views/solids.cpp
  model/views/source_side.cpp
  model/views/tallies.cpp
  model/views/tracking.cpp
  model/views/uniform_reach.cpp
  model/views/voxels.cpp
  model/voxel_surface.cpp)
target_link_libraries(mcsim_model PUBLIC mcsim_options mcsim::rng)

add_library(mcsim_statistics STATIC run/statistics.cpp)
target_link_libraries(mcsim_statistics PUBLIC mcsim_model)

add_subdirectory(backend)

add_library(mcsim_run STATIC
  run/backlog.cpp
  run/checks.cpp
  run/convergence.cpp
  run/crew.cpp
  run/criticality.cpp
  run/grouping.cpp
  run/job.cpp
  run/launcher.cpp
  run/pilot.cpp
  run/ranks.cpp
  run/scheduler.cpp
  run/simulate.cpp
  run/station.cpp
  run/station_state.cpp)
target_link_libraries(mcsim_run PUBLIC mcsim_backend mcsim_statistics)
if(TARGET MPI::MPI_C)
  target_sources(mcsim_run PRIVATE run/cluster.cpp)
  target_link_libraries(mcsim_run PRIVATE MPI::MPI_C)
  set_source_files_properties(run/cluster.cpp
    PROPERTIES COMPILE_DEFINITIONS "OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
else()
  target_sources(mcsim_run PRIVATE run/no_cluster.cpp)
endif()

add_subdirectory(io)
include(${PROJECT_SOURCE_DIR}/cmake/Xray.cmake)
