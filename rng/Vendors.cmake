# Finds cuRAND's and rocRAND's headers, and tells mcsim_rng and its users what they offer.
include(CheckCXXSourceCompiles)

# Rewrites a vendor's MTGP32 parameter sets as constants, which a kernel can read.
function(mcsim_rng_read_mtgp vendor header count)
  if(NOT EXISTS ${header})
    return()
  endif()
  file(READ ${header} text)
  string(REGEX REPLACE "UINT32_C|[() \t\r\n]" "" text "${text}")
  string(REGEX MATCHALL "11213,[0-9]+,[0-9]+,[0-9]+,{[^}]*},{[^}]*}" sets "${text}")
  list(LENGTH sets found)
  if(NOT found EQUAL count)
    message(WARNING "${header} has ${found} parameter sets, not ${count}: leaving out its MTGP32")
    return()
  endif()
  list(TRANSFORM sets REPLACE "^11213,(.*)$" "{\\1},\n")
  list(JOIN sets "" rows)
  string(TOLOWER ${vendor} stem)
  file(CONFIGURE OUTPUT ${MCSIM_RNG_GENERATED}/mcsim/rng/${stem}_mtgp.inc
    CONTENT "// Made from ${header}, whose licence applies.\n${rows}")
  target_compile_definitions(mcsim_rng PUBLIC MCSIM_RNG_${vendor}_MTGP)
endfunction()

# The headers are meant for a GPU's compiler. If ours cannot take them, the CPU runs portable code.
function(mcsim_rng_use_vendor vendor)
  target_include_directories(mcsim_rng SYSTEM PUBLIC ${ARGN})
  target_compile_definitions(mcsim_rng PUBLIC MCSIM_RNG_${vendor})

  get_target_property(CMAKE_REQUIRED_DEFINITIONS mcsim_rng COMPILE_DEFINITIONS)
  list(APPEND CMAKE_REQUIRED_DEFINITIONS MCSIM_RNG_${vendor}_ON_HOST)
  list(TRANSFORM CMAKE_REQUIRED_DEFINITIONS PREPEND -D)
  get_target_property(CMAKE_REQUIRED_INCLUDES mcsim_rng INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  list(APPEND CMAKE_REQUIRED_INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include)
  string(TOLOWER ${vendor} stem)
  check_cxx_source_compiles("#include <mcsim/rng/vendor/${stem}_api.hpp>\nint main() {}"
    MCSIM_${vendor}_COMPILES_ON_HOST)
  if(MCSIM_${vendor}_COMPILES_ON_HOST)
    target_compile_definitions(mcsim_rng PUBLIC MCSIM_RNG_${vendor}_ON_HOST)
  endif()
endfunction()

find_path(MCSIM_CURAND_HEADERS curand_kernel.h
  HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ENV CUDA_HOME ENV CUDA_PATH
  PATHS /usr/local/cuda PATH_SUFFIXES include)
if(MCSIM_CURAND_HEADERS)
  set(folders ${MCSIM_CURAND_HEADERS})
  # CUDA 13 moved <nv/target>, which cuRAND includes, to a folder that only nvcc searches.
  if(NOT EXISTS ${MCSIM_CURAND_HEADERS}/nv/target AND EXISTS ${MCSIM_CURAND_HEADERS}/cccl)
    list(APPEND folders ${MCSIM_CURAND_HEADERS}/cccl)
  endif()
  mcsim_rng_use_vendor(CURAND ${folders})
  mcsim_rng_read_mtgp(CURAND ${MCSIM_CURAND_HEADERS}/curand_mtgp32dc_p_11213.h 200)
endif()

if(MCSIM_ROCRAND_HEADERS)
  mcsim_rng_use_vendor(ROCRAND ${MCSIM_ROCRAND_HEADERS})
  mcsim_rng_read_mtgp(ROCRAND ${MCSIM_ROCRAND_HEADERS}/rocrand/rocrand_mtgp32_11213.h 512)
endif()
