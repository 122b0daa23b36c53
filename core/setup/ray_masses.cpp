// Masses and volumes from rays along z, which the kernels' own geometry follows. Each ray's lengths
// are exact, so only their spread over x and y leaves an error, of about 1e-4 for a whole solid.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/setup/mass_table.hpp"
#include "core/setup/views.hpp"

namespace mcsim::weighing {
namespace {

/// The places along an axis between which rays are evenly spread. Each gap gets as many, so a small
/// solid is weighed as well as a large one.
std::vector<double> breaks_along(const Scenario& scenario, const BinGrid& bins, const Box& box,
                                 int axis) {
  constexpr std::size_t most_of_solids = 200;
  std::vector<double> of_solids;
  if (const auto* set = std::get_if<SolidSet>(&scenario.geometry.shape)) {
    for (const Solid& solid : set->solids)
      of_solids.insert(of_solids.end(),
                       {bounds_of(solid.shape).min[axis], bounds_of(solid.shape).max[axis]});
  }
  if (const auto* set = std::get_if<CellSet>(&scenario.geometry.shape)) {
    for (const csg::Cell& cell : set->model->universes.front().cells)
      of_solids.insert(of_solids.end(), {cell.bounds.min[axis], cell.bounds.max[axis]});
  }
  std::ranges::sort(of_solids);
  of_solids.erase(std::unique(of_solids.begin(), of_solids.end()), of_solids.end());
  std::vector<double> breaks = bins.along[axis].at;
  for (std::size_t i = 0; i < of_solids.size(); i += 1 + of_solids.size() / most_of_solids)
    breaks.push_back(of_solids[i]);
  // No gap is left much wider than the rest.
  for (int i = 0; i <= 8; ++i) breaks.push_back(std::lerp(box.min[axis], box.max[axis], i / 8.0));
  std::erase_if(breaks,
                [&](double place) { return place < box.min[axis] || place > box.max[axis]; });
  std::ranges::sort(breaks);
  const double least = 1e-9 * (box.max[axis] - box.min[axis]);
  breaks.erase(std::unique(breaks.begin(), breaks.end(),
                           [&](double low, double high) { return high - low < least; }),
               breaks.end());
  return breaks;
}

template <class Geometry>
class RayWeigher {
 public:
  RayWeigher(const Geometry& geometry, const Media& media, const Frame& frame, const Box& box,
             MassTable& table)
      : geometry_(geometry), media_(media), origin_(frame.origin), box_(box), table_(table) {}

  /// A few rays that weigh nothing first show how many can be afforded.
  void weigh(const std::vector<double>& columns, const std::vector<double>& rows) {
    constexpr int trials = 256;
    const BinGrid& bins = table_.bins;
    const bool has_bins =
        bins.rings.is_binned() || std::ranges::any_of(bins.along, &Edges::is_binned);
    for (int ray = 0; ray < trials; ++ray) cast(spread(box_, ray, trials, 0), 0);
    const double cost = static_cast<double>(steps_) / trials +
                        static_cast<double>(table_.bins.along[2].count()) / 4 + 2;
    const auto gaps = static_cast<double>((columns.size() - 1) * (rows.size() - 1));
    const double steps = has_bins ? 8e6 : 1e6;
    const int each = static_cast<int>(std::clamp(steps / cost / gaps, 16.0, 1e6));
    for (std::size_t row = 1; row < rows.size(); ++row) {
      for (std::size_t column = 1; column < columns.size(); ++column) {
        const Box gap{{columns[column - 1], rows[row - 1], 0}, {columns[column], rows[row], 0}};
        const double area = (gap.max[0] - gap.min[0]) * (gap.max[1] - gap.min[1]) / each;
        const auto shift = static_cast<double>(row * columns.size() + column) * std::numbers::sqrt2;
        for (int ray = 0; ray < each; ++ray) cast(spread(gap, ray, each, shift), area);
      }
    }
  }

