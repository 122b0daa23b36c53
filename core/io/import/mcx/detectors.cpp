#include "core/io/import/mcx/detectors.hpp"

#include <algorithm>

namespace mcsim::mcx {
namespace {

/// In voxels, as the file has it.
Sphere read_detector(const Value& detector) {
  if (detector.is_list()) {
    const std::vector<double> row = detector.numbers(4, 4);
    return {{row[0], row[1], row[2]}, row[3]};
  }
  return {detector.require("Pos").triple(), detector.require("R").number()};
}

}  // namespace

void translate_detectors(const Value& detectors, const Value& root, const Domain& domain,
                         Translation& translation) {
  // MATLAB writes a list of one as the item itself.
  const std::vector<Value> items = detectors.is_list() ? detectors.items() : std::vector{detectors};
  if (items.size() > max_detectors)
    detectors.fail("there can be at most " + std::to_string(max_detectors) + " detectors");
  const double corner = first_corner(root);
  std::vector<Sphere> earlier;
  bool warned = false;
  translation.add(detectors.where(), "detectors:");
  for (const Value& item : items) {
    const Sphere sphere = read_detector(item);
    if (sphere.radius < 0) {
      item.fail(
          "a negative radius, with which MCX cuts a hole in later detectors to make a ring, is not "
          "supported; make it positive, and subtract this detector's reading from the outer one's");
    }
    const std::string name = std::to_string(earlier.size() + 1);
    const Point position = (sphere.center - Point{corner, corner, corner}) * domain.voxel_size;
    translation.add(item.where(),
                    "  " + name + ": {position: " + yaml_point(position) +
                        ", radius: " + yaml_number(sphere.radius * domain.voxel_size) + "}");
    const auto overlapped = std::ranges::find_if(earlier, [&](const Sphere& other) {
      return length_of(other.center - sphere.center) < other.radius + sphere.radius;
    });
    if (overlapped != earlier.end() && !warned) {
      warned = true;
      item.warn("detectors " + std::to_string(overlapped - earlier.begin() + 1) + " and " + name +
                " overlap; where any do, each takes the photon, but in MCX only the first");
    }
    earlier.push_back(sphere);
  }
}

}  // namespace mcsim::mcx
