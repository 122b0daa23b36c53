// From lists of solids, with their parts and lattices, to the tables that kernels search.
#include <algorithm>
#include <map>
#include <tuple>

#include "core/setup/compounds.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

static_assert(max_lattice_depth <= LatticeView::deepest);

/// A cylinder that is far longer than the world, as an endless vessel is often written, would lose
/// precision to its far ends. It is cut off where it has left the world.
Cylinder shortened(const Cylinder& cylinder, const Sphere& world) {
  const Point axis = normalised(cylinder.to - cylinder.from);
  const double length = length_of(cylinder.to - cylinder.from);
  const double middle = dot(world.center - cylinder.from, axis);
  const double first = std::max(middle - 2 * world.radius, 0.0);
  const double last = std::min(middle + 2 * world.radius, length);
  if (first >= last) return cylinder;
  return {first > 0 ? cylinder.from + axis * first : cylinder.from,
          last < length ? cylinder.from + axis * last : cylinder.to, cylinder.radius};
}

SolidView view_of(const Sphere& sphere) {
  const float radius = narrow(sphere.radius);
  return {narrow(sphere.center), radius, {}, Form::sphere, {radius, radius, radius}, 0, 0, 0, 0};
}

SolidView view_of(const Box& box) {
  return {narrow(box.min), 0, narrow(box.max), Form::box, {}, 0, 0, 0, 0};
}

SolidView view_of(const Cylinder& cylinder) {
  const auto& [from, to, radius] = cylinder;
  const double length = length_of(to - from);
  // Along an axis, neither its length nor its radius is rounded into the other's surfaces.
  const std::optional<int> aligned = aligned_axis(cylinder);
  Point scale{};
  scale.fill(aligned ? radius : radius + length);
  if (aligned) scale[*aligned] = length;
  return {narrow(from),
          narrow(radius),
          narrow(normalised(to - from)),
          Form::cylinder,
          narrow(scale),
          narrow(length),
          0,
          0,
          0};
}

/// These lists own what SolidTables points into.
struct SolidLists {
  std::vector<SolidView> solids;
  CompoundTables compounds;
  std::vector<LatticeView> lattices;
  std::vector<GridCell> lattice_cells;
  GridTables grids;
  GridCell universe{};
  Point lattice_scale{};
  MediumNumbers media;
};

/// Copies each part to wherever a list puts it. A part in a lattice becomes a universe instead,
/// which all the cells that hold it share.
class SolidCompiler {
 public:
  SolidCompiler(const Scenario& scenario, const SolidSet& set, const Frame& frame)
      : regions_(scenario.geometry.regions),
        most_listed_(tracks_by_woodcock(scenario) ? 8 : 4),
        made_{.solids = {},
              .compounds = {},
              .lattices = {},
              .lattice_cells = {},
              .grids = {},
              .media = MediumNumbers(scenario)} {
    const Pose pose{frame.origin * -1};
    const Solid& world = set.solids.front();
    const Box bounds = pose.outer_box(bounds_of(world.shape));
    world_ = {middle_of(bounds), length_of(bounds.max - bounds.min) / 2};
    Universe universe{bounds, true};
    add_shape(placed(world.shape, pose),
              made_.media.of(world.material.value(), regions_.number_of(world.name)), universe);
    add_list(std::span(set.solids).subspan(1), pose, 0, universe);
    find_shells(universe.entries);
    universe.entries.erase(universe.entries.begin());
    made_.universe = grid_of(universe);
  }

  SolidLists take() && { return std::move(made_); }

 private:
  struct Entry {
    std::uint32_t number;
    Shape shape;
    Box bounds;
  };
  struct Universe {
    Box domain;  ///< No history is ever outside it.
    bool is_world;
    std::uint32_t copy = 0;  ///< See copy_for.
    std::vector<Entry> entries{};
    std::vector<Box> lattice_bounds{};
  };

  /// Returns a length that is far above the rounding of any point of the world.
  [[nodiscard]] double margin() const {
    return 0x1p-19 * (length_of(world_.center) + world_.radius);
  }

  void add_entry(const SolidView& view, Shape shape, const Box& bounds, Universe& universe) {
    if (made_.solids.size() > 2 * max_placed_solids)
      throw InputError(
          "geometry.solids",
          "its lattices use too many parts, counting each for every pitch and name that it has");
    universe.entries.push_back({count_of(made_.solids), std::move(shape), bounds});
    made_.solids.push_back(view);
  }

