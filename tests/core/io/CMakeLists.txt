
add_subdirectory(scenario)
