# Fails if a kernel built for a wider instruction set defines a function that the linker could also
# give to code that runs on any processor.
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND ${NM} --defined-only --demangle ${object}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  if(NOT symbols MATCHES "run_cpu_kernel")
    message(FATAL_ERROR "${object} is not a kernel")
  endif()
  string(REGEX MATCHALL " W [^\n]*" shared "${symbols}")
  list(FILTER shared EXCLUDE REGEX "run_cpu_kernel|replay_on_cpu|__vector|__clang_call_terminate")
  if(shared)
    message(FATAL_ERROR "${object} shares: ${shared}")
  endif()
endforeach()
