// From surfaces, cells and universes to the tables that kernels read.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/setup/compounds.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace csg {
namespace {

constexpr std::size_t most_compiled_cells = std::size_t{1} << (30 - fill::width_bits - 2);

std::uint32_t bits_for(std::size_t count) { return std::bit_width(count - 1); }

template <class T>
std::uint32_t size_of(const std::vector<T>& table) {
  return static_cast<std::uint32_t>(table.size());
}

/// The frame that takes a point on a periodic plane to its place on the partner. Planes that are
/// not parallel are turned onto each other about the line in which they meet.
Pose periodic_frame(const Model& model, std::uint32_t number, const Point& origin) {
  const auto outward = [&](std::uint32_t surface) {
    const Quadric plane = model.surfaces[surface].polynomial();
    const double sign = is_used_from_below(model, surface) ? 1 : -1;
    const Point normal = Point{plane.x, plane.y, plane.z} * sign;
    return std::pair(normal, -sign * plane.constant - dot(normal, origin));
  };
  const auto [own, own_level] = outward(number);
  const auto [other, other_level] = outward(model.surfaces[number].partner);
  const Point spin = cross(own, other);
  const double cosine = -dot(own, other);
  if (length_of(spin) < 1e-9) return {own * (own_level + other_level)};
  Pose pose;
  // This is the turn from the partner back to the plane itself, by Rodrigues's formula.
  for (Point& axis : pose.axes)
    axis = axis * cosine + cross(spin, axis) + spin * (dot(spin, axis) / (1 + cosine));
  const Point pivot =
      (cross(other, spin) * own_level + cross(spin, own) * other_level) * (1 / dot(spin, spin));
  pose.origin = pivot - pose.outer_vector(pivot);
  return pose;
}

struct CellTables {
  std::vector<CellView<float>> cells{};
  /// A vector of lanes reads the first side even if no cell has any.
  std::vector<Side<float>> sides{{}};
  std::vector<SideLinks> links{{}};
  std::vector<std::uint32_t> neighbours{SideLinks::outside_cell}, tiles{}, skin{};
  std::vector<GeneralQuadric> quadrics{};
  std::vector<OwnFrame> frames{{}};
  std::vector<UniverseLattice> lattices{};
  std::uint32_t root = 0;
  Point scale_weights{};
  double least_scale = 0;
  MediumNumbers media;
};

/// A universe is compiled again for each name that it is given, since that decides its media. The
/// copies share their sides.
class CellCompiler {
 public:
  CellCompiler(const Scenario& scenario, const Model& model, const Point& origin)
      : model_(model),
        regions_(scenario.geometry.regions),
        origin_(origin),
        made_{.media = MediumNumbers(scenario)} {
    made_.least_scale = model.finest;
    made_.root = universe_fill(0, 0);
    made_.skin.push_back(SideLinks::outside_cell);
  }

  CellTables tables() && { return std::move(made_); }

 private:
  using SideRanges = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  /// Only the root universe is moved to the kernel's origin.
  [[nodiscard]] Point origin_of(std::uint32_t universe) const {
    return universe == 0 ? origin_ : Point{};
  }

  void note_dependence(const Point& weights) {
    for (int axis = 0; axis < 3; ++axis)
      made_.scale_weights[axis] = weights[axis] != 0 ? 1 : made_.scale_weights[axis];
  }

  std::uint32_t add_frame(const Pose& pose) {
    if (pose == Pose{}) return 0;
    if (pose.axes[2] != world_axes[2]) note_dependence({1, 1, 1});
    if (pose.axes != world_axes) note_dependence({1, 1, 0});
    made_.least_scale = std::max(made_.least_scale, length_of(pose.origin));
    made_.frames.push_back(own_frame(pose));
    return size_of(made_.frames) - 1;
  }

