find_package(GTest REQUIRED)
include(GoogleTest)

# mcsim_test(NAME SOURCES file... LIBRARIES target...) builds one GoogleTest program.
function(mcsim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE mcsim_options GTest::gmock_main ${test_LIBRARIES})
  target_compile_definitions(${name} PRIVATE MCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Tests spend their time in the libraries, so their own code is built quickly instead.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT
      "LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/lsan.supp")
endfunction()

add_library(mcsim_test_support STATIC
  support/agreement.cpp support/meshes.cpp support/pinned.cpp support/reference.cpp support/runs.cpp)
target_link_libraries(mcsim_test_support PUBLIC mcsim_run mcsim_scenario_io GTest::gtest PRIVATE ZLIB::ZLIB)
target_compile_definitions(mcsim_test_support PRIVATE MCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(mcsim_test_support PRIVATE -O0)

add_subdirectory(rng)
add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(includes)
add_subdirectory(install)
add_subdirectory(python)
