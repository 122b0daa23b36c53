
add_subdirectory(yaml)
add_subdirectory(hdf5)
add_subdirectory(import)