  Side<float> view_of(const Surface& surface, double sign, const Point& origin) {
    const Quadric q = surface.polynomial();
    const Point centre = surface.centre() - origin;
    if (surface.is_plane()) {
      const Point normal = Point{q.x, q.y, q.z} * sign;
      note_dependence(normal);
      return {narrow(normal), narrow(dot(normal, centre) - sign * q.constant), {}, 0};
    }
    if (surface.is_round()) {
      const Point weights = Point{q.xx, q.yy, q.zz} * sign;
      note_dependence(weights);
      const auto radius = bits_as<std::uint32_t>(narrow(std::sqrt(-q.constant)));
      return {narrow(weights), narrow(-sign * q.constant), narrow(centre),
              (radius & ~Side<float>::all_flags) | Side<float>::is_round};
    }
    // Its gradient must fit a float, whatever scale its coefficients were given on.
    const std::array terms{q.xx, q.yy, q.zz, q.xy, q.yz, q.xz, q.x, q.y, q.z};
    const double s =
        sign / std::abs(std::ranges::max(terms, {}, [](double x) { return std::abs(x); }));
    note_dependence({1, 1, 1});
    made_.quadrics.push_back({s * q.xx, s * q.yy, s * q.zz, s * q.xy, s * q.yz, s * q.xz, s * q.x,
                              s * q.y, s * q.z, s * q.constant});
    made_.least_scale = std::max(made_.least_scale, length_of(centre));
    return {
        {}, bits_as<float>(size_of(made_.quadrics) - 1), narrow(centre), Side<float>::is_general};
  }

  std::uint32_t boundary_of(std::uint32_t surface) {
    const Condition condition = model_.surfaces[surface].boundary;
    if (condition != Condition::periodic) {
      return std::array{0U, face::leaves, face::mirrors,
                        face::mirrors | face::diffuses}[static_cast<std::size_t>(condition)];
    }
    const auto [entry, is_new] = periodic_frames_.try_emplace(surface, size_of(made_.frames));
    if (is_new) {
      made_.frames.push_back(own_frame(periodic_frame(model_, surface, origin_)));
      // A point that is carried across rounds as the shift does, even if it lands near zero.
      made_.least_scale = std::max(made_.least_scale, length_of(widen(made_.frames.back().origin)));
    }
    return face::wraps | entry->second << SideLinks::kind_bits;
  }

  /// Adds the region's sides in order. `links` says what follows if a point is in it, or is not.
  void add_region(const Region& region, std::uint32_t universe, SideLinks links, bool is_optional) {
    if (region.is_side()) {
      Side<float> side =
          view_of(model_.surfaces[region.surface], region.kind == Region::Kind::negative ? 1 : -1,
                  origin_of(universe));
      links.boundary = boundary_of(region.surface);
      side.radius_and_flags |= (is_optional ? Side<float>::is_optional : 0) |
                               (links.boundary != 0 ? Side<float>::is_boundary : 0);
      if (links.boundary != 0 && universe == 0) made_.skin.push_back(size_of(made_.sides));
      made_.sides.push_back(side);
      made_.links.push_back(links);
      return;
    }
    const bool is_union = region.kind == Region::Kind::any_of;
    for (const Region& part : region.parts) {
      SideLinks own = links;
      if (&part != &region.parts.back()) {
        std::uint32_t& next = is_union ? own.if_beyond : own.if_within;
        next = size_of(made_.sides);
        part.for_each_side([&](const Region& /*side*/) { ++next; });
      }
      add_region(part, universe, own, is_optional || is_union);
    }
  }

  void link_neighbours(const std::vector<Cell>& cells, const SideRanges& ranges) {
    using Key = std::pair<std::uint32_t, bool>;
    const auto key_of = [](const Region& side, bool is_flipped) {
      return Key{side.surface, (side.kind == Region::Kind::negative) != is_flipped};
    };
    std::map<Key, std::vector<std::uint32_t>> users;
    for (std::uint32_t place = 0; place < cells.size(); ++place) {
      cells[place].region.for_each_side([&](const Region& side) {
        std::vector<std::uint32_t>& list = users[key_of(side, false)];
        if (list.empty() || list.back() != place) list.push_back(place);
      });
    }
    std::map<Key, std::uint32_t> starts;
    for (const auto& [key, list] : users) {
      starts[key] = size_of(made_.neighbours);
      made_.neighbours.insert(made_.neighbours.end(), list.begin(), list.end());
      made_.neighbours.push_back(SideLinks::outside_cell);
    }
    for (std::size_t place = 0; place < cells.size(); ++place) {
      std::uint32_t number = ranges[place].first;
      cells[place].region.for_each_side([&](const Region& side) {
        made_.links[number++].neighbours = starts[key_of(side, true)];
      });
    }
  }

