// The three questions that are asked of a list of solids: which is at a point, where a ray leaves
// it, and how much room there is around a point. Each runs for one lane.
#pragma once

#include "core/kernel/geometry/lattice.hpp"
#include "core/kernel/geometry/solid.hpp"

namespace mcsim {

/// Solid 0 is the world. The others are in universes: that of the world, and one for each part in a
/// lattice. A universe is a grid whose cells list the latest solid first.
struct SolidTables {
  /// These stand for a history's solid under Woodcock's method, which sees only the world, and
  /// where it is not known.
  static constexpr std::uint32_t any_solid = ~0U, unknown = ~1U;

  const SolidView* solids;
  const Term* terms;
  const TriangleMesh* meshes;
  const LatticeView* lattices;
  const GridCell* lattice_cells;  ///< The universe in each.
  CellGrids grids;
  GridCell universe;
  Vec3<float> lattice_scale;  ///< As SolidView::scale, for the way into any lattice.
  float least_scale;          ///< Stands for the size of coordinates near zero.
  /// From further away than this, rounding can hide a thin solid behind its neighbour. A flight
  /// then stops short, at a waypoint, and looks again.
  float sure_distance;
  float span;  ///< No line within the world is as long.

  [[nodiscard]] MCSIM_INLINE Compound compound(const SolidView& solid) const {
    return {terms + solid.first, solid.count, meshes};
  }

  /// `side` is the sign that the caller expects, or 0.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const SolidView& solid, const Vec3<float>& point,
                                       float side = 0) const {
    if (!solid.is(Form::compound)) return solid.gap<Math>(point);
    const float beyond = gap_to_box(solid.a, solid.b, point);
    return beyond > 0 && side == 0 ? beyond
                                   : max(beyond, gap_to<Math>(compound(solid), point, side));
  }

  /// A step along `normal` that rounding cannot undo, for a surface whose numbers have this
  /// `scale`.
  [[nodiscard]] MCSIM_INLINE float nudge(const Vec3<float>& scale, const Vec3<float>& point,
                                         const Vec3<float>& normal) const {
    return 0x1p-21F * (dot(magnitudes(point) + scale, magnitudes(normal)) + least_scale);
  }

  /// Goes through what is near a point, from the latest to the earliest, and down into lattices.
  /// It returns true as soon as `on_solid` does. The calls are in the coordinates of a universe:
  ///   on_cell(neighbourhood, point, direction)
  ///   on_lattice(lattice, point, direction, is_within, to_world), from its cell's centre if within
  ///   on_solid(number, point, direction, is_in_lattice, to_world), first for the world if asked
  template <class OnCell, class OnLattice, class OnSolid>
  MCSIM_INLINE bool scan(const Vec3<float>& point, const Vec3<float>& direction, bool with_world,
                         bool with_others, OnCell on_cell, OnLattice on_lattice,
                         OnSolid on_solid) const {
    struct Level {
      Vec3<float> point, direction;
      std::uint32_t next, lattice;
    };
    Level above[LatticeView::deepest];
    std::uint32_t depth = 0;
    const auto to_world = [&](Vec3<float> vector) MCSIM_LAMBDA {
      for (std::uint32_t level = depth; level-- > 0;)
        vector = lattices[above[level].lattice].frame.outer_vector(vector);
      return vector;
    };
    Level here{point, direction, 0, 0};
    GridCell entered = with_others ? universe : GridCell{};
    for (bool enters = true;; with_world = false) {
      if (enters) {
        here.next = entered.content;
        if ((forms::possible & forms::in_grids) != 0 && entered.reach == GridCell::divided) {
          const Neighbourhood near = grids.around(entered, here.point);
          on_cell(near, here.point, here.direction);
          here.next = near.cell.content;
        }
        enters = false;
      }
      const std::uint32_t number = with_world ? 0 : grids.lists[here.next++];
      if (number == end_of_list) {
        if (depth == 0) return false;
        here = above[--depth];
      } else if (!solids[number].is(Form::lattice)) {
        if (on_solid(number, here.point, here.direction, depth > 0, to_world)) return true;
      } else {
        here.lattice = solids[number].first;
        const LatticeView& lattice = lattices[here.lattice];
        const Vec3<float> own = lattice.frame.own_point(here.point);
        const Vec3<float> heading = lattice.frame.own_vector(here.direction);
        const bool is_within = gap_to_box(lattice.low, lattice.high, own) <= 0;
        const LatticeView::Cell cell = lattice.cell_at(own);
        above[depth++] = here;
        here = {is_within ? cell.point : own, heading, 0, 0};
        on_lattice(lattice, here.point, heading, is_within, to_world);
        enters = is_within && lattice.has(cell.index);
        if (enters) entered = lattice_cells[lattice.number_of(cell.index)];
      }
    }
  }
};

struct SolidAtPoint {
  std::uint32_t number;  ///< The world's if there is no other, even outside it.
  float to_wall;         ///< The distance to the nearest wall of a lattice's cell.
};

