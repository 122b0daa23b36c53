add_library(mcsim_nuclear_io STATIC
  data_file.cpp
  library.cpp
  nuclide_file.cpp
  thermal_file.cpp
  xml.cpp)
target_link_libraries(mcsim_nuclear_io
  PUBLIC mcsim_model
  PRIVATE mcsim_hdf5 mcsim_io_common ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:pugixml::pugixml>)
target_compile_definitions(mcsim_nuclear_io PRIVATE MCSIM_HAS_XML=$<TARGET_EXISTS:pugixml::pugixml>)
