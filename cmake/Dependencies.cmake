# The libraries that mcsim needs.

# Notes a package to install unless the variable `found` is true.
function(mcsim_require found what debian_package)
  if(NOT ${found})
    set_property(GLOBAL APPEND PROPERTY missing_software ${what})
    set_property(GLOBAL APPEND PROPERTY missing_packages ${debian_package})
  endif()
endfunction()

# One message names them all, so that one install mends it.
function(mcsim_stop_if_missing)
  get_property(software GLOBAL PROPERTY missing_software)
  get_property(packages GLOBAL PROPERTY missing_packages)
  if(packages)
    list(REMOVE_DUPLICATES packages)
    list(JOIN software ", " software)
    list(JOIN packages " " packages)
    message(FATAL_ERROR "Not found: ${software}. On Debian and Ubuntu:\n"
      "  sudo apt-get install ${packages}\nWithout root, see environment.yml.")
  endif()
endfunction()

macro(mcsim_find_package debian_package name)
  find_package(${name} QUIET ${ARGN})
  mcsim_require(${name}_FOUND ${name} ${debian_package})
endmacro()

# Defines `target` as the static library lib<name>.a, which needs the libraries that follow. Where
# there is no archive, as with conda-forge's libaec, the shared library serves.
function(mcsim_import_archive debian_package target name)
  find_library(MCSIM_ARCHIVE_${name} NAMES lib${name}.a ${name} PATH_SUFFIXES hdf5/serial)
  mcsim_require(MCSIM_ARCHIVE_${name} lib${name}.a ${debian_package})
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${MCSIM_ARCHIVE_${name}})
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

# Defines `target` if `header` and all the libraries that follow are installed; a static build takes
# their archives.
function(mcsim_import_optional debian_package what target header)
  cmake_path(GET header STEM stem)
  find_path(MCSIM_HEADERS_${stem} ${header} PATH_SUFFIXES nifti gdcm-3.0 gdcm-3.2)
  set(libraries)
  foreach(name IN LISTS ARGN)
    if(MCSIM_STATIC)
      set(name lib${name}.a)
    endif()
    find_library(MCSIM_LIBRARY_${name} ${name})
    list(APPEND libraries ${MCSIM_LIBRARY_${name}})
  endforeach()
  if("${MCSIM_HEADERS_${stem}};${libraries}" MATCHES "-NOTFOUND")
    message(STATUS "${debian_package} was not found, so ${what} files will be refused")
    return()
  endif()
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${MCSIM_HEADERS_${stem}})
  target_link_libraries(${target} INTERFACE ${libraries} ZLIB::ZLIB m)
endfunction()

# H5Pset_file_locking came with 1.10.7, and to the 1.12 series with 1.12.1. The header is read,
# because FindHDF5 does not always learn the version and a static build does not use it.
function(mcsim_check_hdf5_version)
  find_file(header H5public.h PATHS ${ARGN} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS ${header} lines REGEX "^#define H5_VERS_(MAJOR|MINOR|RELEASE)[ \t]")
  list(TRANSFORM lines REPLACE "^#define [A-Z5_]+[ \t]+([0-9]+).*" "\\1")
  list(JOIN lines . version)
  if(version VERSION_LESS 1.10.7 OR version VERSION_EQUAL 1.12.0)
    message(FATAL_ERROR "${header} is of HDF5 ${version}, but mcsim needs 1.10.7 or later, other "
      "than 1.12.0. Set HDF5_ROOT to a newer one, or see environment.yml.")
  endif()
endfunction()

find_package(Threads REQUIRED)
mcsim_find_package(zlib1g-dev ZLIB)
mcsim_find_package(libcli11-dev CLI11)
mcsim_find_package(nlohmann-json3-dev nlohmann_json)
mcsim_import_optional(libnifti2-dev NIfTI nifti::nifti2 nifti2_io.h nifti2 znz)
mcsim_import_optional(libassimp-dev "STL, OBJ and OFF" assimp::assimp assimp/Importer.hpp assimp)
set(gdcm_parts gdcmMSFF gdcmDSED gdcmCommon)
if(MCSIM_STATIC) # An archive does not say what it needs.
  list(INSERT gdcm_parts 1 gdcmDICT gdcmIOD)
  list(APPEND gdcm_parts gdcmjpeg8 gdcmjpeg12 gdcmjpeg16 gdcmcharls gdcmexpat gdcmuuid openjp2)
endif()
mcsim_import_optional(libgdcm-dev DICOM gdcm::gdcm gdcmImageReader.h ${gdcm_parts})
mcsim_import_optional(libpng-dev PNG png::png png.h png)
mcsim_import_optional(libpugixml-dev XML pugixml::pugixml pugixml.hpp pugixml)
if(MCSIM_MPI STREQUAL "AUTO")
  find_package(MPI QUIET COMPONENTS C)
  if(NOT MPI_FOUND)
    message(STATUS "libopenmpi-dev was not found, so mcsim will refuse to run under mpirun")
  endif()
elseif(MCSIM_MPI)
  mcsim_find_package(libopenmpi-dev MPI COMPONENTS C)
endif()
if(MCSIM_TESTS)
  mcsim_find_package(libgmock-dev GTest)
endif()

if(NOT MCSIM_STATIC)
  mcsim_find_package(libhdf5-dev HDF5 COMPONENTS C HL)
  mcsim_find_package(libspdlog-dev spdlog)
  mcsim_find_package(libyaml-cpp-dev yaml-cpp)
  mcsim_stop_if_missing()
  mcsim_check_hdf5_version(${HDF5_INCLUDE_DIRS} ${HDF5_INCLUDE_DIR})
  # yaml-cpp 0.7 names its target without a namespace.
  if(NOT TARGET yaml-cpp::yaml-cpp)
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
  endif()
  return()
endif()

# The packages' own CMake files describe only shared libraries, so the same targets are defined
# here for the layout of Debian and Ubuntu. zlib stays shared: its interface never changes.
mcsim_import_archive(libyaml-cpp-dev yaml-cpp::yaml-cpp yaml-cpp)
mcsim_import_archive(libaec-dev libaec::aec aec)
mcsim_import_archive(libaec-dev libaec::sz sz libaec::aec)
mcsim_import_archive(libhdf5-dev hdf5::hdf5 hdf5
  libaec::sz ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS} m)
mcsim_import_archive(libhdf5-dev hdf5::hdf5_hl hdf5_hl hdf5::hdf5)
find_path(MCSIM_HDF5_HEADERS hdf5.h PATH_SUFFIXES hdf5/serial)
mcsim_require(MCSIM_HDF5_HEADERS hdf5.h libhdf5-dev)
target_include_directories(hdf5::hdf5 INTERFACE ${MCSIM_HDF5_HEADERS})
set(HDF5_C_LIBRARIES hdf5::hdf5) # as FindHDF5 would
set(HDF5_C_HL_LIBRARIES hdf5::hdf5_hl)

# Debian has no archive of spdlog or fmt, but both work from their headers alone.
mcsim_find_package(libfmt-dev fmt)
find_path(MCSIM_SPDLOG_HEADERS spdlog/spdlog.h)
mcsim_require(MCSIM_SPDLOG_HEADERS spdlog libspdlog-dev)
mcsim_stop_if_missing()
mcsim_check_hdf5_version(${MCSIM_HDF5_HEADERS})
add_library(spdlog::spdlog INTERFACE IMPORTED)
target_include_directories(spdlog::spdlog INTERFACE ${MCSIM_SPDLOG_HEADERS})
target_link_libraries(spdlog::spdlog INTERFACE fmt::fmt-header-only Threads::Threads)
