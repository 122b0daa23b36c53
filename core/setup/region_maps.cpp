#include "core/setup/region_maps.hpp"

#include "core/setup/views.hpp"

namespace mcsim {

std::vector<Axis> mapped_axes(const Scenario& scenario, const Tally& tally) {
  std::vector<Axis> axes;
  if (scenario.geometry.regions.names.empty() || info_of(tally.score).event == EventKind::exit ||
      info_of(tally.score).is_replayed)
    return axes;
  for (const Axis& axis : tally.axes) {
    if (coordinate_of(axis.kind) || axis.kind == AxisKind::element) axes.push_back(axis);
  }
  if (axes.size() != 3 && !has_axis(tally, AxisKind::element)) axes.clear();
  return axes;
}

std::vector<int> region_map(const Scenario& scenario, const Tally& tally) {
  std::vector<int> regions;
  if (has_axis(tally, AxisKind::element)) {
    for (const int region : *scenario.geometry.regions.cells) regions.push_back(region - 1);
    return regions;
  }
  const std::vector<Axis> axes = mapped_axes(scenario, tally);
  const auto centre = [&](std::size_t axis, std::uint64_t bin) {
    return (axes[axis].edge(bin) + axes[axis].edge(bin + 1)) / 2;
  };
  // By Woodcock's method a grid does not tell its media apart.
  Scenario plain = scenario;
  plain.geometry.tracking = Tracking::surface;
  const Frame frame = frame_of(plain);
  const Point grid_origin = origin_in(plain.geometry, frame);
  Media media = media_of(plain);
  HostTables tables;
  with_geometry(plain, frame, media, tables, [&](const auto& geometry) {
    for (std::uint64_t z = 0; z < axes[0].count; ++z) {
      for (std::uint64_t y = 0; y < axes[1].count; ++y) {
        for (std::uint64_t x = 0; x < axes[2].count; ++x) {
          const Point point{centre(2, x), centre(1, y), centre(0, z)};
          const std::uint32_t medium =
              geometry.medium_at(narrow(tally.on_grid ? point - grid_origin : frame.point(point)));
          regions.push_back(medium < media.size() ? static_cast<int>(media[medium].region) - 1
                                                  : -1);
        }
      }
    }
  });
  return regions;
}

}  // namespace mcsim
