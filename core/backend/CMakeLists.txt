file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.cpp)
add_library(mcsim_backend STATIC
  ${compiler_sources}
  devices.cpp
  worker.cpp
  cpu/cpu_worker.cpp
  cpu/history_queue.cpp
  cpu/lane_engines.cpp
  cpu/processor.cpp
  cpu/score_buffer.cpp
  cpu/trace.cpp)
target_link_libraries(mcsim_backend PUBLIC mcsim_model Threads::Threads ${CMAKE_DL_LIBS})

# One history needs no speed, and this file holds a track for every problem.
set_source_files_properties(cpu/trace.cpp
  PROPERTIES COMPILE_OPTIONS "-O0;-DMCSIM_MAY_CALL" SKIP_PRECOMPILE_HEADERS ON)

# NVRTC compiles from copies of the kernels' headers that the program carries.
file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/core/kernel/*.hpp ${PROJECT_SOURCE_DIR}/rng/include/*.hpp)
foreach(name IN ITEMS compiler/standard_library gpu/caching_sink gpu/device gpu/engine_stream
    gpu/kernel gpu/kernel_arguments gpu/warp_pool)
  list(APPEND kernel_headers core/backend/${name}.hpp)
endforeach()
list(JOIN kernel_headers "," header_list)
list(TRANSFORM kernel_headers PREPEND ${PROJECT_SOURCE_DIR}/)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
add_custom_command(OUTPUT ${embedded} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DHEADERS=${header_list} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/compiler/embed_headers.cmake
  DEPENDS ${kernel_headers} compiler/embed_headers.cmake)
target_sources(mcsim_backend PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
set(toolkit_nvrtc "")
if(MCSIM_HAS_NVCC)
  # The library in the toolkit's folder of stubs loads, but compiles nothing.
  set(toolkit_folders ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
  list(FILTER toolkit_folders EXCLUDE REGEX "/stubs$")
  find_library(MCSIM_NVRTC_LIBRARY NAMES libnvrtc.so HINTS ${toolkit_folders})
  if(MCSIM_NVRTC_LIBRARY)
    set(toolkit_nvrtc ${MCSIM_NVRTC_LIBRARY})
  endif()
endif()
target_compile_definitions(mcsim_backend PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:MCSIM_TOOLKIT_NVRTC=\"${toolkit_nvrtc}\">")

# Each particle in each geometry gets sources of its own, to build in parallel. Features add none.
foreach(physics IN ITEMS Optical Xray Neutron ContinuousNeutron)
  set(geometries Layers Voxels Solids Tetrahedra)
  if(physics STREQUAL Optical)
    list(APPEND geometries SmoothVoxels) # Only light is refracted.
  elseif(physics MATCHES Neutron)
    list(APPEND geometries Cells)
  endif()
  foreach(geometry IN LISTS geometries)
    string(APPEND instances "MCSIM_BUILD_KERNEL(${physics}, ${geometry});\n")
    foreach(kernel IN ITEMS cpu/kernel.cpp gpu/kernels.cu)
      cmake_path(GET kernel EXTENSION extension)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/${physics}_${geometry}${extension})
      file(CONFIGURE OUTPUT ${source} CONTENT
        "#define MCSIM_PROBLEM ${physics}, ${geometry}\n#include \"core/backend/${kernel}\" // NOLINT\n")
      list(APPEND kernels${extension} ${source})
    endforeach()
  endforeach()
  if(physics STREQUAL Optical)
    set(optical_instances "${instances}")
  endif()
endforeach()
set_source_files_properties(${kernels.cpp} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set(optical_kernels ${kernels.cpp})
list(FILTER optical_kernels INCLUDE REGEX "/Optical_[^/]*$")

# mcsim_cpu_kernel(SET SOURCES flag...) builds CPU kernels for one instruction set.
function(mcsim_cpu_kernel set sources)
  add_library(mcsim_kernel_${set} OBJECT ${${sources}})
  target_link_libraries(mcsim_kernel_${set} PRIVATE mcsim_options mcsim::rng)
  target_compile_definitions(mcsim_kernel_${set} PRIVATE MCSIM_INSTRUCTION_SET=${set})
  # Unoptimised lanes are too slow to test, even in a debug build.
  target_compile_options(mcsim_kernel_${set} PRIVATE -O2 ${ARGN})
  # These passes of g++ are slow on functions as long as a kernel, and do not make it faster.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(mcsim_kernel_${set} PRIVATE -fno-gcse -fno-rerun-cse-after-loop
      -fno-schedule-insns2 -fno-tree-vectorize --param=sccvn-max-alias-queries-per-access=200)
  endif()
  mcsim_precompile(mcsim_kernel_${set} ${CMAKE_CURRENT_SOURCE_DIR}/cpu/kernel.hpp
    ${CMAKE_CURRENT_SOURCE_DIR}/cpu/lane_stream.hpp
    ${PROJECT_SOURCE_DIR}/core/kernel/transport/history_loop.hpp)
  target_sources(mcsim_backend PRIVATE $<TARGET_OBJECTS:mcsim_kernel_${set}>)
endfunction()

# mcsim_slow_kernels(SET INSTANCES flag...) builds kernels that only x86 processors without FMA run.
# Calls to fmaf set their speed, so they are not inlined, and share their functions in one source.
function(mcsim_slow_kernels set instances)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${set}_kernels.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT
    "#include \"core/backend/cpu/kernel.cpp\" // NOLINT\n${instances}")
  mcsim_cpu_kernel(${set} source -O1 -DMCSIM_MAY_CALL ${ARGN})
  set_target_properties(mcsim_kernel_${set} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  mcsim_cpu_kernel(scalar optical_kernels)
  mcsim_cpu_kernel(portable kernels.cpp -DMCSIM_VECTOR_LANES=4)
  target_compile_definitions(mcsim_backend PRIVATE $<$<COMPILE_LANGUAGE:CXX>:MCSIM_HAS_PORTABLE>)
else()
  set(avx2_kernels ${kernels.cpp})
  if(MCSIM_OLDER_CPUS)
    mcsim_slow_kernels(scalar "${optical_instances}")
    mcsim_slow_kernels(portable "${instances}" -DMCSIM_VECTOR_LANES=4)
    target_compile_definitions(mcsim_backend PRIVATE $<$<COMPILE_LANGUAGE:CXX>:MCSIM_HAS_PORTABLE>)
  elseif(MCSIM_AVX512)
    list(REMOVE_ITEM avx2_kernels ${optical_kernels})
  endif()
  mcsim_cpu_kernel(avx2 avx2_kernels -DMCSIM_VECTOR_LANES=8 -mavx2 -mfma)
  # clang 14 takes a struct of two vectors for one vector of AVX-512, and warns of how it is passed.
  target_compile_options(mcsim_kernel_avx2 PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-psabi>)
  if(MCSIM_AVX512)
    mcsim_cpu_kernel(avx512 optical_kernels -DMCSIM_VECTOR_LANES=16 -mavx512f -mavx512dq -mfma)
    target_compile_definitions(mcsim_backend PRIVATE $<$<COMPILE_LANGUAGE:CXX>:MCSIM_HAS_AVX512>)
  endif()
endif()

if(MCSIM_GPU)
  target_sources(mcsim_backend PRIVATE
    gpu/device_bank.cpp gpu/device_moments.cpp gpu/device_pages.cpp gpu/gpu_worker.cpp gpu/grid.cpp
    gpu/survey.cpp gpu/transport_kernel.cpp)
  target_link_libraries(mcsim_backend PRIVATE mcsim_gpu_headers)
  mcsim_gpu_sources(mcsim_backend gpu/comb.cu gpu/fold.cu gpu/stream_starts.cu ${kernels.cu})
else()
  target_sources(mcsim_backend PRIVATE gpu/no_gpu.cpp)
endif()
