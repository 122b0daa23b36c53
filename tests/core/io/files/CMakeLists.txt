# Makes the files that tests and fuzzers read. It needs no GoogleTest.
add_library(mcsim_test_files STATIC packing.cpp)
target_link_libraries(mcsim_test_files PUBLIC mcsim_options ZLIB::ZLIB)
target_compile_definitions(mcsim_test_files PUBLIC
  MCSIM_HAS_NIFTI=$<TARGET_EXISTS:nifti::nifti2> MCSIM_HAS_PNG=$<TARGET_EXISTS:png::png>)

find_package(LibLZMA QUIET)
if(LibLZMA_FOUND)
  target_link_libraries(mcsim_test_files PRIVATE LibLZMA::LibLZMA)
  target_compile_definitions(mcsim_test_files PRIVATE MCSIM_HAS_LZMA)
endif()
