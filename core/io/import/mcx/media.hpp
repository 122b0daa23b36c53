// MCX's media, and the formats in which a voxel says what it holds.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/io/import/mcx/array.hpp"
#include "core/io/import/mcx/volume.hpp"

namespace mcsim::mcx {

struct Medium {
  double mua, mus, g, n;
};

/// The names of those four, which are also those of their maps.
inline constexpr std::array property_names{"mua", "mus", "g", "n"};

/// Domain.Media, by label.
std::vector<Medium> read_media(const Value& list);

[[noreturn]] void fail_on_missing_medium(const Value& list, std::size_t label);

double read_voxel_size(const Value& section);

/// A value of Domain.MediaFormat. Each voxel has `count` numbers of `type`.
struct MediaFormat {
  enum class Kind { labels, floats, halves, ramp, label_plus, mixture, split };

  std::string_view name;
  Kind kind;
  std::string_view type;
  std::size_t count;
};

const MediaFormat& media_format(const Value& root);

/// Sets the labels of `volume`, and any maps or cuts, from voxels in that format. They lie in the
/// order of `volume`, or else with z fastest. `where` names the array.
void decode_voxels(const Value& root, const Array& voxels, bool has_z_fastest, const Value& where,
                   VolumeData& volume);

}  // namespace mcsim::mcx
