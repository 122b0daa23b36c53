#include "core/importance/sight.hpp"

#include <algorithm>
#include <cmath>

#include "core/setup/cameras.hpp"

namespace mcsim::importance {

std::vector<SightLine> sight_lines(const Survey& survey, const Camera& camera) {
  constexpr int lines = 8192;
  constexpr std::uint64_t most_along_side = 32;
  static_assert(most_along_side * most_along_side == most_tiles);
  constexpr std::array steps{0.7548776662466927, 0.5698402909980532};
  const Pose lens = pose_of(camera);
  const bool is_parallel = camera.projection == Projection::orthographic;
  const double focus = is_parallel ? 0 : scene_before(survey.scenario, camera).focus;
  std::vector<SightLine> found;
  for (int line = 0; line < lines; ++line) {
    Point offset{0, 0, focus};
    std::size_t tile = 0;
    for (const int side : {0, 1}) {
      const double share = std::fmod(0.5 + line * steps[side], 1.0);
      const auto tiles = static_cast<double>(std::min(camera.pixels[side], most_along_side));
      offset[side] = (share - 0.5) * camera.size[side];
      tile = tile * most_along_side + static_cast<std::size_t>(share * tiles);
    }
    const Point from = survey.frame.point(is_parallel ? lens.outer_point(offset) : lens.origin);
    const Point direction =
        survey.frame.vector(is_parallel ? lens.axes[2] : normalised(lens.outer_vector(offset)));
    if (const std::optional<Point> entry = survey.entry_of(from, direction))
      found.push_back({*entry, direction, tile});
  }
  return found;
}

}  // namespace mcsim::importance
