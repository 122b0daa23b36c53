// The choices that all parts of a random scenario must agree on, and the ways to draw a value.
#pragma once

#include <array>

#include "core/scenario/materials.hpp"
#include "mcsim/rng/catalogue.hpp"
#include "tests/core/property/dice.hpp"
#include "tests/core/property/yaml_text.hpp"

namespace mcsim::test::random_world {

enum class Shape { layers, voxels, solids, tetrahedra };
enum class Extra { none, splitting, fission, eigenvalue };

/// Places are drawn in a cube from 0 to `side`, mostly at whole numbers so that they coincide. They
/// are then shifted and scaled, often to values that a float cannot hold.
constexpr int side = 4;
using Point = std::array<double, 3>;

class Choices {
 public:
  Choices(Particle particle, std::uint64_t seed) : particle_(particle), dice_(seed) {
    if (shape_ != Shape::layers) origin_[2] = dice_.pick({0.0, 0.0, -2.0, 30.7});
    if (neutrons() && dice_.chance(0.3)) extra_ = dice_.pick({Extra::fission, Extra::eigenvalue});
    if (!light()) return;
    is_polarised_ = dice_.chance(0.3);
    is_mueller_ = is_polarised_ && dice_.chance(0.3);
    has_dye_ = dice_.chance(0.3);
    has_spectra_ = has_dye_ && dice_.chance(0.4);
    has_map_ = has_dye_ && shape_ == Shape::voxels && dice_.chance(0.4);
    has_camera_ = dice_.chance(0.25);
    has_wavelength_ = has_spectra_ || dice_.chance(is_polarised_ ? 0.7 : 0.15);
  }

 protected:
  [[nodiscard]] bool light() const { return particle_ == Particle::optical; }
  [[nodiscard]] bool xrays() const { return particle_ == Particle::xray; }
  [[nodiscard]] bool neutrons() const { return particle_ == Particle::neutron; }
  /// Then every material is fuel and the source is within it, so that no generation is empty.
  [[nodiscard]] bool criticality() const { return extra_ == Extra::eigenvalue; }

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

  // Places.

  double place() { return dice_.chance(0.75) ? dice_.whole(0, side) : dice_.real(0, side); }
  Point point() { return {place(), place(), place()}; }
  double length() { return scale_ * dice_.pick({0.01, 0.5, 1.0, 2.0, 5.0}); }
  [[nodiscard]] double along(int axis, double at) const { return scale_ * (origin_[axis] + at); }
  [[nodiscard]] Yaml position(const Point& at) const {
    return list_of({along(0, at[0]), along(1, at[1]), along(2, at[2])});
  }

  /// Along an axis or a diagonal, grazing one, or anywhere.
  Yaml direction() {
    Point toward{};
    for (double& part : toward) part = dice_.pick({0.0, 0.0, 1.0, -1.0, 1e-7, dice_.real(-1, 1)});
    if (toward == Point{} || dice_.chance(0.3)) toward[2] = 1;
    return list_of({toward[0], toward[1], toward[2]});
  }

  Particle particle_;
  Dice dice_;
  Shape shape_ =
      dice_.pick({Shape::layers, Shape::voxels, Shape::solids, Shape::solids, Shape::tetrahedra});
  Extra extra_ = dice_.pick({Extra::none, Extra::none, Extra::splitting});
  bool has_detectors_ = dice_.chance(0.3), has_one_index_ = dice_.chance(0.25);
  double scale_ = dice_.pick({1.0, 1.0, 0.1, 0.003, 70.0});
  Point origin_{dice_.pick({0.0, -2.0, -2.0, 100.3}), dice_.pick({0.0, -2.0, -2.0}), 0};
  int material_count_ = dice_.whole(1, xrays() ? 2 : 4);
  int groups_ = dice_.whole(1, 3);
  bool all_absorb_ = true, half_space_ = false, woodcock_ = false, has_surface_ = true;
  bool has_images_ = false, has_folds_ = false;
  bool is_polarised_ = false, is_mueller_ = false, is_birefringent_ = false, has_camera_ = false;
  bool has_wavelength_ = false, has_dye_ = false, has_spectra_ = false, has_map_ = false;
  // Finding the volumes of regions takes much longer than such small runs do.
  bool may_name_ = dice_.chance(shape_ == Shape::solids ? 0.1 : 0.5), has_regions_ = false;
};

}  // namespace mcsim::test::random_world