  void add_shape(Shape shape, std::uint32_t medium, Universe& universe) {
    if (const auto* cylinder = std::get_if<Cylinder>(&shape); cylinder && universe.is_world)
      shape = shortened(*cylinder, world_);
    const Box bounds = intersection_of(bounds_of(shape), widened(universe.domain, 4 * margin()));
    if (!has_volume(bounds)) return;
    const auto of_compound = [&](const auto& /*kind*/) {
      // Nothing is further from any origin than this, even in a lattice that has no end along z.
      const Box near =
          intersection_of(bounds, widened({}, 4 * (length_of(world_.center) + world_.radius)));
      const auto [first, count, scale] =
          made_.compounds.add(shape, has_volume(near) ? near : bounds);
      const Box hull = widened(bounds, 0x1p-14 * scale);
      return SolidView{narrow(hull.min),
                       0,
                       narrow(hull.max),
                       Form::compound,
                       narrow({scale, scale, scale}),
                       0,
                       0,
                       first,
                       count};
    };
    SolidView view =
        std::visit(Overloaded{[](const Sphere& one) { return view_of(one); },
                              [](const Box& one) { return view_of(one); },
                              [](const Cylinder& one) { return view_of(one); }, of_compound},
                   shape);
    view.medium = medium;
    add_entry(view, std::move(shape), bounds, universe);
  }

  /// The shapes of a union become solids of their own, so that the grid can tell them apart.
  void add_united(const Shape& shape, const Pose& pose, std::uint32_t medium, Universe& universe) {
    const auto* combination = std::get_if<Combination>(&shape);
    if (const auto* moved = std::get_if<Moved>(&shape)) {
      add_united(moved->operand->shape, pose.holding(moved->pose), medium, universe);
    } else if (combination && combination->operation == Combination::Operation::union_of) {
      for (const Operand& operand : combination->operands)
        add_united(operand.shape, pose, medium, universe);
    } else {
      add_shape(placed(shape, pose), medium, universe);
    }
  }

  void add_list(std::span<const Solid> solids, const Pose& pose, std::uint32_t outer_region,
                Universe& universe) {
    for (const Solid& solid : solids) {
      const std::uint32_t region =
          solid.name.empty() ? outer_region : regions_.number_of(solid.name);
      if (!solid.placement) {
        add_united(solid.shape, pose, made_.media.of(solid.material.value(), region), universe);
        continue;
      }
      const Pose own = pose.holding(solid.placement->pose);
      std::visit(
          Overloaded{
              [&](const PartPointer& part) { add_list(part->solids, own, region, universe); },
              [&](const Lattice& lattice) { add_lattice(lattice, own, region, universe); }},
          solid.placement->content);
    }
  }

  /// Nested spheres are the usual model of a head, a cell or a critical assembly. A history between
  /// two of them needs no search until it meets one.
  void find_shells(std::span<const Entry> entries) {
    constexpr std::size_t most_compared = 1000;
    const Shape& world = entries.front().shape;
    for (std::size_t own = 0; own < entries.size() && entries.size() <= most_compared; ++own) {
      const auto* sphere = std::get_if<Sphere>(&entries[own].shape);
      if (sphere == nullptr) continue;
      const auto* round_world = std::get_if<Sphere>(&world);
      if (round_world ? length_of(sphere->center - round_world->center) + sphere->radius >
                            round_world->radius
                      : overlap(world, bounds_of(*sphere)) != Overlap::whole)
        continue;
      double hole = 0, reach = 0;  // How far from its centre the later solids go.
      for (const Entry& later : entries.subspan(own + 1)) {
        const auto* ball = std::get_if<Sphere>(&later.shape);
        const Sphere around = ball ? *ball
                                   : Sphere{middle_of(later.bounds),
                                            length_of(later.bounds.max - later.bounds.min) / 2};
        const double apart = length_of(around.center - sphere->center);
        if (ball && apart == 0) hole = std::max(hole, ball->radius);
        if (apart - around.radius < sphere->radius) reach = std::max(reach, apart + around.radius);
      }
      if (reach > hole) continue;
      made_.solids[entries[own].number].count = 1;
      made_.solids[entries[own].number].length = narrow(hole);
    }
  }

