
add_subdirectory(volume)
add_subdirectory(mgxs)
add_subdirectory(scenario)
add_subdirectory(result)
add_subdirectory(import)
add_subdirectory(mcx)
add_subdirectory(mcml)
