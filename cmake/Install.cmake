# Installs the examples, and core/ as one shared library: mcsim::core of the CMake package mcsim.
# app/ installs the program, and rng/ its own library and the package.
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/mcsim/configs COMPONENT examples)
foreach(tables IN ITEMS radiation tissue)
  install(FILES core/data/${tables}/LICENSES.txt core/data/${tables}/README.md
    DESTINATION ${CMAKE_INSTALL_DATADIR}/mcsim/${tables} COMPONENT examples)
endforeach()
install(DIRECTORY scripts/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/mcsim COMPONENT examples)

# scripts/wheel keeps its CUDA toolkit under the source tree. CMake refuses to export such a folder
# of headers with mcsim::rng, unless the folder is written as a generator expression.
foreach(property IN ITEMS INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  get_property(folders TARGET mcsim_rng PROPERTY ${property})
  list(TRANSFORM folders REPLACE "^/.*" "$<1:\\0>")
  set_property(TARGET mcsim_rng PROPERTY ${property} ${folders})
endforeach()

# Debian's archives are not built to go into a shared library.
if(MCSIM_STATIC)
  return()
endif()

# It is shared so that its users need not find HDF5, yaml-cpp, MPI or a GPU's runtime themselves.
set(parts mcsim_model mcsim_importance mcsim_backend mcsim_run
  mcsim_scenario_io mcsim_input_io mcsim_result_io)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(mcsim_core SHARED ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_options(mcsim_core PRIVATE LINKER:--whole-archive ${archives} LINKER:--no-whole-archive)
target_link_libraries(mcsim_core PUBLIC mcsim::rng PRIVATE ${parts})
set_target_properties(mcsim_core PROPERTIES
  OUTPUT_NAME mcsim
  EXPORT_NAME core
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS mcsim_core EXPORT mcsim_core COMPONENT core
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcsim)
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcsim COMPONENT core
  FILES_MATCHING PATTERN *.hpp)
install(EXPORT mcsim_core NAMESPACE mcsim:: FILE mcsim-core-targets.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/mcsim COMPONENT core)
