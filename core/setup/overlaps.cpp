#include "core/setup/overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <tuple>

#include "core/setup/even_points.hpp"

namespace mcsim {
namespace csg {
namespace {

/// A universe, and the places in it of an earlier and a later cell.
using CellPair = std::tuple<std::uint32_t, std::size_t, std::size_t>;

/// Each pair that overlaps has a point of the world that is in both its cells.
using Overlaps = std::map<CellPair, Point>;

bool are_filled_alike(const Cell& one, const Cell& other) {
  return one.material && one.material == other.material && one.name == other.name;
}

/// Tries points in each cell of each universe. A point is always traced down from the root, so an
/// overlap counts only where the universe shows through the cells that hold it.
class OverlapSearch {
 public:
  explicit OverlapSearch(const Model& model) : model_(model), copies_(model.universes.size()) {
    for (const Surface& surface : model.surfaces)
      surfaces_.push_back({surface.polynomial(), surface.centre()});
    copies_.front() = {{}, model.bounds};
  }

  Overlaps run() && {
    constexpr int most_rounds = 4000;
    for (int round = 0; round < most_rounds && !is_done(); ++round) {
      for (std::size_t universe = 0; universe < copies_.size(); ++universe) try_cells_of(universe);
    }
    return std::move(found_);
  }

 private:
  /// The place in the world where a universe was last met, and the box of it that shows there.
  struct Copy {
    Pose pose{};
    Box window = no_space;
  };

  [[nodiscard]] bool is_done() const {
    constexpr std::uint64_t most_work = 10'000'000;  // This takes some tens of milliseconds.
    constexpr std::size_t most_found = 8;
    return work_ > most_work || found_.size() >= most_found;
  }

  void try_cells_of(std::size_t universe) {
    const Copy copy = copies_[universe];
    for (const Cell& cell : model_.universes[universe].cells) {
      const Box box = intersection_of(cell.bounds, copy.window);
      ++work_;
      if (is_done()) return;
      if (has_volume(box)) try_point(copy.pose.outer_point(even_point(box, ++points_)));
    }
  }

  void try_point(const Point& world) {
    Copy copy = copies_.front();
    for (std::optional<std::uint32_t> universe = 0; universe;) {
      copies_[*universe] = copy;
      const Cell* const cell = find_cell(*universe, copy.pose.own_point(world), world);
      if (cell == nullptr || cell->material) return;
      universe = enter(*cell, world, copy);
    }
  }

  /// Takes `copy` down to the universe that fills the cell at the point, and returns that universe.
  static std::optional<std::uint32_t> enter(const Cell& cell, const Point& world, Copy& copy) {
    const Pose motion = cell.motion.pose();
    copy = {copy.pose.holding(motion), own_box(motion, intersection_of(copy.window, cell.bounds))};
    if (!cell.lattice) return cell.universe;
    const auto turned = [&](const Point& point) {
      return cell.is_transposed ? Point{point[1], point[0], point[2]} : point;
    };
    const Point point = copy.pose.own_point(world), half = turned(cell.lattice->half_cell());
    const auto [place, from_centre] = cell.lattice->cell_at(turned(point));
    const Pose tile{point - turned(from_centre)};
    copy = {copy.pose.holding(tile),
            intersection_of(own_box(tile, copy.window), {half * -1, half})};
    return place > 0 && cell.tiles[place - 1] ? cell.tiles[place - 1] : cell.outer;
  }

  static Box own_box(const Pose& pose, const Box& outer) {
    const Axes inverse{pose.own_vector(world_axes[0]), pose.own_vector(world_axes[1]),
                       pose.own_vector(world_axes[2])};
    return Pose{pose.own_point({}), inverse}.outer_box(outer);
  }

  /// Returns the first cell that holds the point, and notes any later one that holds it too.
  const Cell* find_cell(std::uint32_t universe, const Point& point, const Point& world) {
    // Surfaces that are meant to coincide may differ by the rounding of their coefficients.
    const double margin = 1e-6 * (length_of(point) + model_.finest);
    const auto is_well_on = [&](const Region& side) { return is_deeper(side, point, margin); };
    const std::vector<Cell>& cells = model_.universes[universe].cells;
    std::optional<std::size_t> first;
    work_ += cells.size() + work_per_side;
    for (std::size_t place = 0; place < cells.size(); ++place) {
      const Cell& cell = cells[place];
      if (!holds_point(cell.bounds, point) || !cell.region.holds(is_well_on)) continue;
      if (!first) {
        first = place;
      } else if (!are_filled_alike(cells[*first], cell)) {
        found_.try_emplace({universe, *first, place}, world);
      }
    }
    return first ? &cells[*first] : nullptr;
  }

  /// Whether the point is on this side of its surface, and further from it than `margin`.
  bool is_deeper(const Region& side, const Point& point, double margin) {
    work_ += work_per_side;
    const auto& [polynomial, centre] = surfaces_[side.surface];
    const double depth =
        polynomial.value(point - centre) * (side.kind == Region::Kind::negative ? -1 : 1);
    return depth > 0 && depth > margin * length_of(polynomial.gradient(point - centre));
  }

  /// Work is counted in tests of a cell's box, and a side costs about as much as this many.
  static constexpr std::uint64_t work_per_side = 8;

  const Model& model_;
  std::vector<std::pair<Quadric, Point>> surfaces_;
  std::vector<Copy> copies_;  ///< There is one for each universe.
  Overlaps found_;
  std::uint64_t points_ = 0, work_ = 0;
};

/// Returns the cell's key, with its region too, since an imported model has no such keys.
std::string describe_cell(const Model& model, std::uint32_t universe, std::size_t place) {
  constexpr std::size_t most_shown = 60;
  const Universe& owner = model.universes[universe];
  const std::string& within = owner.cells[place].within;
  const std::string region =
      within.substr(0, most_shown) + (within.size() > most_shown ? "..." : "");
  return (universe == 0 ? "geometry.cells" : "geometry.universes." + owner.name) + "." +
         std::to_string(place) + (within.empty() ? " (all space)" : " (within '" + region + "')");
}

}  // namespace
}  // namespace csg

std::vector<std::string> overlap_warnings(const Scenario& scenario) {
  const auto* set = std::get_if<CellSet>(&scenario.geometry.shape);
  if (set == nullptr) return {};
  const csg::Model& model = *set->model;
  const auto overlaps =
      scenario.setup.remembered(*set, [&] { return csg::OverlapSearch(model).run(); });
  std::vector<std::string> warnings;
  for (const auto& [cells, point] : *overlaps) {
    const auto [universe, first, second] = cells;
    std::ostringstream text;
    text << "the cells " << csg::describe_cell(model, universe, first) << " and "
         << csg::describe_cell(model, universe, second) << " overlap at [" << point[0] << ", "
         << point[1] << ", " << point[2] << "] " << scenario.length_unit.name
         << ". A neutron there stays in the one that it entered first, so the results may be "
            "wrong. Take that space out of one of them";
    warnings.push_back(text.str());
  }
  return warnings;
}

}  // namespace mcsim
