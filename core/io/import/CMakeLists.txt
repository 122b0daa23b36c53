add_subdirectory(mcx)
add_subdirectory(mgxs)

add_library(mcsim_input_io STATIC
  ../input_file.cpp
  mcml/mcml_input.cpp
  mcml/records.cpp
  mcx/angles.cpp
  mcx/array_files.cpp
  mcx/beam.cpp
  mcx/domain.cpp
  mcx/mcx_input.cpp
  mcx/outputs.cpp
  mcx/polarised.cpp
  mcx/session.cpp
  mcx/source.cpp
  mcx/source_rays.cpp
  mmc/mmc_input.cpp
  mmc/mmc_text.cpp
  openmc/distributions.cpp
  openmc/geometry.cpp
  openmc/lattices.cpp
  openmc/materials.cpp
  openmc/openmc_input.cpp
  openmc/settings.cpp
  openmc/sources.cpp
  openmc/tallies.cpp
  openmc/values.cpp
  translation.cpp)
target_link_libraries(mcsim_input_io
  PUBLIC mcsim_scenario_io
  PRIVATE mcsim_hdf5 mcsim_io_common mcsim_mcx_volume mcsim_mesh_io mcsim_mgxs mcsim_nuclear_io)
