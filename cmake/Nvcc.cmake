# Enables the nvcc that Gpu.cmake found, and sets MCSIM_HAS_NVCC.
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${chosen_nvcc})
endif()

# Keeps those of the architectures in the list `name` that this nvcc knows and the kernels allow.
function(mcsim_keep_buildable name)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  set(kept "")
  foreach(architecture IN LISTS known)
    if(architecture IN_LIST ${name} AND architecture GREATER_EQUAL 70)
      list(APPEND kept ${architecture})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES kept)
  set(${name} "${kept}" PARENT_SCOPE)
endfunction()

# Machine code for the cards in this machine or, with none, for the common ones. Code for x0 also
# runs on the later cards of its family, so 80 serves 86 and 89 and the build stays shorter. For
# any other card from Turing on, the driver compiles the PTX.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE nvidia_cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+[.][0-9]" nvidia_cards "${nvidia_cards}")
  string(REPLACE "." "" nvidia_cards "${nvidia_cards}")
  mcsim_keep_buildable(nvidia_cards)
  if(NOT nvidia_cards)
    set(nvidia_cards 70 75 80 90 100 120)
    mcsim_keep_buildable(nvidia_cards)
  endif()
  list(TRANSFORM nvidia_cards APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${nvidia_cards} 75-virtual)
  # One entry for both, so that nvcc compiles the source once for them.
  if(75-real IN_LIST CMAKE_CUDA_ARCHITECTURES)
    list(REMOVE_ITEM CMAKE_CUDA_ARCHITECTURES 75-real 75-virtual)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
endif()
enable_language(CUDA)

set(MCSIM_HAS_NVCC ON)

# CMake before 3.25.2 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
target_compile_options(mcsim_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>")

# A program that is made to be copied should be small. Any other keeps its lines for the profiler.
target_compile_options(mcsim_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:$<IF:$<BOOL:${MCSIM_STATIC}>,-Xfatbin=-compress-all,-lineinfo>>")