  GridCell universe_of(const Part* part, const Point& half_cell, std::uint32_t region,
                       std::uint32_t copy) {
    if (part == nullptr) return {};
    const auto key = std::tuple(part, half_cell, region, copy);
    if (const auto found = universes_.find(key); found != universes_.end()) return found->second;
    Universe universe{intersection_of({half_cell * -1, half_cell}, widened({}, 1e13)), false, copy};
    add_list(part->solids, {}, region, universe);
    return universes_[key] = grid_of(universe);
  }

  std::uint32_t first_cell_of(const Lattice& lattice, std::uint32_t region, std::uint32_t copy) {
    const auto key = std::tuple(&lattice, region, copy);
    if (const auto found = first_cells_.find(key); found != first_cells_.end())
      return found->second;
    std::vector<GridCell> by_word{GridCell{}};
    for (const auto& [word, part] : lattice.key)
      by_word.push_back(universe_of(part.get(), lattice.half_cell(), region, copy));
    const auto first = count_of(made_.lattice_cells);
    if (lattice.cells.empty()) made_.lattice_cells.push_back(by_word[1]);
    for (const std::uint16_t word : lattice.cells) made_.lattice_cells.push_back(by_word[word]);
    return first_cells_[key] = first;
  }

  /// A history knows its solid by number alone, so no two solids at one point may have the same.
  /// Hence a lattice that may overlap an earlier one gets its own copy of each of its universes.
  std::uint32_t copy_for(const Box& bounds, Universe& universe) {
    constexpr std::size_t most_compared = 4096;
    const auto overlaps = [&](const Box& other) {
      return has_volume(intersection_of(bounds, other));
    };
    const bool is_apart = universe.lattice_bounds.size() < most_compared &&
                          std::ranges::none_of(universe.lattice_bounds, overlaps);
    universe.lattice_bounds.push_back(bounds);
    return is_apart ? universe.copy : ++copies_;
  }

  void add_lattice(const Lattice& lattice, const Pose& pose, std::uint32_t region,
                   Universe& universe) {
    const Box bounds =
        intersection_of(pose.outer_box(lattice.bounds), widened(universe.domain, 4 * margin()));
    if (!has_volume(bounds)) return;
    const Pose own = pose.holding({lattice.first});
    // Along z, a lattice without layers leaves the ends to its parts.
    const Point slack{0, 0, lattice.has_layers ? 0 : 64 * margin()};
    const std::uint32_t first_cell = first_cell_of(lattice, region, copy_for(bounds, universe));
    made_.lattices.push_back({tiling_of(lattice, first_cell), own_frame(own),
                              narrow(lattice.bounds.min - lattice.first - slack),
                              narrow(lattice.bounds.max - lattice.first + slack)});
    note_scale(lattice, own, universe.is_world);
    SolidView view{};
    view.form = Form::lattice;
    view.first = static_cast<std::uint32_t>(made_.lattices.size() - 1);
    add_entry(view, placed(intersection_of(lattice.bounds, widened({}, 1e13)), pose), bounds,
              universe);
  }

  /// A rotation mixes the rounding of all three coordinates, and hexagons that of x and y.
  void note_scale(const Lattice& lattice, const Pose& pose, bool is_in_world) {
    Point& scale = made_.lattice_scale;
    const double whole = length_of(pose.origin) + length_of(world_.center) + world_.radius;
    const Point size = lattice.bounds.max - lattice.bounds.min;
    const bool mixes_all = !pose.is_upright() || std::abs(pose.axes[2][2]) != 1;
    for (int axis = 0; axis < 3; ++axis) {
      double own = std::abs(pose.origin[axis]) + lattice.pitch[axis];
      if (axis < 2 && (lattice.type == LatticeType::hexagonal || !is_in_world))
        own += std::max(size[0], size[1]);
      scale[axis] = std::max(scale[axis], mixes_all ? whole : own);
    }
  }

