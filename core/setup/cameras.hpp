// From a scenario's cameras to the views that kernels read.
#pragma once

#include <cstddef>
#include <vector>

#include "core/setup/views.hpp"

namespace mcsim {

/// What a camera has before it, as a thousand rays through its field find that.
struct CameraScene {
  double focus;  ///< As given, or else the distance to the surface at the middle of the field.
  /// The shares of the rays that meet something, and that meet it where estimates can come from.
  double filled, estimated;
  std::vector<Pane> panes;  ///< In the kernel's frame.
};

CameraScene scene_before(const Scenario& scenario, const Camera& camera);

/// The lens, the axes u and v of the image, and the way that it looks.
Pose pose_of(const Camera& camera);

/// The refractive index of the surroundings at the lens.
double index_at(const Scenario& scenario, const Camera& camera);

Cameras make_cameras(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                     const Media& media, TableStore& store);

}  // namespace mcsim
