add_subdirectory(common)
add_subdirectory(arrays)
add_subdirectory(meshes)
add_subdirectory(probes)
add_subdirectory(nuclear)
add_subdirectory(yaml)
add_subdirectory(hdf5)
add_subdirectory(import)

# The time of these goes into the libraries that they call, so they are built for a short build.
set(cold mcsim_scenario_io mcsim_input_io mcsim_mgxs mcsim_nuclear_io mcsim_probe_io mcsim_result_io)
mcsim_use_flavour(mcsim_lightly_optimised ${cold})

# These pass over every number of a large file.
set(hot mcsim_io_common mcsim_mcx_volume mcsim_mesh_io mcsim_volume_io)
mcsim_use_flavour(mcsim_optimised ${hot})

set_target_properties(${cold} ${hot} PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
