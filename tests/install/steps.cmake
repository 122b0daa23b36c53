# Runs a command in the scratch folder, which must succeed, and sets `output`.
macro(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH}
    OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
endmacro()

# Installs with the given options, moves the copy to `prefix`, and builds an example against it.
set(prefix "${SCRATCH}/moved here")
function(build_against_moved_copy example)
  file(REMOVE_RECURSE ${SCRATCH})
  file(MAKE_DIRECTORY ${SCRATCH})
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/first ${ARGN})
  file(RENAME ${SCRATCH}/first ${prefix})
  run(${CMAKE_COMMAND} -S ${SOURCE}/${example} -B build -G ${GENERATOR}
      -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
  run(${CMAKE_COMMAND} --build build)
endfunction()
