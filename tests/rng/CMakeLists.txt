mcsim_test(rng_tests SOURCES engines_test.cpp LIBRARIES mcsim::rng)

add_subdirectory(install)
add_subdirectory(opencl)
add_subdirectory(quality)
