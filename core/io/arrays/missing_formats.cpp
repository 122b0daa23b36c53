// Stands in for the readers whose libraries this build lacks.
#include "core/io/arrays/formats.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {

#if !MCSIM_HAS_NIFTI
Volume open_nifti(const std::filesystem::path& file) {
  throw InputError(
      file.string(),
      "this build cannot read NIfTI or Analyze; install libnifti2-dev and build again, "
      "or save the volume as .mha or .npy");
}
#endif

#if !MCSIM_HAS_DICOM
Volume open_dicom(const VolumeFile& file) {
  throw InputError(
      file.path.string(),
      "this build cannot read a directory of DICOM slices; install libgdcm-dev and build "
      "again, or make them one volume, as with dcm2niix");
}
#endif

#if !MCSIM_HAS_PNG
Pattern read_png(const std::filesystem::path& file) {
  throw InputError(file.string(),
                   "this build cannot read PNG; install libpng-dev and build again, or save the "
                   "image as .npy or CSV");
}
#endif

}  // namespace mcsim::volume_io
