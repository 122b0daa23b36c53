set(MCSIM_PYTHON "" CACHE FILEPATH "A Python with the test requirements of pyproject.toml")

# Containers often turn Python's cache off, and every process would then compile pandas again. Each
# test has one core, from which the idle threads of BLAS would only take time.
set(environment MCSIM_PROGRAM=$<TARGET_FILE:mcsim> PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1)

# test_schema.py finds this by its place in the build folder.
add_executable(read_scenarios read_scenarios.cpp)
target_link_libraries(read_scenarios PRIVATE mcsim_scenario_io)
target_compile_options(read_scenarios PRIVATE -O0)

function(add_python_test name)
  add_test(NAME Python.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${MCSIM_PYTHON} -m pytest --quiet -p no:cacheprovider ${ARGN})
  set_tests_properties(Python.${name} PROPERTIES COST 20 ENVIRONMENT "${environment}")
  if(NOT MCSIM_PYTHON)
    set_tests_properties(Python.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

file(GLOB package_tests CONFIGURE_DEPENDS test_*.py)
foreach(name test_benchmark test_manual test_schema test_validate test_wheel)
  add_python_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  list(REMOVE_ITEM package_tests ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
endforeach()

# The package's tests share two processes, since each file would spend as long on imports as on
# testing. One has those that mostly draw.
set(drawing "/test_(anatomy|light_imaging|main|overlays|pictures|points|report|steering)[^/]*$")
set(picture_tests ${package_tests})
list(FILTER picture_tests INCLUDE REGEX "${drawing}")
list(REMOVE_ITEM package_tests ${picture_tests})
add_python_test(pictures ${picture_tests})
add_python_test(package ${package_tests})
# The longest starts first, so that it is not left to run alone at the end.
set_tests_properties(Python.package PROPERTIES COST 40)

# The wheel is built in this build folder.
set_tests_properties(Python.test_wheel PROPERTIES RUN_SERIAL ON COST 0)
set_property(TEST Python.test_wheel APPEND PROPERTY ENVIRONMENT
  SKBUILD_BUILD_DIR=${PROJECT_BINARY_DIR} SKBUILD_CMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
