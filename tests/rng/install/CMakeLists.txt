# A library built with sanitizers links only into a program that has them too.
add_test(NAME Install.ExampleBuildsAgainstAMovedCopy
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
          -DEXAMPLE=${PROJECT_SOURCE_DIR}/rng/example -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch
          -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
          "-DFLAGS=$<JOIN:$<TARGET_PROPERTY:mcsim_options,INTERFACE_LINK_OPTIONS>, >"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/build_example.cmake)
