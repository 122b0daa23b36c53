// The labelled volume of an MCX input.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace mcsim {

/// A grid of labels, each of which is the number of one of MCX's media.
struct VolumeData {
  std::array<std::uint32_t, 3> shape;
  std::vector<std::uint16_t> labels;  ///< x fastest.
  bool states_spacing = false;        ///< Whether the input gives voxels a size other than 1.
};

/// Makes the volume from the file's shapes, its embedded array or its VolumeFile. Throws
/// InputError.
VolumeData read_mcx_volume(const std::filesystem::path& file);

namespace mcx {

class Value;

/// The same, from a file that is already parsed.
VolumeData read_volume(const Value& root);

/// The coordinate that the file gives to the first voxel's low corner: 0 or 1.
double first_corner(const Value& root);

}  // namespace mcx
}  // namespace mcsim
