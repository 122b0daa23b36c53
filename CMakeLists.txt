cmake_minimum_required(VERSION 3.22)
project(mcsim VERSION 0.1.0 LANGUAGES C CXX) # FindHDF5 needs C

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # for libmcsim.so

set(MCSIM_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
set(MCSIM_HIP AUTO CACHE STRING "Build the HIP back end in its place: AUTO, ON (hipcc), NVIDIA (nvcc) or OFF")
set(MCSIM_HIP_ARCHITECTURES "" CACHE STRING "The AMD GPUs to build for; by default those found, or gfx90a")
set(MCSIM_HIP_FLAGS -O3 CACHE STRING "The options that say how hipcc optimises, as a list")
set(MCSIM_MPI AUTO CACHE STRING "Run under mpirun: AUTO (if MPI is found), ON or OFF")
option(MCSIM_AVX512 "On x86-64, build the kernels of light for AVX-512 too" ON)
option(MCSIM_OLDER_CPUS "On x86-64, build each kernel for the narrower instruction sets too" ON)
option(MCSIM_TESTS "Build the tests" OFF)
option(MCSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MCSIM_FUZZ "Build the fuzzers of the readers, with both sanitizers; needs clang" OFF)
option(MCSIM_STATIC "Link HDF5, yaml-cpp and fmt into the program, to copy it to other machines" OFF)
option(MCSIM_WERROR "Treat compiler warnings as errors" OFF)

# Most of the time to compile or lint a small source goes into the standard headers, so sources are
# built together. -DCMAKE_UNITY_BUILD=OFF is quicker when editing one file.
option(CMAKE_UNITY_BUILD "Compile the sources of a target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
# A static library need not wait for those that it links, so no core stands idle.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Gpu.cmake)

add_subdirectory(rng)
add_subdirectory(core)
add_subdirectory(app)
include(cmake/Install.cmake)

if(MCSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MCSIM_TESTS OR MCSIM_FUZZ)
  add_subdirectory(tests/core/io/files)
  add_subdirectory(tests/fuzz)
endif()
