#include "core/io/yaml/snap.hpp"

#include <memory>

namespace mcsim::scenario_io {

std::optional<SurfacePoint> Snapper::snap(const Node& optode, const Fields& fields,
                                          const Point& position,
                                          const std::optional<Point>& direction) const {
  const Node* flag = fields.find("snap");
  if (!flag || !read_flag(*flag)) return std::nullopt;
  if (context_.is_outline() && std::holds_alternative<VoxelGrid>(geometry_.shape)) {
    return SurfacePoint{position, direction.value_or(Point{0, 0, 1})};
  }
  const auto search = [&] {
    const auto surface =
        context_.remembered(node_, [&] { return std::make_shared<const Surface>(geometry_); });
    return surface->nearest(position, direction);
  };
  const std::optional<SurfacePoint> found = context_.remembered(optode, search, &node_);
  if (!found) {
    flag->fail(
        "there is no surface to snap to: no material meets the surroundings, and mirror and "
        "periodic faces do not count");
  }
  return found;
}

}  // namespace mcsim::scenario_io
