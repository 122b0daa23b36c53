# Adds X-ray data to mcsim_model: xraylib, and NIST's XCOM cross sections as the fisx library ships
# them, which are compiled in. Without either, the build refuses X-ray materials.
set(xray_sources ${PROJECT_SOURCE_DIR}/core/data/xray)
target_sources(mcsim_model PRIVATE
  ${xray_sources}/angular_tables.cpp
  ${xray_sources}/bremsstrahlung_tables.cpp
  ${xray_sources}/compton_transfer.cpp
  ${xray_sources}/cross_sections.cpp
  ${xray_sources}/curves.cpp
  ${xray_sources}/fluorescence_tables.cpp
  ${xray_sources}/spectra.cpp
  ${xray_sources}/symbols.cpp
  ${xray_sources}/tables.cpp
  ${xray_sources}/tube.cpp)

find_path(MCSIM_XRAYLIB_HEADERS xraylib.h PATH_SUFFIXES xraylib DOC "The folder of xraylib.h")
# Debian has no archive of it, so there even a static build needs the shared library.
if(MCSIM_STATIC)
  set(xraylib_archive libxrl.a)
endif()
find_library(MCSIM_XRAYLIB_LIBRARY NAMES ${xraylib_archive} xrl DOC "xraylib 4 or later")
file(GLOB fisx_in_conda "$ENV{CONDA_PREFIX}/lib/python3*/site-packages/fisx/fisx_data")
find_file(MCSIM_XCOM_FILE XCOM_CrossSections.dat HINTS ${fisx_in_conda} PATH_SUFFIXES share/fisx
  DOC "XCOM_CrossSections.dat of the fisx library")

if(NOT MCSIM_XRAYLIB_HEADERS OR NOT MCSIM_XRAYLIB_LIBRARY OR NOT MCSIM_XCOM_FILE)
  message(STATUS "libxrl-dev or python-fisx-common was not found, so X-rays will be refused")
  target_sources(mcsim_model PRIVATE ${xray_sources}/no_xray_data.cpp)
  return()
endif()

file(READ ${MCSIM_XCOM_FILE} xcom_text)
configure_file(${xray_sources}/xcom_text.cpp.in xcom_text.cpp @ONLY)
unset(xcom_text)

# xraylib's macros, such as PI, must not reach other sources.
set(xraylib_users ${xray_sources}/atom.cpp ${xray_sources}/compounds.cpp)
set_source_files_properties(${xraylib_users} ${CMAKE_CURRENT_BINARY_DIR}/xcom_text.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_sources(mcsim_model PRIVATE ${xraylib_users} ${CMAKE_CURRENT_BINARY_DIR}/xcom_text.cpp)
target_include_directories(mcsim_model SYSTEM PRIVATE ${MCSIM_XRAYLIB_HEADERS})
target_link_libraries(mcsim_model PRIVATE ${MCSIM_XRAYLIB_LIBRARY})
