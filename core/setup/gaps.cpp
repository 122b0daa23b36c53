#include "core/setup/gaps.hpp"

#include <sstream>

#include "core/setup/views.hpp"

namespace mcsim {
namespace {

class CellExplorer {
 public:
  explicit CellExplorer(const Scenario& scenario)
      : frame_(frame_of(scenario)),
        media_(media_of(scenario)),
        cells_(make_geometry(scenario, frame_, std::get<CellSet>(scenario.geometry.shape), media_,
                             tables_)),
        beam_(make_beam(scenario, scenario.source, frame_, tables_)),
        mix_(make_mix(scenario, frame_, tables_)) {}

  bool starts_inside() { return cells_.medium_at(draw_ray().point) != no_medium; }

  /// One ray, which turns now and then between two faces. It counts each step in `steps`.
  std::optional<Gap> wander(std::uint64_t& steps) {
    constexpr int most_steps = 500;
    auto [point, direction] = draw_ray();
    Cells::Location<float> location{};
    ++steps;
    if (cells_.start<PortableMath>(true, location, point, direction).missed != 0) return {};
    // Along an endless axis the walk can get so far that floats no longer tell the cells apart.
    const float widest_margin = 100 * cells_.universes.margin_at(point);
    for (int step = 0; step < most_steps; ++step, ++steps) {
      const float distance =
          cells_.distance_to_face<PortableMath>(true, location, direction, endless);
      const Vec3<float> uniforms = random_.uniforms(true);
      const bool turns = uniforms.z < 0.3F || !(distance < endless);
      if (distance < endless)
        cells_.move(location, direction, turns ? distance * random_.uniform(true) : distance);
      if (cells_.universes.margin_at(location.point()) > widest_margin) break;
      if (turns) {
        direction = isotropic_direction<PortableMath>(uniforms);
        continue;
      }
      const Gap gap{frame_.world_point(widen(location.point())),
                    media_[location.medium()].material};
      const auto face = cells_.reach_face<PortableMath>(true, location, direction);
      if (location.point().x > endless) return gap;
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
    if (const std::optional<Gap> gap = explorer.wander(steps)) return gap;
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
