add_library(mcsim_volume_io STATIC
  compressed.cpp
  hdf5_array.cpp
  headed_table.cpp
  image.cpp
  metaimage.cpp
  mgh.cpp
  missing_formats.cpp
  npy.cpp
  placement.cpp
  raw.cpp
  stored_array.cpp
  text_table.cpp
  volume.cpp)
target_link_libraries(mcsim_volume_io
  PUBLIC mcsim_model
  PRIVATE mcsim_hdf5 mcsim_mcx_volume mcsim_io_common ZLIB::ZLIB)

target_compile_definitions(mcsim_volume_io PRIVATE
  MCSIM_HAS_DICOM=$<TARGET_EXISTS:gdcm::gdcm>
  MCSIM_HAS_NIFTI=$<TARGET_EXISTS:nifti::nifti2> MCSIM_HAS_PNG=$<TARGET_EXISTS:png::png>)
if(TARGET nifti::nifti2)
  target_sources(mcsim_volume_io PRIVATE nifti.cpp)
  target_link_libraries(mcsim_volume_io PRIVATE nifti::nifti2)
endif()

if(TARGET gdcm::gdcm)
  target_sources(mcsim_volume_io PRIVATE dicom.cpp dicom_layout.cpp dicom_slice.cpp)
  target_link_libraries(mcsim_volume_io PRIVATE gdcm::gdcm)
endif()

if(TARGET png::png)
  target_sources(mcsim_volume_io PRIVATE png.cpp)
  target_link_libraries(mcsim_volume_io PRIVATE png::png)
endif()
