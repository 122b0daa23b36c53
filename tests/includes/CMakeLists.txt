add_test(NAME Includes.RunOneWay
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
add_test(NAME Includes.WrongOnesAreFound
  COMMAND ${CMAKE_COMMAND} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/planted
          -P ${CMAKE_CURRENT_SOURCE_DIR}/planted.cmake)
