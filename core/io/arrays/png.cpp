#include <png.h>

#include <memory>

#include "core/io/arrays/formats.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::size_t channels = 4;  // Red, green, blue and opacity.
constexpr std::uint64_t max_file_bytes = 10 * max_pixels;

/// With any of these chunks, libpng would convert the stored values to another gamma.
std::string without_colour_space(std::string_view bytes) {
  constexpr std::size_t signature_bytes = 8, framing_bytes = 12;
  std::string kept(bytes.substr(0, signature_bytes));
  bytes.remove_prefix(kept.size());
  while (bytes.size() >= framing_bytes) {
    const std::size_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(bytes.data()));
    const std::string_view chunk = bytes.substr(0, length + framing_bytes);
    const std::string_view name = chunk.substr(4, 4);
    if (name != "gAMA" && name != "sRGB" && name != "iCCP" && name != "cHRM") kept += chunk;
    bytes.remove_prefix(chunk.size());
  }
  return kept;
}

[[noreturn]] void fail_reading(const std::filesystem::path& file, const png_image& image) {
  throw InputError(file.string(), std::string("cannot read it as PNG: ") + image.message);
}

template <class Sample>
std::vector<double> read_weights(const std::filesystem::path& file, png_image& image) {
  constexpr bool is_wide = sizeof(Sample) == 2;
  image.format = is_wide ? PNG_FORMAT_LINEAR_RGB_ALPHA : PNG_FORMAT_RGBA;
  std::vector<double> weights(std::size_t{image.width} * image.height);
  std::vector<Sample> samples(channels * weights.size());
  if (!png_image_finish_read(&image, nullptr, samples.data(), 0, nullptr))
    fail_reading(file, image);
  for (std::size_t pixel = 0; pixel < weights.size(); ++pixel) {
    const Sample* rgba = &samples[channels * pixel];
    if (rgba[3] > 0 && (rgba[0] != rgba[1] || rgba[0] != rgba[2])) {
      throw InputError(file.string(), "it is in colour, which has no one weight; save it in grey");
    }
    // libpng multiplies only wide samples by their opacity.
    weights[pixel] = is_wide ? rgba[0] : rgba[0] * rgba[3] / 255.0;
  }
  return weights;
}

}  // namespace

Pattern read_png(const std::filesystem::path& file) {
  const std::string bytes =
      without_colour_space(read_whole_file(file, max_file_bytes, file.string()));
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&image, png_image_free);
  if (!png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()))
    fail_reading(file, image);
  const double pixels = static_cast<double>(image.width) * image.height;
  if (pixels > max_pixels) {
    throw InputError(file.string(), "it has " + std::to_string(image.width) + " x " +
                                        std::to_string(image.height) + " pixels; the limit is " +
                                        std::to_string(max_pixels));
  }
  require_memory(file, pixels * (sizeof(double) + channels * sizeof(png_uint_16)));
  const bool is_wide = (image.format & PNG_FORMAT_FLAG_LINEAR) != 0;
  return {image.width,
          image.height,
          is_wide ? read_weights<png_uint_16>(file, image) : read_weights<png_byte>(file, image),
          {}};
}

}  // namespace mcsim::volume_io
