mcsim_test(rng_tests SOURCES engines_test.cpp LIBRARIES mcsim::rng)
