add_library(mcsim_backend STATIC
  devices.cpp
  worker.cpp
  cpu/cpu_worker.cpp
  cpu/history_queue.cpp
  cpu/lane_engines.cpp
  cpu/processor.cpp
  cpu/score_buffer.cpp
  cpu/trace.cpp)
target_link_libraries(mcsim_backend PUBLIC mcsim_model Threads::Threads)

# One history needs no speed, and this file holds a track for every problem.
set_source_files_properties(cpu/trace.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Each Problem gets sources of its own, to build in parallel. See has_all_kernels.
foreach(physics IN ITEMS Optical SplitOptical Xray Neutron)
  foreach(geometry IN ITEMS Layers Voxels Solids)
    foreach(kernel IN ITEMS cpu/kernel.cpp gpu/kernels.cu)
      cmake_path(GET kernel EXTENSION extension)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/${physics}_${geometry}${extension})
      file(CONFIGURE OUTPUT ${source} CONTENT
        "#define MCSIM_PROBLEM ${physics}, ${geometry}\n#include \"core/backend/${kernel}\" // NOLINT\n")
      list(APPEND kernels${extension} ${source})
    endforeach()
  endforeach()
endforeach()
set_source_files_properties(${kernels.cpp} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(SUBLIST kernels.cpp 0 3 optical_kernels)

# mcsim_cpu_kernel(SET SOURCES flag...) builds CPU kernels for one instruction set.
function(mcsim_cpu_kernel set sources)
  add_library(mcsim_kernel_${set} OBJECT ${${sources}})
  target_link_libraries(mcsim_kernel_${set} PRIVATE mcsim_model)
  target_compile_definitions(mcsim_kernel_${set} PRIVATE MCSIM_INSTRUCTION_SET=${set})
  # Unoptimised lanes are too slow to test, even in a debug build.
  target_compile_options(mcsim_kernel_${set} PRIVATE -O2 ${ARGN})
  target_sources(mcsim_backend PRIVATE $<TARGET_OBJECTS:mcsim_kernel_${set}>)
endfunction()

mcsim_cpu_kernel(scalar optical_kernels)
mcsim_cpu_kernel(portable kernels.cpp -DMCSIM_VECTOR_LANES=4 -DMCSIM_REPLAYS)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Here only processors without FMA run these two, and calls to fmaf set their speed.
  target_compile_options(mcsim_kernel_scalar PRIVATE -O1)
  target_compile_options(mcsim_kernel_portable PRIVATE -O1)
  mcsim_cpu_kernel(avx2 kernels.cpp -DMCSIM_VECTOR_LANES=8 -DMCSIM_REPLAYS -mavx2 -mfma)
  mcsim_cpu_kernel(avx512 optical_kernels -DMCSIM_VECTOR_LANES=16 -mavx512f -mavx512dq -mfma)
endif()

if(MCSIM_GPU)
  target_sources(mcsim_backend PRIVATE gpu/gpu_worker.cpp gpu/grid.cpp gpu/survey.cpp)
  target_link_libraries(mcsim_backend PRIVATE mcsim_gpu_headers)
  mcsim_gpu_sources(mcsim_backend gpu/fold.cu gpu/stream_starts.cu ${kernels.cu})
else()
  target_sources(mcsim_backend PRIVATE gpu/no_gpu.cpp)
endif()
