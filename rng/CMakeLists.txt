option(MCSIM_RNG_VENDORS "Use cuRAND's and rocRAND's headers where they are found" ON)

# Headers that the build writes. They are installed with those of include/.
set(MCSIM_RNG_GENERATED ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${MCSIM_RNG_GENERATED})

add_library(mcsim_rng STATIC src/catalogue.cpp)
add_library(mcsim::rng ALIAS mcsim_rng)
target_include_directories(mcsim_rng PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${MCSIM_RNG_GENERATED}>)
target_link_libraries(mcsim_rng PRIVATE $<BUILD_INTERFACE:mcsim_options>)
if(MCSIM_RNG_VENDORS)
  include(Vendors.cmake)
endif()

if(MCSIM_GPU)
  add_library(mcsim_rng_gpu STATIC)
  add_library(mcsim::rng_gpu ALIAS mcsim_rng_gpu)
  if(NOT MCSIM_HAS_NVCC)
    # hipcc's objects do not tell CMake their language.
    set_target_properties(mcsim_rng_gpu PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  target_link_libraries(mcsim_rng_gpu PUBLIC mcsim_rng PRIVATE $<BUILD_INTERFACE:mcsim_options>)
  mcsim_gpu_sources(mcsim_rng_gpu src/gpu_words.cu)
endif()

include(Install.cmake)

add_subdirectory(benchmark)
