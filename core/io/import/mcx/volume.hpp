// The labelled volume of an MCX input.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace mcsim {

/// A grid of labels, each of which is the number of one of MCX's media.
struct VolumeData {
  std::array<std::uint32_t, 3> shape;
  std::vector<std::uint16_t> labels;  ///< x fastest.
  bool states_spacing = false;        ///< Whether the input gives voxels a size other than 1.
  /// Maps of mua, mus, g and n, in mm, and the cuts of split voxels, if its format has them.
  std::map<std::string, std::vector<float>> arrays{};
};

/// An array that a converted scenario reads from a file beside it.
struct SavedArray {
  std::string file;
  std::array<std::uint32_t, 3> shape;
  std::vector<float> values;  ///< x fastest.
};

/// Makes the volume from the file's shapes, its embedded array or its VolumeFile. Throws
/// InputError, also if it lacks `array`. For a pattern's name it has just that pattern.
VolumeData read_mcx_volume(const std::filesystem::path& file, const std::string& array = {});

namespace mcx {

class Value;

/// The same, from a file that is already parsed.
VolumeData read_volume(const Value& root);

/// The name of the array of a source's pattern, by its number from 0.
std::string pattern_name(std::size_t number);

/// The coordinate that the file gives to the first voxel's low corner: 0 or 1.
double first_corner(const Value& root);

}  // namespace mcx
}  // namespace mcsim
