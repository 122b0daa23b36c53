set(scripts rng)
if(TARGET mcsim_core)
  list(APPEND scripts whole)
endif()
foreach(script IN LISTS scripts)
  # A library built with sanitizers links only into a program that has them too.
  add_test(NAME Install.WorksWhenMoved/${script}
    COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
            -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${script}
            -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
            "-DFLAGS=$<JOIN:$<TARGET_PROPERTY:mcsim_options,INTERFACE_LINK_OPTIONS>, >"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
endforeach()

add_test(NAME Install.NamesEveryMissingPackage
  COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/missing
          -DMCSIM_MPI=OFF -DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON)
set_tests_properties(Install.NamesEveryMissingPackage PROPERTIES
  PASS_REGULAR_EXPRESSION "apt-get install libcli11-dev libhdf5-dev\n")

# Members that were added since the release are rightly missing from its braces.
add_executable(released_interface released_interface.cpp)
target_link_libraries(released_interface PRIVATE mcsim_run mcsim_result_io mcsim_scenario_io)
target_compile_options(released_interface PRIVATE -O0)
set_source_files_properties(released_interface.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)
add_test(NAME Install.ReleasedInterfaceStillWorks COMMAND released_interface)
