# Chooses the build's one GPU back end. Sets MCSIM_GPU to cuda, hip or nothing.
set(MCSIM_GPU "")

# MCSIM_NVCC_RELEASE is set if there is an nvcc of release 12 or later.
find_program(MCSIM_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
set(nvcc_candidates ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} ${MCSIM_NVCC})
list(POP_FRONT nvcc_candidates chosen_nvcc)
execute_process(COMMAND ${chosen_nvcc} --version OUTPUT_VARIABLE nvcc_banner)
if(nvcc_banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
  set(MCSIM_NVCC_RELEASE ${CMAKE_MATCH_1})
endif()

find_program(MCSIM_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)
find_program(MCSIM_ROCMINFO rocminfo HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)
find_path(MCSIM_ROCRAND_HEADERS rocrand/rocrand_xorwow.h
  HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
find_library(MCSIM_HIP_RUNTIME amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib)

set(amd_cards)
if(MCSIM_ROCMINFO)
  execute_process(COMMAND ${MCSIM_ROCMINFO} OUTPUT_VARIABLE amd_cards ERROR_QUIET)
  string(REGEX MATCHALL "Name: +gfx[0-9a-f]+" amd_cards "${amd_cards}")
  list(TRANSFORM amd_cards REPLACE "Name: +" "")
  list(REMOVE_DUPLICATES amd_cards)
endif()
if(NOT MCSIM_HIP_ARCHITECTURES AND amd_cards)
  set(MCSIM_HIP_ARCHITECTURES ${amd_cards})
elseif(NOT MCSIM_HIP_ARCHITECTURES)
  set(MCSIM_HIP_ARCHITECTURES gfx90a)
endif()

# HIP is chosen for a card that is here, or, as on a login node, if nvcc was looked for in vain.
if(MCSIM_HIP STREQUAL "AUTO")
  set(MCSIM_HIP OFF)
  if(MCSIM_CUDA STREQUAL "AUTO" AND MCSIM_HIPCC)
    if(NOT MCSIM_ROCRAND_HEADERS OR NOT MCSIM_HIP_RUNTIME)
      message(STATUS "hipcc needs librocrand-dev and libamdhip64-dev: building without HIP")
    elseif(amd_cards OR NOT MCSIM_NVCC_RELEASE)
      set(MCSIM_HIP ON)
    endif()
  endif()
endif()

if(MCSIM_HIP)
  mcsim_require(MCSIM_ROCRAND_HEADERS rocRAND librocrand-dev)
  set(MCSIM_GPU hip)
endif()

if(MCSIM_HIP AND NOT MCSIM_HIP STREQUAL "NVIDIA")
  mcsim_require(MCSIM_HIPCC hipcc hipcc)
  mcsim_require(MCSIM_HIP_RUNTIME "The HIP runtime" libamdhip64-dev)
elseif(MCSIM_NVCC_RELEASE AND (MCSIM_HIP OR MCSIM_CUDA))
  include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
  if(MCSIM_HIP)
    target_compile_options(mcsim_options INTERFACE
      "$<$<COMPILE_LANGUAGE:CUDA>:-DMCSIM_HIP;-I${CMAKE_CURRENT_LIST_DIR}/hip_on_nvidia>")
  else()
    set(MCSIM_GPU cuda)
  endif()
elseif(MCSIM_HIP OR (MCSIM_CUDA AND NOT MCSIM_CUDA STREQUAL "AUTO"))
  message(FATAL_ERROR "nvcc 12 or later was not found. Put it on PATH, or set CMAKE_CUDA_COMPILER.")
elseif(MCSIM_CUDA)
  message(STATUS "No nvcc 12 or later, and no HIP: building for the CPU alone")
endif()
mcsim_stop_if_missing()

# Lets plain C++ call the GPU's runtime.
add_library(mcsim_gpu_headers INTERFACE)
if(MCSIM_HAS_NVCC)
  target_include_directories(mcsim_gpu_headers SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()
if(MCSIM_HIP AND MCSIM_HAS_NVCC)
  target_include_directories(mcsim_gpu_headers INTERFACE ${CMAKE_CURRENT_LIST_DIR}/hip_on_nvidia)
  target_compile_definitions(mcsim_gpu_headers INTERFACE MCSIM_HIP)
elseif(MCSIM_HIP)
  find_path(MCSIM_HIP_HEADERS hip/hip_runtime.h
    HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
  target_include_directories(mcsim_gpu_headers SYSTEM INTERFACE ${MCSIM_HIP_HEADERS})
  target_compile_definitions(mcsim_gpu_headers INTERFACE MCSIM_HIP __HIP_PLATFORM_AMD__)
endif()

# mcsim_gpu_sources(TARGET file.cu...) adds sources that the GPU's compiler builds. hipcc runs as a
# custom command, because enable_language(HIP) fails on Debian's layout.
function(mcsim_gpu_sources target)
  if(MCSIM_HAS_NVCC)
    target_sources(${target} PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    return()
  endif()
  list(TRANSFORM MCSIM_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE architectures)
  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^(/usr/include)?$>")
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,EXCLUDE,^$>")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}_${stem}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
              ${MCSIM_HIPCC} -x hip -std=c++20 ${MCSIM_HIP_FLAGS} -fPIC -ffp-contract=off ${architectures}
              $<$<BOOL:${MCSIM_WERROR}>:-Werror> "-I$<JOIN:${folders},;-I>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM
      COMMENT "Building HIP object ${source}")
    target_sources(${target} PRIVATE ${object})
  endforeach()
  target_link_libraries(${target} PRIVATE ${MCSIM_HIP_RUNTIME})
endfunction()
