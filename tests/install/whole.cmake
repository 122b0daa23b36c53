# The installed program and library run an installed example, and agree.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

build_against_moved_copy(core/example)
set(slab ${prefix}/share/mcsim/configs/slab.yaml)
run(${SCRATCH}/build/example ${slab})
if(NOT output MATCHES "^reflected (0\\.09[0-9])")
  message(FATAL_ERROR "The slab reflects 0.097")
endif()
set(digits ${CMAKE_MATCH_1})

run(${prefix}/bin/mcsim run ${slab} -n 1e5)
run(${prefix}/bin/mcsim show slab.h5 --json)
string(JSON reflected GET ${output} summary reflected value)
if(NOT reflected MATCHES "^${digits}")
  message(FATAL_ERROR "The program gave ${reflected}")
endif()
file(REMOVE_RECURSE ${SCRATCH})
