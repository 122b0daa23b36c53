# Installs the CMake package mcsim, with the target mcsim::rng. `--component rng` installs it alone.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mcsim)
set_target_properties(mcsim_rng PROPERTIES EXPORT_NAME rng)
target_compile_features(mcsim_rng INTERFACE cxx_std_20)

install(TARGETS mcsim_rng EXPORT mcsim COMPONENT rng
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ ${MCSIM_RNG_GENERATED}/ TYPE INCLUDE COMPONENT rng)
install(FILES opencl/mcsim_rng.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcsim/rng/opencl COMPONENT rng)
install(EXPORT mcsim NAMESPACE mcsim:: FILE mcsim-targets.cmake
  DESTINATION ${package_folder} COMPONENT rng)

# OpenCL kernels are compiled at run time, so a program needs the header's folder as a string.
file(RELATIVE_PATH path_to_headers
  ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/mcsim ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT mcsim-config.cmake @ONLY CONTENT [[
include("${CMAKE_CURRENT_LIST_DIR}/mcsim-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/mcsim-core-targets.cmake" OPTIONAL)
get_filename_component(mcsim_OPENCL_DIR
  "${CMAKE_CURRENT_LIST_DIR}/@path_to_headers@/mcsim/rng/opencl" ABSOLUTE)
]])
write_basic_package_version_file(mcsim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${CMAKE_CURRENT_BINARY_DIR}/mcsim-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/mcsim-config-version.cmake
  DESTINATION ${package_folder} COMPONENT rng)
