#include "core/io/yaml/camera.hpp"

#include <algorithm>

#include "core/io/yaml/instruments.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/source.hpp"
#include "core/scenario/keys.hpp"
#include "core/setup/cameras.hpp"

namespace mcsim::scenario_io {
namespace {

/// A lens may touch the surface, so this asks of a point just behind it.
bool is_inside(const Geometry& geometry, const Camera& camera) {
  const Extent extent = extent_of(geometry);
  const Point behind =
      camera.position - normalised(camera.direction) * (1e-6 * std::min(extent.finest, 1.0));
  if (std::holds_alternative<LayerStack>(geometry.shape))
    return behind[2] >= 0 && behind[2] <= extent.whole;
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape))
    return contains(set->solids.front().shape, behind);
  return geometry.material_at(behind) != geometry.outside;
}

}  // namespace

Camera read_camera(const Node& node, const Scenario& scenario, const Context& context) {
  const Fields fields(node, keys::camera());
  Camera camera;
  fields.read_plain(camera, scenario);
  camera.pixels = read_pixel_counts(fields);
  if (camera.up) check_across(fields.require("up"), *camera.up, camera.direction, "'direction'");
  if (camera.aperture) {
    if (fields.find("projection") && camera.projection == Projection::orthographic)
      fields.require("aperture").fail("an orthographic camera has an 'na', and no 'aperture'");
    camera.projection = Projection::perspective;
  }
  const double index = index_at(scenario, camera);
  if (camera.na > index)
    fields.require("na").fail_expecting("at most " + number_text(index) +
                                        ", the refractive index at the camera");
  if (!context.is_outline() && is_inside(scenario.geometry, camera)) {
    fields.require("position")
        .fail(
            "the camera is inside the geometry, but it sees only light that has left; move it out, "
            "or make the geometry smaller");
  }
  if (std::ranges::count(scenario.tallies, Score::image, &Tally::score) == max_cameras)
    node.fail("a scenario has at most " + std::to_string(max_cameras) + " cameras");
  return camera;
}

std::string camera_text(const Camera& camera, const Scenario& scenario) {
  MapWriter out(keys::camera(), camera, scenario);
  out.put("pixels", pixel_counts_text(camera.pixels));
  return out.block();
}

}  // namespace mcsim::scenario_io
