add_library(mcsim_fuzz_targets STATIC
  exercise.cpp hdf5_edits.cpp mcml.cpp mcx.cpp result.cpp samples.cpp scenario.cpp table.cpp
  volume.cpp)
target_link_libraries(mcsim_fuzz_targets
  PUBLIC mcsim_hdf5 mcsim_input_io mcsim_result_io mcsim_test_files)
target_compile_definitions(mcsim_fuzz_targets PRIVATE MCSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(mcsim_fuzz_targets PRIVATE -O0)

# Every build of the tests compiles it, but only libFuzzer can link it.
add_library(mcsim_fuzz_main OBJECT main.cpp)
target_link_libraries(mcsim_fuzz_main PUBLIC mcsim_fuzz_targets)

if(MCSIM_FUZZ)
  add_executable(mcsim_fuzz)
  target_link_libraries(mcsim_fuzz PRIVATE mcsim_fuzz_main)
  target_link_options(mcsim_fuzz PRIVATE -fsanitize=fuzzer
    LINKER:--wrap=_ZN5mcsim11free_memoryEv LINKER:--wrap=_ZN5mcsim8find_gapERKNS_8ScenarioEm)
endif()

if(MCSIM_TESTS)
  mcsim_test(fuzz_seeds_test SOURCES seeds_test.cpp LIBRARIES mcsim_fuzz_targets)
endif()
