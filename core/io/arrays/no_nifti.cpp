#include "core/io/arrays/nifti.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {

Volume open_nifti(const std::filesystem::path& file) {
  throw InputError(
      file.string(),
      "this build cannot read NIfTI or Analyze; install libnifti2-dev and build again, "
      "or save the volume as .mha or .npy");
}

}  // namespace mcsim::volume_io
