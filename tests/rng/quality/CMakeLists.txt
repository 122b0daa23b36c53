mcsim_test(rng_quality_tests SOURCES correlation_test.cpp LIBRARIES mcsim::rng)
