// The ways to draw a value of a random scenario, and what its parts tell each other.
#pragma once

#include <array>
#include <map>

#include "mcsim/rng/catalogue.hpp"
#include "tests/core/property/random_features.hpp"
#include "tests/core/property/yaml_text.hpp"

namespace mcsim::test::random_world {

/// Places are drawn in a cube from 0 to `side`, mostly at whole numbers so that they coincide. They
/// are then shifted and scaled, often to values that a float cannot hold.
constexpr int side = 4;
using Point = std::array<double, 3>;

class Choices : public Features {
 public:
  using Features::Features;

 protected:
  Yaml sometimes(double probability, const Yaml& value) {
    return dice_.chance(probability) ? value : Yaml();
  }

  template <class Make>
  Yaml several(int count, Make make) {
    std::vector<Yaml> items;
    items.reserve(count);
    for (int i = 0; i < count; ++i) items.emplace_back(make());
    return list_of(items);
  }

  template <class Make>
  Yaml named(const std::string& stem, int count, Make make) {
    YamlEntries entries;
    for (int i = 0; i < count; ++i) entries.push_back({stem + std::to_string(i), make()});
    return map_of(entries);
  }

  Yaml engine() {
    const rng::EngineInfo chosen = dice_.among(rng::engines());
    return sometimes(chosen.available ? 0.3 : 0, std::string(chosen.name));
  }

  /// Adds a file to the scenario's folder, and returns its name.
  std::string file(const std::string& extension, std::string bytes) {
    std::string name = "file" + std::to_string(files_.size()) + extension;
    files_[name] = std::move(bytes);
    return name;
  }

  /// A raw file with a value of `make`, which is a float or a byte, for each of so many voxels.
  template <class Make>
  Yaml volume_file(int voxels, Make make) {
    std::string bytes;
    for (int voxel = 0; voxel < voxels; ++voxel) {
      const auto value = make();
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    return map_of({{"path", file(".raw", bytes)},
                   {"type", std::is_same_v<decltype(make()), float> ? "float32" : "uint8"}});
  }

  // Places.

  double place() { return dice_.chance(0.75) ? dice_.whole(0, side) : dice_.real(0, side); }
  Point point() { return {place(), place(), place()}; }
  double length() { return scale_ * dice_.pick({0.01, 0.5, 1.0, 2.0, 5.0}); }
  [[nodiscard]] double along(int axis, double at) const { return scale_ * (origin_[axis] + at); }
  [[nodiscard]] Yaml position(const Point& at) const {
    return list_of({along(0, at[0]), along(1, at[1]), along(2, at[2])});
  }

  /// Draws a direction that runs along an axis or a diagonal, grazes one, or points anywhere.
  Yaml direction() {
    Point toward{};
    for (double& part : toward) part = dice_.pick({0.0, 0.0, 1.0, -1.0, 1e-7, dice_.real(-1, 1)});
    if (toward == Point{} || dice_.chance(0.3)) toward[2] = 1;
    return list_of({toward[0], toward[1], toward[2]});
  }

  Yaml rotation() {
    return map_of({{"axis", direction()},
                   {"angle", dice_.pick({90.0, 45.0, 1e-4, 123.0})},
                   {"about", position({2, 2, 2})}});
  }

  Yaml shift() {
    return several(3, [&] { return scale_ * dice_.pick({0.0, 0.0, 1.0, -0.5, 1e-6}); });
  }

  /// The time in ns that light in a vacuum, or a neutron of 2 MeV, takes to cross the world.
  [[nodiscard]] double time_to_cross() const {
    return scale_in_mm_ * side / (neutrons() ? 20 : 299.792458);
  }

  struct Unit {
    const char* name;
    double in_mm;
  };
  Unit unit_ =
      dice_.chance(0.7) ? Unit{"", 1} : dice_.pick<Unit>({{"cm", 10}, {"um", 1e-3}, {"m", 1e3}});
  double scale_in_mm_ = dice_.pick({1.0, 1.0, 0.1, 0.003, 70.0});
  double scale_ = scale_in_mm_ / unit_.in_mm;
  Point origin_{dice_.pick({0.0, -2.0, -2.0, 100.3}), dice_.pick({0.0, -2.0, -2.0}),
                shape_ == Shape::layers ? 0 : dice_.pick({0.0, 0.0, -2.0, 30.7})};
  int material_count_ = dice_.whole(1, xrays() ? 2 : 4);
  int groups_ = dice_.whole(1, 3);
  std::map<std::string, std::string> files_;

  // What the materials and the geometry turned out to be.
  bool all_absorb_ = true;
  bool half_space_ = false;
  bool is_endless_ = false;  ///< The cells have no end, so their bins may have no volume.
  bool has_surface_ = true, has_faces_ = false, has_regions_ = false;
  bool has_top_ =
      true;  ///< The geometry fills the cube, more or less, and is open at its lowest z.
  bool has_folds_ = false;      ///< Some face is a mirror or periodic.
  bool has_odd_folds_ = false;  ///< Some such surface, or a white one, is not the face of a box.
};

}  // namespace mcsim::test::random_world
