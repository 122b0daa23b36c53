# Fails unless the includes of the tree at ROOT run one way.
#
#   cmake -DROOT=. -P tests/includes/check.cmake
cmake_minimum_required(VERSION 3.22)

# Each folder, and those that it may include: these, and whatever they may.
set(layers
  "app                    core/io core/run"
  "core/example           core/io core/run"
  "core/io                core/results"
  "core/run               core/backend core/importance"
  "core/importance        core/setup"
  "core/backend           core/results"
  "core/results           core/setup"
  "core/setup             core/data"
  "core/data              core/scenario"
  "core/scenario          core/kernel/transport"
  "core/kernel/transport  core/kernel/physics core/kernel/geometry core/kernel/source core/kernel/tally"
  "core/kernel/physics    core/kernel/math"
  "core/kernel/source     core/kernel/geometry"
  "core/kernel/geometry   core/kernel/math"
  "core/kernel/tally      core/kernel/math"
  "core/kernel/math       rng"
  "rng")

# The headers of other libraries, and the one folder that may include them.
set(libraries
  "^yaml-cpp/                                     core/io"
  "^(hdf5|H5)                                     core/io"
  "^(curand|rocrand|hiprand|mcsim/rng/vendor/)    rng"
  "^mpi[.]h                                       core/run"
  "^(CLI|spdlog)/                                 app")

function(complain text)
  set_property(GLOBAL APPEND_STRING PROPERTY complaints "  ${text}\n")
endfunction()

# Sets `allowed_FOLDER` for each folder of `layers`.
macro(read_layers)
  list(REVERSE layers)
  foreach(row IN LISTS layers)
    string(REGEX REPLACE " +" ";" row "${row}")
    list(POP_FRONT row folder)
    set(allowed_${folder} ${folder})
    foreach(below IN LISTS row)
      list(APPEND allowed_${folder} ${allowed_${below}})
    endforeach()
  endforeach()
endmacro()

function(folder_of path result)
  string(REGEX MATCH "^(core/kernel/[^/]+|core/[^/]+|[^/]+)" folder "${path}")
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

function(check_library file header)
  folder_of(${file} folder)
  foreach(row IN LISTS libraries)
    string(REGEX REPLACE " +" ";" row "${row}")
    list(POP_FRONT row pattern owner)
    if(header MATCHES "${pattern}" AND NOT folder STREQUAL owner)
      complain("${file} includes ${header}, which is for ${owner} alone")
    endif()
  endforeach()
endfunction()

# Also sets `includes_FILE` to the files of the tree that it includes.
function(check_file file)
  folder_of(${file} folder)
  if(NOT DEFINED allowed_${folder})
    complain("${file} is in a folder that has no layer")
  endif()
  set(included "")
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *[<\"]")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "include *([<\"])([^>\"]+)")
      continue()
    endif()
    set(bracket "${CMAKE_MATCH_1}")
    set(header "${CMAKE_MATCH_2}")
    check_library(${file} ${header})
    string(REGEX REPLACE "^mcsim/rng/" "rng/include/mcsim/rng/" path ${header})
    if(path MATCHES "^(app|core|rng|tests)/" AND NOT path MATCHES "[.][.]")
      list(APPEND included ${path})
      folder_of(${path} target)
      if(NOT target IN_LIST allowed_${folder})
        complain("${file} includes ${header}, but ${folder} may not include ${target}")
      endif()
    elseif(bracket STREQUAL "\"" OR path MATCHES "[.][.]")
      complain("${file} includes ${header}, which is not a path from the root")
    endif()
  endforeach()
  set(includes_${file} ${included} PARENT_SCOPE)
endfunction()

# Depth first. `trail` is the chain of includes that led to `file`.
function(find_cycles file trail)
  get_property(seen GLOBAL PROPERTY seen_${file})
  if(file IN_LIST trail)
    list(FIND trail ${file} start)
    list(SUBLIST trail ${start} -1 cycle)
    list(JOIN cycle " -> " cycle)
    complain("a cycle: ${cycle} -> ${file}")
  elseif(NOT seen)
    set_property(GLOBAL PROPERTY seen_${file} ON)
    foreach(next IN LISTS includes_${file})
      find_cycles(${next} "${trail};${file}")
    endforeach()
  endif()
endfunction()

read_layers()
get_filename_component(ROOT ${ROOT} ABSOLUTE)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/app/* ${ROOT}/core/* ${ROOT}/rng/*)
list(FILTER files INCLUDE REGEX "[.](cpp|hpp|cu|cuh|h)([.]in)?$")
if(NOT files)
  message(FATAL_ERROR "${ROOT} has no sources")
endif()
foreach(file IN LISTS files)
  check_file(${file})
endforeach()
foreach(file IN LISTS files)
  find_cycles(${file} "")
endforeach()

get_property(complaints GLOBAL PROPERTY complaints)
if(complaints)
  message(FATAL_ERROR "Includes must run one way; see docs/methods/architecture.md.\n${complaints}")
endif()
