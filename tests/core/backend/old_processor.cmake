# Runs SCENARIO here and on an emulated Nehalem, and compares the summaries to the last digit.
foreach(where IN ITEMS native emulated)
  set(command ${MCSIM})
  if(where STREQUAL emulated)
    list(PREPEND command ${QEMU} -cpu Nehalem)
  endif()
  execute_process(COMMAND ${command} run ${SCENARIO} -n 500 --backend cpu --force -o ${where}.h5
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${MCSIM} show --json ${where}.h5
                  OUTPUT_VARIABLE json COMMAND_ERROR_IS_FATAL ANY)
  string(JSON ${where}_summary GET "${json}" summary)
endforeach()

string(JSON device GET "${json}" device)
if(NOT device MATCHES portable OR NOT native_summary STREQUAL emulated_summary)
  message(FATAL_ERROR "On ${device}:\n${emulated_summary}\nHere:\n${native_summary}")
endif()
