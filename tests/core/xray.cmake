mcsim_test(xray_tests
  SOURCES physics/xray_test.cpp transport/xray_answers_test.cpp
  LIBRARIES mcsim_test_support)
