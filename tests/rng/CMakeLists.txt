# It includes rocRAND's MTGP32 headers, which clash with cuRAND's.
set_source_files_properties(rocrand_mtgp32_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mcsim_test(rng_tests
  SOURCES catalogue_test.cpp engines_test.cpp registry_test.cpp rocrand_mtgp32_test.cpp support.cpp
  LIBRARIES mcsim::rng)

if(MCSIM_GPU)
  mcsim_test(rng_gpu_tests SOURCES gpu_test.cpp support.cpp LIBRARIES mcsim::rng_gpu)
  mcsim_gpu_sources(rng_gpu_tests gpu_kernels.cu)
endif()

add_subdirectory(opencl)
add_subdirectory(quality)