  const SideRanges& sides_of(std::uint32_t universe) {
    const auto [entry, is_new] = sides_.try_emplace(universe);
    if (!is_new) return entry->second;
    for (const Cell& cell : model_.universes[universe].cells) {
      const std::uint32_t first = size_of(made_.sides);
      add_region(cell.region, universe, {SideLinks::within_cell, SideLinks::outside_cell, 0, 0},
                 false);
      entry->second.emplace_back(first, size_of(made_.sides));
    }
    link_neighbours(model_.universes[universe].cells, entry->second);
    return entry->second;
  }

  std::uint32_t lattice_fill(const Cell& cell, std::uint32_t region) {
    const Lattice& lattice = cell.lattice.value();
    const std::uint32_t outer = cell.outer ? universe_fill(*cell.outer, region) : fill::nothing;
    std::vector<std::uint32_t> fills{outer};
    for (const std::optional<std::uint32_t>& tile : cell.tiles)
      fills.push_back(tile ? universe_fill(*tile, region) : outer);
    const std::uint32_t first_tile = size_of(made_.tiles);
    if (lattice.cells.empty()) made_.tiles.push_back(fills[1]);
    for (const std::uint16_t place : lattice.cells) made_.tiles.push_back(fills[place]);
    note_dependence(lattice.pitch);
    made_.least_scale = std::max(made_.least_scale, length_of(lattice.first));
    made_.lattices.push_back({tiling_of(lattice, first_tile), narrow(lattice.first),
                              bits_for(lattice.counts[0]), bits_for(lattice.counts[1]), outer,
                              cell.is_transposed});
    return fill::lattice | (size_of(made_.lattices) - 1) << fill::width_bits | path_bits(lattice);
  }

  std::uint32_t universe_fill(std::uint32_t universe, std::uint32_t outer_region) {
    const std::vector<Cell>& cells = model_.universes[universe].cells;
    const std::uint32_t first = size_of(made_.cells);
    const auto [entry, is_new] =
        fills_.try_emplace({universe, outer_region},
                           fill::universe | first << fill::width_bits | bits_for(cells.size()));
    if (!is_new) return entry->second;
    if (first + cells.size() + made_.tiles.size() / 32 > most_compiled_cells) {
      throw InputError("geometry.cells",
                       "each named cell takes a copy of the universes in it, and there are too "
                       "many of those; name fewer of the cells that have a 'fill' or a 'lattice'");
    }
    made_.cells.resize(first + cells.size());
    const SideRanges& ranges = sides_of(universe);
    for (std::size_t place = 0; place < cells.size(); ++place) {
      const Cell& cell = cells[place];
      const std::uint32_t region = cell.name.empty() ? outer_region : regions_.number_of(cell.name);
      CellView<float> view{ranges[place].first, ranges[place].second, 0, 0};
      if (cell.material) {
        view.fill = made_.media.of(*cell.material, region) << fill::width_bits;
      } else {
        view.frame = add_frame(Pose{origin_of(universe) * -1}.holding(cell.motion.pose()));
        view.fill =
            cell.universe ? universe_fill(*cell.universe, region) : lattice_fill(cell, region);
      }
      made_.cells[first + place] = view;
    }
    made_.cells[first + cells.size() - 1].frame |= CellView<float>::is_last;
    return entry->second;
  }

  const Model& model_;
  const Regions& regions_;
  Point origin_;
  CellTables made_;
  std::map<std::uint32_t, SideRanges> sides_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> fills_;
  std::map<std::uint32_t, std::uint32_t> periodic_frames_;
};

}  // namespace
}  // namespace csg

Cells make_geometry(const Scenario& scenario, const Frame& frame, const CellSet& set, Media& media,
                    TableStore& store) {
  const auto made = scenario.setup.remembered(
      std::tuple(set, frame.origin, scenario.materials.size()),
      [&] { return csg::CellCompiler(scenario, *set.model, frame.origin).tables(); });
  made->media.extend(media);
  return {{store.share(made->cells, made), store.share(made->sides, made),
           store.share(made->links, made), store.share(made->neighbours, made),
           store.share(made->quadrics, made), store.share(made->frames, made),
           store.share(made->lattices, made), store.share(made->tiles, made), made->root,
           narrow(made->scale_weights), narrow(made->least_scale)},
          store.share(made->skin, made),
          surroundings(scenario)};
}

}  // namespace mcsim
