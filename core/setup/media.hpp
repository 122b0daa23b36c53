// Media: all that kernels know of what fills a place.
#pragma once

#include <map>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Each material is a medium, with its own index. Vacuum follows them, and then the variants that
/// regions and property maps make.
struct HostMedium {
  MaterialIndex material;
  float mua, mus, g, n;
  float density;             ///< In g/cm3.
  std::uint32_t region = 0;  ///< See Regions.
  /// If maps made this medium, it is one of the voxels that have it, counted from 1. The properties
  /// of
  /// emitted light are read from the maps there.
  std::uint32_t voxel = 0;

  bool operator==(const HostMedium&) const = default;
};
using Media = std::vector<HostMedium>;

/// Returns a medium for each material, and then vacuum.
Media media_of(const Scenario& scenario);

/// The material of each medium.
std::vector<std::uint32_t> materials_of(const Media& media);

/// Gives a medium to each material in each region. It keeps none of their properties, so the cases
/// of a sweep can share it.
class MediumNumbers {
 public:
  explicit MediumNumbers(const Scenario& scenario) : first_(scenario.materials.size() + 1) {}

  std::uint32_t of(MaterialIndex material, std::uint32_t region);
  /// Appends the media that `of` has numbered to those that `media_of` gave.
  void extend(Media& media) const;

 private:
  std::size_t first_;
  std::map<std::pair<MaterialIndex, std::uint32_t>, std::uint32_t> numbers_;
};

}  // namespace mcsim
