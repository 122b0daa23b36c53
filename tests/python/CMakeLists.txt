set(MCSIM_PYTHON "" CACHE FILEPATH "A Python with the test requirements of pyproject.toml")
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${MCSIM_PYTHON} -m pytest --quiet -p no:cacheprovider ${file})
  set_tests_properties(Python.${name} PROPERTIES COST 20
    ENVIRONMENT MCSIM_PROGRAM=$<TARGET_FILE:mcsim>)
  if(NOT MCSIM_PYTHON)
    set_tests_properties(Python.${name} PROPERTIES DISABLED ON)
  endif()
endforeach()

# The wheel is built in this build folder.
set_tests_properties(Python.test_wheel PROPERTIES RUN_SERIAL ON COST 0)
set_property(TEST Python.test_wheel APPEND PROPERTY ENVIRONMENT
  SKBUILD_BUILD_DIR=${PROJECT_BINARY_DIR} SKBUILD_CMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