template <class Math>
MCSIM_SEARCH SolidAtPoint solid_at(const SolidTables& tables, const Vec3<float>& point) {
  SolidAtPoint found{0, endless};
  tables.scan(
      point, {}, false, true, [](const auto&... /*cell*/) MCSIM_LAMBDA {},
      [&](const LatticeView& lattice, const Vec3<float>& own, const Vec3<float>& /*direction*/,
          bool is_within, const auto& /*to_world*/)
          MCSIM_LAMBDA { found.to_wall = min(found.to_wall, lattice.clearance(own, is_within)); },
      [&](std::uint32_t number, const Vec3<float>& own, const auto&... /*rest*/) MCSIM_LAMBDA {
        const bool holds = tables.gap<Math>(tables.solids[number], own) <= 0;
        if (holds) found.number = number;
        return holds;
      });
  return found;
}

/// The next face along a ray.
struct FaceAhead {
  static constexpr std::uint32_t is_at_hand = 1;  ///< The ray has hardly moved since its last face.
  static constexpr std::uint32_t is_wall = 2;     ///< It need not part two solids.
  static constexpr std::uint32_t is_flat = 4;
  static constexpr std::uint32_t is_of_compound = 8;
  static constexpr std::uint32_t all_flags = 15;

  float distance;
  Vec3<float> onward;  ///< Its unit normal, on the side that the ray heads for.
  float shift;         ///< Along that, from where the flight ends to the face itself.
  float step;          ///< See SolidTables::nudge.
  std::uint32_t flags;
};

/// Where a ray goes into a solid or out of it, if that is within `limit`.
template <class Math>
MCSIM_INLINE Crossing crossing_of(const SolidTables& tables, const SolidView& solid,
                                  const Vec3<float>& point, const Vec3<float>& direction,
                                  bool entering, float step, float limit) {
  if (solid.is(Form::compound)) {
    if (entering && gap_to_box(solid.a, solid.b, point) > limit) return {endless, {}};
    return first_crossing<Math>(tables.compound(solid), point, direction, entering, step, limit);
  }
  const Chord chord = solid.chord<Math>(point, direction);
  const bool is_met =
      chord.exists() || (chord.enter == chord.exit && chord.enter > tables.sure_distance);
  // A collision may be rounded to just inside a solid that it is about to enter.
  const bool enters = is_met && chord.enter + chord.exit > 0 && chord.enter > -64 * step;
  const float distance = entering ? chord.enter : chord.exit;
  if ((entering && !enters) || distance > limit) return {endless, {}};
  return {distance, solid.tangent<Math>(along(point, direction, max(distance, 0.F)),
                                        entering ? chord.enter_surface : chord.exit_surface)};
}

/// A region ends where its solid or the world does, where a later solid begins, or at the wall of a
/// lattice's cell. The distance is infinite if none of those is within `reach`.
template <class Math>
MCSIM_SEARCH FaceAhead look_ahead(const SolidTables& tables, const Vec3<float>& point,
                                  const Vec3<float>& direction, std::uint32_t current,
                                  float reach) {
  FaceAhead face{__builtin_inff(), {}, 0, 0, 0};
  Vec3<float> from = point, on_face{};
  float passed = 0, limit = min(reach, tables.span), to_cell_wall = endless;
  const auto take = [&](const Crossing& crossing, const Vec3<float>& normal, float scale,
                        std::uint32_t flags) MCSIM_LAMBDA {
    const float distance = max(crossing.distance, 0.F);
    if (!(passed + distance < face.distance)) return;
    limit = face.distance = passed + distance;
    on_face = along(along(from, direction, distance), normal, -crossing.tangent.offset);
    face.onward = normal * (dot(normal, direction) < 0 ? -1.F : 1.F);
    face.step = fma(scale, 0x1p-21F, tables.nudge({}, on_face, normal));
    face.flags = flags | (crossing.tangent.is_flat ? FaceAhead::is_flat : 0);
  };
  const auto on_cell = [&](const Neighbourhood& near, const Vec3<float>& own,
                           const Vec3<float>& heading) MCSIM_LAMBDA {
    to_cell_wall = min(to_cell_wall, near.distance_to_wall<Math>(own, heading));
  };
  const auto on_lattice = [&](const LatticeView& lattice, const Vec3<float>& own,
                              const Vec3<float>& heading, bool is_within,
                              const auto& to_world) MCSIM_LAMBDA {
    const Crossing wall = lattice.wall_ahead<Math>(own, heading, is_within);
    if (wall.distance > limit - passed) return;
    const Vec3<float> normal = to_world(wall.tangent.normal);
    take(wall, normal, dot(tables.lattice_scale, magnitudes(normal)), FaceAhead::is_wall);
  };
  const auto on_solid = [&](std::uint32_t number, const Vec3<float>& own,
                            const Vec3<float>& heading, bool is_in_lattice,
                            const auto& to_world) MCSIM_LAMBDA {
    const SolidView& solid = tables.solids[number];
    const bool is_around = number == current || number == 0;
    if (!is_around && solid.is_missed(own, heading)) return false;
    const Vec3<float> extra = is_in_lattice ? tables.lattice_scale : Vec3<float>{};
    const float step = tables.nudge(solid.scale + extra, from, heading);
    const Crossing crossing =
        crossing_of<Math>(tables, solid, own, heading, !is_around, step,
                          number == 0 ? limit : min(limit - passed, to_cell_wall));
    if (crossing.distance < endless) {
      const Vec3<float> normal = to_world(crossing.tangent.normal);
      take(crossing, normal,
           dot(solid.scale, magnitudes(crossing.tangent.normal)) + dot(extra, magnitudes(normal)),
           (passed + crossing.distance < step ? FaceAhead::is_at_hand : 0) |
               (solid.is(Form::compound) ? FaceAhead::is_of_compound : 0));
    }
    return number == current && number != 0;
  };

  const bool sees_solids = current != SolidTables::any_solid;
  bool is_lost = false;
  for (bool is_first = true;; is_first = false) {
    const bool found =
        tables.scan(from, direction, is_first, sees_solids, on_cell, on_lattice, on_solid);
    is_lost = !found && sees_solids && current != 0;
    if (is_lost || passed + to_cell_wall >= limit) break;
    passed = further(passed, to_cell_wall);
    from = along(point, direction, passed);
    to_cell_wall = endless;
  }
  const bool has_face = face.distance < endless;
  const SolidView& world = tables.solids[0];
  if (!has_face && world.is(Form::compound) &&
      (reach >= tables.span || gap_to_box(world.a, world.b, point) > 0))
    is_lost = true;

  // A wall across the ray makes it find its solid anew. Rounding must have misplaced one that is
  // lost.
  if (is_lost ? passed < face.distance : has_face && face.distance > tables.sure_distance) {
    const float distance = is_lost ? passed : face.distance * (1 - 0x1p-12F);
    return {distance, direction, 0,
            tables.nudge(tables.lattice_scale, along(point, direction, distance), direction),
            FaceAhead::is_wall};
  }
  if (has_face) face.shift = dot(on_face - along(point, direction, face.distance), face.onward);
  return face;
}

