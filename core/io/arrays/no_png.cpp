#include "core/io/arrays/png.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {

Pattern read_png(const std::filesystem::path& file) {
  throw InputError(file.string(),
                   "this build cannot read PNG; install libpng-dev and build again, or save the "
                   "image as .npy or CSV");
}

}  // namespace mcsim::volume_io
