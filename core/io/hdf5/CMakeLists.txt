# The readers of other formats use this wrapper too.
set(wrapper_sources chunk_grid.cpp hdf5.cpp)
add_library(mcsim_hdf5 STATIC ${wrapper_sources})
target_link_libraries(mcsim_hdf5 PUBLIC mcsim_io_common hdf5::hdf5)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${wrapper_sources})
add_library(mcsim_result_io STATIC ${sources})
target_link_libraries(mcsim_result_io
  PUBLIC mcsim_model
  PRIVATE mcsim_scenario_io mcsim_hdf5 hdf5::hdf5_hl ZLIB::ZLIB Threads::Threads)
target_compile_definitions(mcsim_result_io PRIVATE MCSIM_VERSION="${PROJECT_VERSION}")