/// A ball that holds no face, but for any in its concentric hole.
struct Room {
  Vec3<float> centre;
  float radius, hole;
  bool is_misplaced;  ///< The point is well outside the solid that it was thought to be in.
};

/// A ball about the point itself is small wherever a surface is near. So the ball is made to touch
/// that surface, and grows away from it until another is in the way.
template <class Math>
MCSIM_SEARCH Room room_around(const SolidTables& tables, const Vec3<float>& point,
                              std::uint32_t current) {
  const float rounding = tables.nudge(tables.lattice_scale, point, {1, 1, 1});
  if (current < SolidTables::unknown && tables.solids[current].is_shell()) {
    const SolidView& shell = tables.solids[current];
    const float margin = fma(shell.radius, 0x1p-19F, rounding), gap = shell.gap<Math>(point);
    return {shell.a, shell.radius - margin, shell.length > 0 ? shell.length + margin : 0.F,
            max(gap, shell.length - shell.radius - gap) > 64 * margin};
  }
  constexpr std::uint32_t none = ~0U;
  float nearest = endless, next = endless;
  std::uint32_t touched = none;
  bool is_misplaced = false;
  const auto add = [&](float gap, std::uint32_t number) MCSIM_LAMBDA {
    next = min(next, max(gap, nearest));
    if (gap < nearest) touched = number;
    nearest = min(nearest, gap);
  };
  tables.scan(
      point, {}, true, current != SolidTables::any_solid,
      [&](const Neighbourhood& near, const Vec3<float>& own, const Vec3<float>& /*direction*/)
          MCSIM_LAMBDA { add(-gap_to_box(near.low, near.high, own), none); },
      [&](const LatticeView& lattice, const Vec3<float>& own, const Vec3<float>& /*direction*/,
          bool is_within, const auto& /*to_world*/)
          MCSIM_LAMBDA { add(lattice.clearance(own, is_within) - rounding, none); },
      [&](std::uint32_t number, const Vec3<float>& own, const Vec3<float>& /*direction*/,
          bool is_in_lattice, const auto& /*to_world*/) MCSIM_LAMBDA {
        const SolidView& solid = tables.solids[number];
        const float side = number == current || number == 0 ? -1.F : 1.F;
        const float gap = side * tables.gap<Math>(solid, own, side);
        const float margin = fma(solid.scale.x + solid.scale.y + solid.scale.z, 0x1p-21F, rounding);
        is_misplaced = is_misplaced || gap < -64 * margin;
        add(gap - margin, is_in_lattice || solid.is(Form::compound) ? none : number);
        return number == current && number != 0;
      });
  if (touched == none) return {point, nearest, 0, is_misplaced};
  const Retreat retreat =
      tables.solids[touched].retreat<Math>(point, touched == current || touched == 0);
  const float shift = min(min(retreat.limit, 0.5F * (next - nearest)), tables.span);
  return {along(point, retreat.direction, shift), fma(shift, 1 - 0x1p-18F, nearest), 0,
          is_misplaced};
}

}  // namespace mcsim
