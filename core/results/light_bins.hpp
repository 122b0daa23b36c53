// Which band of light, and which Stokes parameter, each bin of an output holds.
#pragma once

#include <cstdint>
#include <vector>

#include "core/setup/outputs.hpp"

namespace mcsim {

/// An output with no such axes has only intensities, of one band.
class LightBins {
 public:
  LightBins(const Scenario& scenario, const Output& output) {
    std::uint64_t stride = 1;
    for (auto axis = output.axes.rbegin(); axis != output.axes.rend(); ++axis) {
      if (axis->name == "stokes" || axis->name == "stokes_in") {
        if (stokes_parts_ == 1) stokes_stride_ = stride;
        stokes_parts_ *= axis->sizes.size();
      }
      if (axis->name == "band") band_stride_ = stride;
      if (axis->name == "detector") detector_stride_ = stride;
      stride *= axis->sizes.size();
    }
    for (const Detector& detector : scenario.detectors)
      is_filtered_.push_back(detector.band == Band::emission);
  }

  /// This is 1, or 4 for a Stokes vector, or 16 for a Mueller matrix. They are `stokes_stride` bins
  /// apart.
  [[nodiscard]] std::uint64_t stokes_parts() const { return stokes_parts_; }
  [[nodiscard]] std::uint64_t stokes_stride() const { return stokes_stride_; }

  /// Whether it holds I or M00. The other parameters have either sign.
  [[nodiscard]] bool is_intensity(std::uint64_t bin) const {
    return stokes_parts_ == 1 || bin / stokes_stride_ % stokes_parts_ == 0;
  }

  /// Whether its `band`, or the filter of its detector, gives it only what dyes emit.
  [[nodiscard]] bool is_emitted(std::uint64_t bin) const {
    if (band_stride_ > 0) return bin / band_stride_ % 2 == 1;
    return detector_stride_ > 0 && is_filtered_[bin / detector_stride_];
  }

 private:
  std::uint64_t stokes_parts_ = 1, stokes_stride_ = 1;
  std::uint64_t band_stride_ = 0, detector_stride_ = 0;  ///< 0 without that axis.
  std::vector<bool> is_filtered_;
};

}  // namespace mcsim
