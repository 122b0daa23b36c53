mcsim_test(scenario_io_test
  SOURCES schema_test.cpp syntax_test.cpp writer_test.cpp
  LIBRARIES mcsim_scenario_io)
