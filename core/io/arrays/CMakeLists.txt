add_library(mcsim_volume_io STATIC
  compressed.cpp
  hdf5_array.cpp
  headed_table.cpp
  image.cpp
  metaimage.cpp
  mgh.cpp
  npy.cpp
  placement.cpp
  raw.cpp
  stored_array.cpp
  text_cells.cpp
  text_table.cpp
  volume.cpp)
target_link_libraries(mcsim_volume_io
  PUBLIC mcsim_model
  PRIVATE mcsim_hdf5 mcsim_mcx_volume mcsim_io_common ZLIB::ZLIB)

if(TARGET nifti::nifti2)
  target_sources(mcsim_volume_io PRIVATE nifti.cpp)
  target_link_libraries(mcsim_volume_io PRIVATE nifti::nifti2)
else()
  target_sources(mcsim_volume_io PRIVATE no_nifti.cpp)
endif()

if(TARGET png::png)
  target_sources(mcsim_volume_io PRIVATE png.cpp)
  target_link_libraries(mcsim_volume_io PRIVATE png::png)
else()
  target_sources(mcsim_volume_io PRIVATE no_png.cpp)
endif()