  GridCell grid_of(const Universe& universe) {
    if (universe.entries.empty()) return {};
    const std::vector<Entry>& entries = universe.entries;
    GridRequest request{no_space, {}, {}, most_listed_, 0, 0.05, margin()};
    std::vector<const Entry*> owners(entries.back().number + 1 - entries.front().number);
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      request.domain = hull_of(request.domain, entry->bounds);
      request.items.push_back(entry->number);
      owners[entry->number - entries.front().number] = &*entry;
    }
    request.overlap = [&](std::uint32_t number, const Box& box) {
      const Entry& entry = *owners[number - entries.front().number];
      if (!has_volume(intersection_of(entry.bounds, box))) return Overlap::none;
      const Overlap found = overlap(entry.shape, box);
      return made_.solids[number].form == Form::lattice ? std::min(found, Overlap::part) : found;
    };
    const auto count = static_cast<double>(entries.size());
    // A few solids are quicker to try in turn, and without a grid a history's safe ball is larger.
    request.most_entries = count <= 8 ? 0 : std::min({64 * count * count, 2e6 + 400 * count, 4e7});
    return made_.grids.add(request);
  }

  const Regions& regions_;
  /// A cell of a grid should list at most this many solids. Woodcock's method allows more, since it
  /// tests a point against each, which is quicker than a ray.
  std::size_t most_listed_;
  SolidLists made_;
  Sphere world_{};
  std::uint32_t copies_ = 0;
  std::map<std::tuple<const Part*, Point, std::uint32_t, std::uint32_t>, GridCell> universes_;
  std::map<std::tuple<const Lattice*, std::uint32_t, std::uint32_t>, std::uint32_t> first_cells_;
};

/// Whether the ray comes into the world through a face that is neither a mirror nor periodic.
bool enters_from_outside(const Solids& solids, const Geometry& geometry, const Ray<float>& ray) {
  const FaceAhead face = solids.entry_of<PortableMath>(ray.point, ray.direction, false).face;
  const Point onward = widen(face.onward);
  const auto axis =
      std::ranges::max_element(onward, {}, [](double part) { return std::abs(part); }) -
      onward.begin();
  return face.distance < endless && lets_out(geometry.boundaries[axis][onward[axis] > 0 ? 0 : 1]);
}

}  // namespace

double solids_scale(const Scenario& scenario) {
  double scale = finest_width(*geometry_features(scenario));
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  for (std::size_t index = 0; index < is_used.size(); ++index) {
    if (!is_used[index]) continue;
    const Material& material = scenario.materials[index];
    const float attenuation = scenario.particle == Particle::optical
                                  ? narrow(material.optical.mua) + narrow(material.optical.mus)
                                  : narrow(typical_rates(scenario, material).collision);
    if (attenuation > 0) scale = std::min(scale, 16.0 / attenuation);
  }
  return scale;
}

Solids make_geometry(const Scenario& scenario, const Frame& frame, const SolidSet& set,
                     Media& media, TableStore& store) {
  const Sphere world = sphere_around(scenario.geometry);
  const bool by_woodcock = tracks_by_woodcock(scenario);
  const auto lists = scenario.setup.remembered(
      std::tuple(set, frame.origin, media.size(), scenario.geometry.regions.names, by_woodcock),
      [&] { return SolidCompiler(scenario, set, frame).take(); });
  lists->media.extend(media);
  const double size = length_of(frame.point(world.center)) + world.radius;
  // The second bound keeps the step to a waypoint long enough to move any point of the world.
  const double sure_distance =
      std::max(0x1p12 * finest_width(*geometry_features(scenario)), 0x1p-18 * size);
  std::uint32_t forms_held = lists->grids.nodes.empty() ? 0 : forms::in_grids;
  for (const SolidView& solid : lists->solids) forms_held |= forms::bit_of(solid.form);
  const auto view_in = [&](TableStore& place) {
    const SolidView& first = lists->solids.front();
    const Vec3<float> margin = (magnitudes(first.a) + magnitudes(first.b)) * 0x1p-20F;
    return Solids{
        {place.share(lists->solids, lists), place.share(lists->compounds.terms, lists),
         lists->compounds.keep_meshes(place), place.share(lists->lattices, lists),
         place.share(lists->lattice_cells, lists), share_grids(lists->grids, lists, place),
         lists->universe, narrow(lists->lattice_scale), narrow(solids_scale(scenario)),
         narrow(sure_distance), narrow(2.1 * world.radius)},
        outer_faces(scenario.geometry, 0),
        outer_faces(scenario.geometry, 1),
        outer_faces(scenario.geometry, 2),
        surroundings(scenario),
        false,
        by_woodcock,
        by_woodcock && first.form == Form::box,
        first.a + margin,
        first.b - margin,
        forms_held};
  };
  Solids view = view_in(store);
  if (const auto centre = flat_beam_centre(scenario, frame)) {
    HostTables on_host;  // The tables in `store` may be on a GPU.
    view.beam_from_outside = enters_from_outside(view_in(on_host), scenario.geometry, *centre);
  }
  return view;
}

}  // namespace mcsim
