# Its short names would shadow those of the tests.
set_source_files_properties(property/random_scenario.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mcsim_test(transport_tests
  SOURCES
    backend/devices_test.cpp
    backend/same_bits_test.cpp
    math/arithmetic_test.cpp
    setup/uniform_boxes_test.cpp
    setup/uniform_reach_test.cpp
    physics/optical_test.cpp
    property/findings_test.cpp
    property/property_test.cpp
    property/random_scenario.cpp
    run/statistics_test.cpp
    run/study_test.cpp
    source/beam_test.cpp
    transport/detector_test.cpp
    transport/geometry_faults_test.cpp
    transport/layer_faults_test.cpp
    transport/lost_history_test.cpp
    transport/neutron_answers_test.cpp
    transport/oblique_grid_test.cpp
    transport/particles_test.cpp
    transport/precision_test.cpp
    transport/slab_answers_test.cpp
    transport/voxel_answers_test.cpp
  LIBRARIES mcsim_test_support)

mcsim_test(steering_tests
  SOURCES
    importance/search_test.cpp
    tally/sparse_test.cpp
    transport/point_tally_test.cpp
    transport/steered_light_test.cpp
    transport/steering_test.cpp
  LIBRARIES mcsim_test_support)

mcsim_test(geometry_tests
  SOURCES geometry/lattice_test.cpp geometry/same_body_test.cpp geometry/shapes_test.cpp
  LIBRARIES mcsim_test_support)

mcsim_test(job_tests
  SOURCES
    setup/cell_faults_test.cpp
    setup/corrections_test.cpp
    setup/footprint_test.cpp
    setup/job_limits_test.cpp
  LIBRARIES mcsim_scenario_io)

set_source_files_properties(physics/next_event_test.cpp PROPERTIES
  COMPILE_DEFINITIONS MCSIM_VECTOR_LANES=4 SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
mcsim_test(kernel_tests
  SOURCES
    backend/compiled_kernel_test.cpp
    backend/pinned_bits_test.cpp
    geometry/optical_depth_test.cpp
    physics/density_test.cpp
    physics/next_event_test.cpp
    tally/bin_finder_test.cpp
    tally/estimators_test.cpp
    transport/branching_detector_test.cpp
  LIBRARIES mcsim_test_support)
target_compile_definitions(kernel_tests PRIVATE MCSIM_PROGRAM="$<TARGET_FILE:mcsim>")
add_dependencies(kernel_tests mcsim)

mcsim_test(xray_tests
  SOURCES
    physics/xray_test.cpp
    setup/masses_test.cpp
    transport/dosimetry_test.cpp
    transport/panel_test.cpp
    transport/xray_answers_test.cpp
  LIBRARIES mcsim_test_support)

# The preset for the sanitizers does not inline the kernels, so it cannot run on older processors.
if(TARGET mcsim_kernel_avx2 AND NOT MCSIM_SANITIZE)
  set(wide_kernels $<TARGET_OBJECTS:mcsim_kernel_avx2>)
  if(TARGET mcsim_kernel_avx512)
    string(APPEND wide_kernels $<SEMICOLON>$<TARGET_OBJECTS:mcsim_kernel_avx512>)
  endif()
  add_test(NAME Dispatch.WideKernelsShareNoCode
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<FILTER:${wide_kernels},EXCLUDE,cmake_pch>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/backend/shared_symbols.cmake)

  # A processor from before AVX and FMA must pick the portable kernel, and get the same bits.
  find_program(MCSIM_QEMU qemu-x86_64)
  add_test(NAME Dispatch.OldProcessorGivesTheSameBits
    COMMAND ${CMAKE_COMMAND} -DQEMU=${MCSIM_QEMU} -DMCSIM=$<TARGET_FILE:mcsim>
            -DSCENARIO=${PROJECT_SOURCE_DIR}/configs/three_layer.yaml
            -P ${CMAKE_CURRENT_SOURCE_DIR}/backend/old_processor.cmake)
  if(NOT MCSIM_QEMU)
    set_tests_properties(Dispatch.OldProcessorGivesTheSameBits PROPERTIES DISABLED ON)
  endif()
endif()

add_subdirectory(io)

mcsim_test(source_tests
  SOURCES source/forms_test.cpp
  LIBRARIES mcsim_test_support mcsim_volume_io)

mcsim_test(light_tests
  SOURCES
    backend/light_state_test.cpp
    physics/polarised_test.cpp
    transport/camera_test.cpp
    transport/fluorescence_test.cpp
    transport/polarisation_test.cpp
  LIBRARIES mcsim_test_support)
