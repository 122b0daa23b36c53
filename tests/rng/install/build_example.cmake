# Installs the package, moves it, and builds and runs the example against the moved copy.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
run(${CMAKE_COMMAND} --install ${BUILD} --component rng --prefix ${SCRATCH}/first)
set(prefix "${SCRATCH}/moved here")
file(RENAME ${SCRATCH}/first ${prefix})

run(${CMAKE_COMMAND} -S ${EXAMPLE} -B ${SCRATCH}/build -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
execute_process(COMMAND ${SCRATCH}/build/example OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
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
