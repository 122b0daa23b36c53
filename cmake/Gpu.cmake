# Chooses the build's one GPU back end. Sets MCSIM_GPU to cuda, hip or nothing.
set(MCSIM_GPU "")

if(MCSIM_HIP)
  find_path(MCSIM_ROCRAND_HEADERS rocrand/rocrand_xorwow.h PATHS /opt/rocm/include)
  mcsim_require(MCSIM_ROCRAND_HEADERS rocRAND librocrand-dev)
  set(MCSIM_GPU hip)
endif()

if(MCSIM_HIP AND NOT MCSIM_HIP STREQUAL "NVIDIA")
  find_program(MCSIM_HIPCC hipcc PATHS /opt/rocm/bin)
  mcsim_require(MCSIM_HIPCC hipcc hipcc)
  find_library(MCSIM_HIP_RUNTIME amdhip64 PATHS /opt/rocm/lib)
  mcsim_require(MCSIM_HIP_RUNTIME "The HIP runtime" libamdhip64-dev)
elseif(MCSIM_HIP OR MCSIM_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
  if(MCSIM_HAS_NVCC AND MCSIM_HIP)
    target_compile_options(mcsim_options INTERFACE
      "$<$<COMPILE_LANGUAGE:CUDA>:-DMCSIM_HIP;-I${CMAKE_CURRENT_LIST_DIR}/hip_on_nvidia>")
  elseif(MCSIM_HAS_NVCC)
    set(MCSIM_GPU cuda)
  elseif(MCSIM_HIP OR NOT MCSIM_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "nvcc 12 or later was not found. Put it on PATH, or set CMAKE_CUDA_COMPILER.")
  else()
    message(STATUS "No nvcc 12 or later: building without the CUDA back end")
  endif()
endif()

# Lets plain C++ call the GPU's runtime.
add_library(mcsim_gpu_headers INTERFACE)
if(MCSIM_HAS_NVCC)
  target_include_directories(mcsim_gpu_headers SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()
if(MCSIM_HIP AND MCSIM_HAS_NVCC)
  target_include_directories(mcsim_gpu_headers INTERFACE ${CMAKE_CURRENT_LIST_DIR}/hip_on_nvidia)
  target_compile_definitions(mcsim_gpu_headers INTERFACE MCSIM_HIP)
elseif(MCSIM_HIP)
  find_path(MCSIM_HIP_HEADERS hip/hip_runtime.h PATHS /opt/rocm/include)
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
              ${MCSIM_HIPCC} -x hip -std=c++20 -O3 -fPIC -ffp-contract=off ${architectures}
              $<$<BOOL:${MCSIM_WERROR}>:-Werror> "-I$<JOIN:${folders},;-I>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} DEPFILE ${object}.d COMMAND_EXPAND_LISTS VERBATIM
      COMMENT "Building HIP object ${source}")
    target_sources(${target} PRIVATE ${object})
  endforeach()
  target_link_libraries(${target} PRIVATE ${MCSIM_HIP_RUNTIME})
endfunction()
