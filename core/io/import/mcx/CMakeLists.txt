# Apart from the translation, because the scenario reader needs it.
add_library(mcsim_mcx_volume STATIC
  array.cpp json.cpp media.cpp patterns.cpp shapes.cpp text_input.cpp unpack.cpp volume.cpp)
target_link_libraries(mcsim_mcx_volume
  PUBLIC mcsim_model
  PRIVATE mcsim_io_common nlohmann_json::nlohmann_json ZLIB::ZLIB)

find_package(LibLZMA QUIET)
if(LibLZMA_FOUND)
  # Shared even in a static build: like zlib's, its interface never changes.
  target_link_libraries(mcsim_mcx_volume PRIVATE LibLZMA::LibLZMA)
  target_compile_definitions(mcsim_mcx_volume PUBLIC MCSIM_HAS_LZMA)
else()
  message(STATUS "liblzma-dev was not found, so MCX arrays packed with lzma will be refused")
endif()
