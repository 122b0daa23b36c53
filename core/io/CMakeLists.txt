add_subdirectory(common)
add_subdirectory(arrays)
add_subdirectory(meshes)
add_subdirectory(probes)
add_subdirectory(yaml)
add_subdirectory(hdf5)
add_subdirectory(import)

# The time of these goes into the libraries that they call, so they are built for a short build.
foreach(target IN ITEMS mcsim_scenario_io mcsim_input_io mcsim_mgxs mcsim_probe_io mcsim_result_io)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 32)
endforeach()
