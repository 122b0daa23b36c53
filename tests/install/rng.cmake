# The random number library installs alone, and its example runs against it.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

build_against_moved_copy(rng/example --component rng)
run(${SCRATCH}/build/example)
# The word is cuRAND's own, from the known answers.
if(NOT output STREQUAL "pi is about 3.14\ncurand-xorwow gives 3955638199\nmt19937 takes 2500 bytes\n")
  message(FATAL_ERROR "The example printed:\n${output}")
endif()

file(WRITE ${SCRATCH}/opencl/CMakeLists.txt [[
cmake_minimum_required(VERSION 3.22)
project(opencl LANGUAGES NONE)
find_package(mcsim REQUIRED)
find_file(header mcsim_rng.h PATHS ${mcsim_OPENCL_DIR} NO_DEFAULT_PATH REQUIRED)
]])
load_cache(${SCRATCH}/build READ_WITH_PREFIX example_ mcsim_DIR)
run(${CMAKE_COMMAND} -S ${SCRATCH}/opencl -B ${SCRATCH}/opencl/build -G ${GENERATOR}
    -Dmcsim_DIR=${example_mcsim_DIR})
file(REMOVE_RECURSE ${SCRATCH})
