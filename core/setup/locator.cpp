#include "core/setup/locator.hpp"

#include "core/setup/views.hpp"

namespace mcsim {

Locator::Locator(Scenario scenario)
    : materials_(scenario.materials.size()), media_(media_of(scenario)) {
  // By Woodcock's method a grid does not tell its media apart.
  scenario.geometry.tracking = Tracking::surface;
  frame_ = frame_of(scenario);
  grid_origin_ = origin_in(scenario.geometry, frame_);
  with_geometry(scenario, frame_, media_, tables_, [&](const auto& geometry) {
    medium_at_ = [geometry](const Point& point) { return geometry.medium_at(narrow(point)); };
  });
}

const HostMedium* Locator::in_frame(const Point& point) const {
  const std::uint32_t medium = medium_at_(point);
  return medium < media_.size() && media_[medium].material < materials_ ? &media_[medium] : nullptr;
}

}  // namespace mcsim
