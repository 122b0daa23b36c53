find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "No OpenCL headers: leaving out the tests of rng/opencl")
  return()
endif()

mcsim_test(opencl_tests SOURCES device.cpp opencl_test.cpp LIBRARIES mcsim::rng OpenCL::OpenCL)
target_compile_definitions(opencl_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
