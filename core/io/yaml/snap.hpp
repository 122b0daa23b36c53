// `snap: true`, on a source or a detector.
#pragma once

#include <optional>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim::scenario_io {

class Snapper {
 public:
  /// `geometry` was read from `node`.
  Snapper(const Node& node, const Geometry& geometry, Context& context)
      : node_(node), geometry_(geometry), context_(context) {}

  /// Where the source or detector `optode`, which has `fields`, goes. Nothing if it does not ask.
  [[nodiscard]] std::optional<SurfacePoint> snap(const Node& optode, const Fields& fields,
                                                 const Point& position,
                                                 const std::optional<Point>& direction) const;

 private:
  const Node& node_;
  const Geometry& geometry_;
  Context& context_;
};

}  // namespace mcsim::scenario_io