 private:
  /// The rays are evenly spaced along x, and follow the golden ratio along y.
  static Point spread(const Box& box, int ray, int count, double shift) {
    const double turns = (ray + 0.5) * std::numbers::phi + shift;
    return {std::lerp(box.min[0], box.max[0], (ray + 0.5) / count),
            std::lerp(box.min[1], box.max[1], turns - std::floor(turns)), 0};
  }

  void cast(const Point& foot, double area) {
    const BinGrid& bins = table_.bins;
    const double radius = length_of(foot);
    if (bins.rings.is_binned() && (radius < bins.rings.at.front() || radius > bins.rings.at.back()))
      return;
    patch_[0] = {bins.rings.bin_of(radius) * bins.rings.stride, area};
    for (const int axis : {0, 1})
      patch_[0].offset += bins.along[axis].bin_of(foot[axis]) * bins.along[axis].stride;
    // A ray that has left a world that is not convex may come into it again.
    const double leap = 1e-5 * (box_.max[2] - box_.min[2]);
    for (double z = box_.min[2]; z < box_.max[2];)
      z = std::max(z, pass({foot[0], foot[1], z})) + leap;
  }

  /// Returns the z at which the ray next leaves the geometry.
  double pass(const Point& start) {
    constexpr Vec3<float> up{0, 0, 1};
    typename Geometry::template Location<float> location{};
    const Approach<float> approach =
        geometry_.template start<PortableMath>(true, location, narrow(start - origin_), up);
    if (approach.missed != 0) return infinity;
    const auto height = [&] { return location.point().z + origin_[2]; };
    for (bool is_at_face = approach.outside; height() < box_.max[2]; is_at_face = true) {
      if (is_at_face) {
        const auto face = geometry_.template reach_face<PortableMath>(true, location, up);
        if (has(face.kind, face::leaves) || ++steps_ % most_steps == 0) break;
        geometry_.enter(true, location, face);
      }
      const double low = height();
      const float left = narrow(2 * (box_.max[2] - low));
      const float to_face =
          geometry_.template distance_to_face<PortableMath>(true, location, up, left);
      const HostMedium& medium = media_[location.medium()];
      table_.add(patch_, low, std::min(low + to_face, box_.max[2]),
                 {medium.material, medium.region});
      if (to_face > left) return infinity;
      geometry_.move(location, up, to_face);
    }
    return height();
  }

  /// A ray that rounding has caught starts again, a little further on.
  static constexpr std::uint64_t most_steps = 1 << 20;

  const Geometry& geometry_;
  const Media& media_;
  Point origin_;
  Box box_;
  MassTable& table_;
  std::vector<Patch> patch_{{}};
  std::uint64_t steps_ = 0;
};

}  // namespace

void weigh_by_rays(const Scenario& scenario, MassTable& table) {
  const auto* cells = std::get_if<CellSet>(&scenario.geometry.shape);
  const std::optional<Box> box =
      common_part(cells ? cells->model->reach : bounds_of(scenario.geometry), table.bins.bounds());
  if (!box) return;
  Scenario open = scenario;
  open.geometry.boundaries = {};
  open.geometry.tracking = Tracking::surface;
  const Frame frame = frame_of(scenario);
  Media media = media_of(open);
  HostTables tables;
  const auto weigh_in = [&](const auto& shape) {
    const auto geometry = for_measuring(make_geometry(open, frame, shape, media, tables));
    RayWeigher(geometry, media, frame, *box, table)
        .weigh(breaks_along(scenario, table.bins, *box, 0),
               breaks_along(scenario, table.bins, *box, 1));
  };
  if (const auto* set = std::get_if<SolidSet>(&open.geometry.shape)) return weigh_in(*set);
  if (cells != nullptr) return weigh_in(*cells);
  weigh_in(std::get<TetrahedralMesh>(open.geometry.shape));
}

}  // namespace mcsim::weighing
