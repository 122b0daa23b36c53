# Parsing the standard library and the scenario's types takes seconds, in every file that is compiled.
# So targets that are optimised alike share one precompiled copy of those headers.

# CMake would mark them as the system's headers, about which the compiler gives no warnings.
set(CMAKE_PCH_PROLOGUE "")

# mcsim_precompile(TARGET header...) precompiles headers for the target's C++ sources. clang refuses a
# copy whose flags differ in any way from a source's, so only g++ gets one.
function(mcsim_precompile target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(TRANSFORM ARGN REPLACE "^(.+)>$" "\\1$<ANGLE-R>")
    list(TRANSFORM ARGN REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:\\0>")
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# mcsim_add_flavour(NAME OPTIONS flag... [HEADERS header...] [LIBRARIES target...]) names a way to
# compile host code, and precompiles the common headers and the given ones in that way.
function(mcsim_add_flavour name)
  cmake_parse_arguments(PARSE_ARGV 1 flavour "" "" "OPTIONS;HEADERS;LIBRARIES")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE mcsim_options mcsim::rng ${flavour_LIBRARIES})
  list(TRANSFORM flavour_OPTIONS REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:\\0>")
  target_compile_options(${name} PRIVATE ${flavour_OPTIONS})
  mcsim_precompile(${name} <algorithm> <cmath> <filesystem> <functional> <map> <numeric> <set> <sstream>
    ${PROJECT_SOURCE_DIR}/core/scenario/scenario.hpp ${flavour_HEADERS})
endfunction()

# mcsim_use_flavour(NAME target...) compiles the targets in that way. A source that has optimisation
# flags of its own needs the property SKIP_PRECOMPILE_HEADERS.
function(mcsim_use_flavour name)
  get_target_property(options ${name} COMPILE_OPTIONS)
  get_target_property(headers ${name} PRECOMPILE_HEADERS)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE ${options})
    if(headers)
      target_precompile_headers(${target} REUSE_FROM ${name})
    endif()
  endforeach()
endfunction()
