
add_subdirectory(scenario)
add_subdirectory(result)
add_subdirectory(import)
