// How one generation's fission sites become the source of the next. Neutrons are counted in whole
// quanta, so a GPU that adds them up in any order draws the same sites as a CPU.
#pragma once

#include <cstdint>

#include "core/kernel/transport/bank.hpp"

namespace mcsim {

/// `most` is the largest number of neutrons that any site of the generation has.
MCSIM_INLINE std::uint64_t quanta_of(const FissionSite<float>& site, float most) {
  return static_cast<std::uint64_t>(double{site.neutrons} / double{most} * 0x1p30);
}

/// Even teeth along the sites' neutrons, as many as there are sites.
struct Comb {
  std::uint64_t quanta, teeth;
  double offset;  ///< Where the first tooth is, as a share of the space between two.

  /// The quantum that a tooth falls on.
  [[nodiscard]] MCSIM_INLINE std::uint64_t place_of(std::uint64_t tooth) const {
    const double spacing = static_cast<double>(quanta) / static_cast<double>(teeth);
    const auto place = static_cast<std::uint64_t>((static_cast<double>(tooth) + offset) * spacing);
    return place < quanta ? place : quanta - 1;
  }
};

/// The even cells of the geometry on which the source's entropy is measured.
struct EntropyMesh {
  static constexpr std::uint32_t cells = 512;

  Vec3<float> low, inverse_width, counts;

  [[nodiscard]] MCSIM_INLINE std::uint32_t cell_of(const Vec3<float>& point) const {
    const Vec3<float> place = product(point - low, inverse_width);
    const auto index = [](float along_axis, float count)
                           MCSIM_LAMBDA { return floor(min(max(along_axis, 0.F), count - 1)); };
    return to_word(fma(fma(index(place.x, counts.x), counts.y, index(place.y, counts.y)), counts.z,
                       index(place.z, counts.z)));
  }
};

}  // namespace mcsim
