#include "core/setup/bin_maps.hpp"

#include "core/setup/locator.hpp"

namespace mcsim {
namespace {

bool has_use_for(const Scenario& scenario, const Tally& tally, BinMap map) {
  const ScoreInfo& score = info_of(tally.score);
  if (map == BinMap::region) {
    return !scenario.geometry.regions.names.empty() && score.event != EventKind::exit &&
           !score.is_replayed;
  }
  // The product of two fluences needs several sources, and the labels of elements are in /mesh.
  const bool may_be_product =
      tally.score == Score::fluence && !scenario.detectors.empty() && scenario.sources.size() > 1;
  return (score.is_replayed || may_be_product) && !has_axis(tally, AxisKind::element);
}

/// Cells count from 1, and have 0 for nothing, which becomes -1.
template <class Cell>
std::vector<int> from_zero(const std::vector<Cell>& cells) {
  std::vector<int> numbers(cells.begin(), cells.end());
  for (int& number : numbers) --number;
  return numbers;
}

}  // namespace

std::vector<Axis> mapped_axes(const Scenario& scenario, const Tally& tally, BinMap map) {
  std::vector<Axis> axes;
  if (!has_use_for(scenario, tally, map)) return axes;
  for (const Axis& axis : tally.axes) {
    if (coordinate_of(axis.kind) || axis.kind == AxisKind::element) axes.push_back(axis);
  }
  if (axes.size() != 3 && !has_axis(tally, AxisKind::element)) axes.clear();
  return axes;
}

std::vector<int> bin_map(const Scenario& scenario, const Tally& tally, BinMap map) {
  if (has_axis(tally, AxisKind::element)) return from_zero(*scenario.geometry.regions.cells);
  if (map == BinMap::material && tally.on_grid)
    return from_zero(*std::get<VoxelGrid>(scenario.geometry.shape).cells.values);
  const std::vector<Axis> axes = mapped_axes(scenario, tally, map);
  const auto centre = [&](std::size_t axis, std::uint64_t bin) {
    return (axes[axis].edge(bin) + axes[axis].edge(bin + 1)) / 2;
  };
  const Locator locator(scenario);
  const auto number_at = [&](const Point& point) {
    const HostMedium* const medium =
        tally.on_grid ? locator.on_grid(point) : locator.in_world(point);
    if (medium == nullptr) return -1;
    return map == BinMap::region ? static_cast<int>(medium->region) - 1
                                 : static_cast<int>(medium->material);
  };
  std::vector<int> numbers;
  for (std::uint64_t z = 0; z < axes[0].count; ++z) {
    for (std::uint64_t y = 0; y < axes[1].count; ++y) {
      for (std::uint64_t x = 0; x < axes[2].count; ++x)
        numbers.push_back(number_at({centre(2, x), centre(1, y), centre(0, z)}));
    }
  }
  return numbers;
}

}  // namespace mcsim
