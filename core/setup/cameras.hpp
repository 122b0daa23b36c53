// From a scenario's cameras to the views that kernels read.
#pragma once

#include <cstddef>
#include <vector>

#include "core/setup/views.hpp"

namespace mcsim {

/// What a thousand rays through a camera's field find in front of it.
struct CameraScene {
  double focus;  ///< Unless given, it is the distance to what is in the middle of the field.
  /// `filled` is the share of the rays that meet something. `estimated` is the share that meet it
  /// where next-event estimates can reach the camera.
  double filled, estimated;
  std::vector<Pane> panes;  ///< These flat faces are in the kernel's frame.
};

CameraScene camera_scene(const Scenario& scenario, const Camera& camera);

/// Returns a pose at the lens, whose axes are the image's u and v and the direction of view.
Pose pose_of(const Camera& camera);

/// The refractive index of the surroundings at the lens.
double index_at(const Scenario& scenario, const Camera& camera);

Cameras make_cameras(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                     const Media& media, TableStore& store);

}  // namespace mcsim
