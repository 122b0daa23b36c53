#include "core/setup/gaps.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Follows random walks through the kernels' own geometry of cells. Boundaries that would let a
/// neutron out reflect a walk, so that it lasts.
class CellExplorer {
 public:
  explicit CellExplorer(const Scenario& scenario)
      : frame_(frame_of(scenario)),
        media_(media_of(scenario)),
        cells_(make_geometry(scenario, frame_, std::get<CellSet>(scenario.geometry.shape), media_,
                             tables_)),
        beam_(make_beam(scenario, scenario.source, frame_, tables_)),
        mix_(make_mix(scenario, frame_, tables_)),
        usable_margin_(usable_margin(*std::get<CellSet>(scenario.geometry.shape).model)) {}

  bool starts_inside() { return cells_.medium_at(draw_ray().point) != no_medium; }

  /// Follows one walk from the source, and counts each of its steps in `steps`.
  std::optional<Gap> walk(std::uint64_t& steps) {
    constexpr int most_steps = 500;
    auto [point, direction] = draw_ray();
    Cells::Location<float> location{};
    ++steps;
    if (cells_.start<PortableMath>(true, location, point, direction).missed != 0) return {};
    float widest_margin = cells_.universes.margin_at(location.point());
    const float margin_limit = std::max(100 * cells_.universes.margin_at(point), usable_margin_);
    for (int step = 0; step < most_steps; ++step, ++steps) {
      const bool is_at_face = fly(location, direction);
      widest_margin = std::max(widest_margin, cells_.universes.margin_at(location.point()));
      if (widest_margin > margin_limit) break;
      if (!is_at_face) continue;
      const Cells::Location<float> before = location;
      const auto face = cells_.reach_face<PortableMath>(true, location, direction);
      if (location.point().x > endless) {
        if (is_at_edge(before.point(), face.onward, widest_margin)) break;
        return Gap{frame_.world_point(widen(before.point())), media_[before.medium()].material};
      }
      if (has(face.kind, face::leaves | face::mirrors)) {
        direction = face.redirect(direction, 1, -face.cosine(direction));
      } else {
        cells_.enter(true, location, face);
        direction = face.heading;
      }
    }
    return {};
  }

 private:
  /// Along an endless axis a walk can get so far that floats no longer tell the cells apart. This
  /// much rounding lets it cross the whole model, unless that would blur the finest cell.
  [[nodiscard]] float usable_margin(const csg::Model& model) const {
    const Point corner =
        hull_of({{}, model.bounds.max - frame_.origin}, {{}, frame_.origin - model.bounds.min}).max;
    return std::min(2 * cells_.universes.margin_at(narrow(corner)), narrow(model.finest / 64));
  }

  /// Flies to the next face and returns true, or stops on the way and takes a new direction.
  bool fly(Cells::Location<float>& location, Vec3<float>& direction) {
    constexpr float chance_to_turn = 0.3F;
    const float distance =
        cells_.distance_to_face<PortableMath>(true, location, direction, endless);
    const Vec3<float> uniforms = random_.uniforms(true);
    const bool turns = uniforms.z < chance_to_turn || !(distance < endless);
    if (distance < endless)
      cells_.move(location, direction, turns ? distance * random_.uniform(true) : distance);
    if (turns) direction = isotropic_direction<PortableMath>(uniforms);
    return !turns;
  }

  /// Whether a point on the face with this `normal` is also on a boundary that meets that face.
  /// A ray that slides along a boundary may be beyond it by its rounding, and a periodic face may
  /// take it to where floats are finer. It is then in no cell, though there is no gap.
  [[nodiscard]] bool is_at_edge(const Vec3<float>& point, const Vec3<float>& normal,
                                float margin) const {
    const csg::Universes& all = cells_.universes;
    for (const std::uint32_t* side = cells_.skin; *side != csg::SideLinks::outside_cell; ++side) {
      const csg::Reached boundary =
          csg::reached_side<PortableMath>(all, all.sides[*side], point, normal, margin);
      const bool is_parallel = std::abs(dot(boundary.normal, normal)) > 0.9999F;
      if (!is_parallel && std::abs(boundary.gap) < 16 * boundary.step) return true;
    }
    return false;
  }

  Ray<float> draw_ray() {
    return emit<false, PortableMath, float>(beam_, mix_, mix_.count > 0, true,
                                            [&](bool mask) { return random_.words(mask); })
        .ray;
  }

  HostTables tables_;
  Frame frame_;
  Media media_;
  Cells cells_;
  Beam beam_;
  Mix mix_;
  float usable_margin_;
  HashedStream<float> random_{1};
};

}  // namespace

std::optional<Gap> find_gap(const Scenario& scenario, std::uint64_t faces) {
  CellExplorer explorer(scenario);
  // A step may have to try every cell of the root, and a large model should still be read quickly.
  const std::size_t cells =
      std::get<CellSet>(scenario.geometry.shape).model->universes[0].cells.size();
  faces /= 1 + cells / 1000;
  for (std::uint64_t steps = 0; steps < faces;) {
    if (const std::optional<Gap> gap = explorer.walk(steps)) return gap;
  }
  return std::nullopt;
}

std::string describe_gap(const Scenario& scenario, const Gap& gap) {
  std::ostringstream text;
  text << "there is a gap between the cells at [" << gap.place[0] << ", " << gap.place[1] << ", "
       << gap.place[2] << "] " << scenario.length_unit.name << ", next to the material '"
       << scenario.materials[gap.material].name
       << "'. Give that place a cell, or give the surface there a boundary condition, or give the "
          "lattice there an outer universe";
  return text.str();
}

double share_outside(const Scenario& scenario) {
  constexpr int rays = 10'000;
  CellExplorer explorer(scenario);
  int outside = 0;
  for (int ray = 0; ray < rays; ++ray) outside += explorer.starts_inside() ? 0 : 1;
  return static_cast<double>(outside) / rays;
}

}  // namespace mcsim
