// What lies at a point, as the kernels' own geometry has it.
#pragma once

#include <functional>

#include "core/setup/frame.hpp"
#include "core/setup/media.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim {

/// Holds the tables of one case's geometry. Threads may share one.
class Locator {
 public:
  explicit Locator(Scenario scenario);

  /// The medium at a point of the world, or null in the surroundings.
  [[nodiscard]] const HostMedium* in_world(const Point& point) const {
    return in_frame(frame_.point(point));
  }
  /// The same for a point in a voxel grid's own coordinates.
  [[nodiscard]] const HostMedium* on_grid(const Point& point) const {
    return in_frame(point - grid_origin_);
  }

 private:
  [[nodiscard]] const HostMedium* in_frame(const Point& point) const;

  std::size_t materials_;
  Frame frame_;
  Point grid_origin_;
  Media media_;
  HostTables tables_;
  std::function<std::uint32_t(const Point&)> medium_at_;
};

}  // namespace mcsim
