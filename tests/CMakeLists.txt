find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, so their own code is built quickly instead. Programs take
# the -fPIC of libraries, to share their precompiled headers.
mcsim_add_flavour(mcsim_test_flavour OPTIONS -O0 -fPIC
  HEADERS <fstream> <random> <gmock/gmock.h> LIBRARIES GTest::gtest)

# Each test program holds most of the libraries, and mold links it several times sooner.
find_program(MCSIM_MOLD mold)
if(MCSIM_MOLD AND NOT CMAKE_CROSSCOMPILING)
  add_link_options(-fuse-ld=mold)
endif()

# mcsim_test(NAME SOURCES file... LIBRARIES target...) builds one GoogleTest program.
function(mcsim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE mcsim_options mcsim::rng GTest::gmock_main ${test_LIBRARIES})
  target_compile_definitions(${name} PRIVATE MCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  mcsim_use_flavour(mcsim_test_flavour ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT
      "LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/lsan.supp")
endfunction()

add_library(mcsim_test_support STATIC
  support/agreement.cpp support/meshes.cpp support/pinned.cpp support/reference.cpp support/runs.cpp)
target_link_libraries(mcsim_test_support PUBLIC mcsim_run mcsim_scenario_io GTest::gtest PRIVATE ZLIB::ZLIB)
target_compile_definitions(mcsim_test_support PRIVATE MCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
mcsim_use_flavour(mcsim_test_flavour mcsim_test_support)

add_subdirectory(rng)
add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(includes)
add_subdirectory(install)
add_subdirectory(python)
