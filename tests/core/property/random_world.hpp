// The half of a random scenario that says what is where: its materials and its geometry.
#pragma once

#include <algorithm>
#include <array>

#include "core/scenario/materials.hpp"
#include "mcsim/rng/catalogue.hpp"
#include "tests/core/property/dice.hpp"
#include "tests/core/property/random_scenario.hpp"
#include "tests/core/property/yaml_text.hpp"
#include "tests/support/meshes.hpp"

namespace mcsim::test::random_world {

enum class Shape { layers, voxels, solids, tetrahedra };
enum class Extra { none, splitting, fission, eigenvalue };

/// Places are drawn in a cube from 0 to `side`, mostly at whole numbers so that they coincide. They
/// are then shifted and scaled, often to values that a float cannot hold.
constexpr int side = 4;
using Point = std::array<double, 3>;

class WorldWriter {
 public:
  WorldWriter(Particle particle, std::uint64_t seed) : particle_(particle), dice_(seed) {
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

  YamlEntry box(const Point& low, const Point& high) const {
    return {"box", map_of({{"min", position(low)}, {"max", position(high)}})};
  }

  YamlEntry body() {
    const Point from = point();
    Point to = from;
    switch (dice_.whole(0, 2)) {
      case 0: return {"sphere", map_of({{"center", position(from)}, {"radius", length()}})};
      case 1:
        for (double& end : to) end += dice_.pick({0.001, 1.0, 2.0, 3.0});
        return box(from, to);
      default:
        if (dice_.chance(0.5)) to = point();
        to[dice_.whole(0, 2)] += side + 1;
        return {"cylinder",
                map_of({{"from", position(from)}, {"to", position(to)}, {"radius", length()}})};
    }
  }

  /// One that has an end and some volume, so it can be the world or a source.
  YamlEntries any_body() {
    YamlEntries entries{body()};
    const Point at = point();
    const Yaml centre = position(at);
    switch (dice_.whole(0, 8)) {
      case 0:
        entries = {{"ellipsoid", map_of({{"center", centre},
                                         {"radii", list_of({length(), length(), length()})}})}};
        break;
      case 1:
        entries = {
            {"cone", map_of({{"from", centre},
                             {"to", position({place(), at[1], at[2] + 2})},
                             {"radii", list_of({dice_.chance(0.5) ? length() : 0.0, length()})}})}};
        break;
      case 2:
        entries = {
            {"torus",
             map_of({{"center", centre},
                     {"axis", direction()},
                     {"radii", list_of({scale_ * 1.5, scale_ * dice_.pick({0.1, 0.5, 1.0})})}})}};
        break;
      case 3: entries = {{"union", list_of({map_of(entries), map_of({body()})})}}; break;
      case 4: {
        const Yaml cut = map_of(
            {{"half_space", map_of({{"point", position({2, 2, 2})}, {"normal", direction()}})}});
        const Yaml hole = map_of({box({0, 0, 0}, {2, 2, dice_.pick({1.0, 4.0})})});
        const Yaml half =
            map_of({{"intersection", list_of({map_of({box({}, {side, side, side})}), cut})}});
        entries = {{"difference", list_of({half, hole})}};
        break;
      }
      default: break;
    }
    entries += {{"rotate", sometimes(0.2, rotation())}};
    return entries;
  }

  Yaml rotation() {
    return map_of({{"axis", direction()},
                   {"angle", dice_.pick({90.0, 45.0, 1e-4, 123.0})},
                   {"about", position({2, 2, 2})}});
  }

  /// Gives a solid its material, and sometimes a region.
  Yaml filled(YamlEntries entries, const Yaml& material) {
    const bool is_named = material.text != "null" && may_name_ && dice_.chance(0.5);
    has_regions_ = has_regions_ || is_named;
    entries +=
        {{"material", material}, {"name", is_named ? dice_.pick({"left", "right"}) : Yaml()}};
    return map_of(entries);
  }

  Yaml lattice() {
    const bool has_layers = dice_.chance(0.5), of_hexagons = dice_.chance(0.4);
    const double pitch = scale_ * dice_.pick({0.5, 1.0, 2.0});
    return map_of(
        {{"lattice", map_of({{"type", of_hexagons ? "hexagonal" : ""},
                             {"pitch", has_layers ? list_of({pitch, pitch, pitch}) : pitch},
                             {"origin", position({dice_.pick({0.0, 0.7}), 0, 1})},
                             {"shape", has_layers ? "[4, 3, 2]" : "[4, 3]"},
                             {"fill", dice_.pick({"pin", "bundle"})}})},
         {"rotate", sometimes(0.3, rotation())}});
  }

  Yaml parts() {
    const Yaml ball =
        map_of({{"center", "[0, 0, 0]"}, {"radius", scale_ * dice_.pick({0.1, 0.25, 0.6})}});
    const Yaml bundle = map_of({{"pitch", scale_ * 0.5},
                                {"center", "[0, 0]"},
                                {"key", "{P: pin, W: null}"},
                                {"rows", "[P W, P P]"}});
    return map_of({{"pin", list_of({map_of({{"sphere", ball}, {"material", any_material()}})})},
                   {"bundle", list_of({map_of({{"lattice", bundle}})})}});
  }

  // Materials. The first always absorbs, so it may fill a half space or a closed world.

  Yaml materials() {
    YamlEntries entries;
    for (int i = 0; i < material_count_; ++i) {
      const bool absorbs = i == 0 || criticality() || dice_.chance(0.6);
      all_absorb_ = all_absorb_ && absorbs;
      entries.push_back({"m" + std::to_string(i), light()   ? optical_material(absorbs, i == 0)
                                                  : xrays() ? xray_material(absorbs)
                                                            : neutron_material(absorbs)});
    }
    return map_of(entries);
  }

  Yaml any_material() { return "m" + std::to_string(dice_.whole(0, material_count_ - 1)); }

  Yaml optical_material(bool absorbs, bool is_first) {
    YamlEntries entries{
        {"mua", absorbs ? dice_.pick({0.1, 0.3, 1.0, 100.0}) / scale_ : 0},
        {"n", has_one_index_ ? 1.4 : dice_.pick({1.0, 1.0, 1.000001, 1.33, 1.4, 1.4, 3.5, 0.5})}};
    entries += scattering();
    const bool has_g = entries.back().key == "g";
    if (is_polarised_ && has_wavelength_ && dice_.chance(0.3)) {
      is_birefringent_ = true;
      entries += {{"birefringence",
                   map_of({{"delta_n", dice_.pick({0.0, 1e-4, -0.2})}, {"axis", direction()}})}};
    }
    if (has_dye_) {
      entries += {{"fluorophore", sometimes(is_first || has_map_ ? 1 : 0.4, fluorophore())},
                  {"emission", sometimes(0.4, emission(absorbs, has_g))}};
    }
    return map_of(entries);
  }

  YamlEntries scattering() {
    const YamlEntry mus{"mus", dice_.pick({0.0, 0.0, 1e-9, 0.3, 1.0, 3.0}) / scale_};
    if (has_wavelength_ && dice_.chance(0.3)) {
      // Such spheres have a cross section of less than 1 um^2, which is 1e-6 mm^2.
      const YamlEntry amount = dice_.pick<YamlEntry>(
          {mus, mus, {"concentration", 1e6 / scale_}, {"volume_fraction", 1e-4 / scale_}});
      return {amount, {"phase", spheres()}};
    }
    if (dice_.chance(is_polarised_ ? 0.4 : 0.8))
      return {mus, {"g", dice_.pick({-1.0, -0.999999, -0.5, 0.0, 1e-7, 0.9, 0.999999, 1.0})}};
    return {mus, {"phase", other_phase()}};
  }

  Yaml other_phase() {
    return dice_.pick({"rayleigh", "{type: gegenbauer, g: 0.9, alpha: 1.5}",
                       "{type: two_term, g1: 0.999, g2: -0.999, fraction: 0.7}",
                       "{type: table, angles: [0, 10, 90, 180], values: [9, 0, 0, 1]}",
                       "{type: table, angles: [0, 90, 180], values: [4, 1, 2], s12: [0, -1, 0], "
                       "s33: [4, 0, -2]}",
                       "{type: table, angles: [0, 90, 180], values: [4, 1, 2], s12: [0, 0.2, 0], "
                       "s22: [2, 0.5, 1], s33: [2, 0.1, -1], s34: [0, 0.2, 0], s44: [1, 0, 0]}"});
  }

  Yaml spheres() {
    return map_of(
        {{"type", "mie"},
         {"diameter", dice_.pick({"0.01 um", "0.3 um", "0.5 um", "{values: [0.1 um, 0.4 um]}",
                                  has_spectra_ ? "0.2 um" : "{mean: 0.1 um, cv: 0.1}"})},
         {"index", dice_.pick({"1.59", "1.2", "{n: 1.59, k: 0.01}", "[0.2, 3]"})},
         {"medium_index", sometimes(0.3, 1.33)}});
  }

  /// With spectra it absorbs its own light, and may emit it again many times.
  Yaml fluorophore() {
    const double mua = dice_.pick({has_map_ ? 1.0 : 0.0, 1e-9, 1e-3, 0.3, 0.3, 10.0}) / scale_;
    const Yaml absorption = map_of({{"wavelengths", "[500, 600, 800]"},
                                    {"values", list_of({mua, mua * dice_.pick({0.0, 1.0}), 0})}});
    return map_of({{"mua", has_spectra_ && dice_.chance(0.7) ? absorption : mua},
                   {"quantum_yield", sometimes(0.7, dice_.pick({0.0, 1e-6, 0.5, 0.5, 1.0}))},
                   {"lifetime", sometimes(0.7, scale_ * dice_.pick({1e-3, 0.01, 3.0}))},
                   {"spectrum",
                    sometimes(has_spectra_ ? 1 : 0,
                              dice_.pick({"{peak: 600, fwhm: 40}",
                                          "{wavelengths: [540, 560, 790], values: [0, 1, 0]}"}))}});
  }

  /// A material that absorbs the source's light must absorb the dye's too.
  Yaml emission(bool absorbs, bool has_g) {
    const bool has_own_phase = dice_.chance(0.3);
    return map_of({{"mua", dice_.pick({absorbs ? 0.1 : 0.0, 1.0}) / scale_},
                   {"mus", sometimes(has_own_phase ? 1 : 0.5, dice_.pick({0.0, 1.0}) / scale_)},
                   {"n", sometimes(has_one_index_ ? 0 : 0.2, 1.5)},
                   {"phase", has_own_phase ? dice_.pick({"rayleigh", "henyey_greenstein"}) : ""},
                   {"g", sometimes(has_g && !has_own_phase ? 0.5 : 0, 0.5)}});
  }

  Yaml xray_material(bool absorbs) {
    if (!absorbs) return "{}";
    return map_of({dice_.pick<YamlEntry>({{"formula", "H2O"},
                                          {"formula", "CsI"},
                                          {"element", "Pb"},
                                          {"element", "H"},
                                          {"mass_fractions", "{C: 0.7, Fe: 0.3}"}}),
                   {"density", dice_.pick({1.0, 10.0, 100.0}) / scale_}});
  }

  Yaml neutron_material(bool absorbs) {
    if (!absorbs && dice_.chance(0.5)) return "{}";
    std::vector<Yaml> totals, nu_fission, p0, p1;
    for (int from = 0; from < groups_; ++from) {
      const double absorption = absorbs ? dice_.pick({0.2, 0.5, 5.0}) / scale_ : 0;
      double total = absorption;
      std::vector<Yaml> p0_row, p1_row;
      for (int to = 0; to < groups_; ++to) {
        const double rate = dice_.pick({0.0, 0.3, 1.0}) / scale_;
        total += rate;
        p0_row.emplace_back(rate);
        p1_row.emplace_back(rate * dice_.pick({-1.0, 0.0, 0.3, 1.0}));
      }
      totals.emplace_back(total);
      nu_fission.emplace_back(absorption * (criticality() ? dice_.real(1, 3) : dice_.real(0, 0.8)));
      p0.push_back(list_of(p0_row));
      p1.push_back(list_of(p1_row));
    }
    YamlEntries entries{
        {"total", list_of(totals)},
        {"scatter", dice_.chance(0.5) ? list_of(p0) : list_of({list_of(p0), list_of(p1)})}};
    if (absorbs && (criticality() || extra_ == Extra::fission)) {
      entries += {{"nu_fission", list_of(nu_fission)},
                  {"chi", several(groups_, [&] { return 1.0 / groups_; })}};
    }
    return map_of(entries);
  }

  // Geometry.

  Yaml geometry() {
    YamlEntries entries = shape_ == Shape::layers   ? layers()
                          : shape_ == Shape::voxels ? voxels()
                          : shape_ == Shape::solids ? solids()
                                                    : tetrahedra();
    if (light()) {
      entries +=
          {{"outside", sometimes(0.3, any_material())}, {"fresnel", sometimes(0.15, "false")}};
    }
    return map_of(entries);
  }

  YamlEntries layers() {
    std::vector<Yaml> stack;
    for (int count = dice_.whole(1, 4); count > 0; --count) {
      const double thickness = criticality() ? side : dice_.pick({1e-4, 0.3, 1.0, 1.0, 2.0});
      stack.push_back(map_of({{"material", any_material()}, {"thickness", scale_ * thickness}}));
    }
    half_space_ = dice_.chance(0.25);
    if (half_space_) stack.emplace_back("{material: m0, thickness: inf}");
    return {{"layers", list_of(stack)},
            {"above", sometimes(light() ? 0.2 : 0, any_material())},
            {"below", sometimes(light() && !half_space_ ? 0.2 : 0, any_material())}};
  }

  YamlEntries voxels() {
    std::vector<Yaml> counts, spacing, paint;
    for (int axis = 0; axis < 3; ++axis) {
      const int count = has_map_ ? dye_map_side : dice_.pick({1, 3, 4, 8, 12});
      counts.emplace_back(count);
      spacing.emplace_back(scale_ * side / count);
    }
    for (int count = dice_.whole(0, 3); count > 0; --count) {
      const bool hollow = !criticality() && dice_.chance(0.2);
      const Yaml material = hollow ? "null" : any_material();
      paint.push_back(filled(any_body(), material));
    }
    paint.push_back(absorber());
    return {{"voxels",
             map_of({{"shape", list_of(counts)},
                     {"spacing", list_of(spacing)},
                     {"origin", position({})},
                     {"fill", any_material()},
                     {"surface", sometimes(light() ? 0.4 : 0, "smooth")},
                     {"maps", has_map_ ? "{fluorophore: {path: dye.raw, type: float32}}" : ""},
                     {"paint", list_of(paint)}})},
            {"boundaries", boundaries()},
            {"tracking", tracking()}};
  }

  Yaml tracking() {
    const bool may = !light() || (shape_ == Shape::solids && has_one_index_);
    woodcock_ = dice_.chance(0.5) && may && !has_detectors_ && !has_dye_ && !is_birefringent_ &&
                !has_camera_;
    return woodcock_ ? "woodcock" : sometimes(0.5, "surface");
  }

  /// Some elements are hollow, and some nearly flat.
  YamlEntries tetrahedra() {
    const int most = material_count_;
    TestMesh mesh = meshed_box(
        {{0, 0, 0}, {side, side, side}}, {2, dice_.whole(1, 2), 2}, [&](const Point& /*centre*/) {
          return dice_.chance(criticality() ? 0 : 0.1) ? 0 : dice_.whole(1, most);
        });
    const double middle = dice_.pick({2.0, 2.0, 1e-3, 1e-7});
    for (Point& node : mesh.nodes) {
      node[2] = node[2] == 2 ? middle : node[2];
      for (int axis = 0; axis < 3; ++axis) node[axis] = along(axis, node[axis]);
    }
    YamlEntries labels;
    for (int label = 1; label <= most; ++label)
      labels.push_back({std::to_string(label), "m" + std::to_string(label - 1)});
    const Yaml turn = sometimes(0.3, rotation());
    has_regions_ = true;
    return {{"tetrahedra", "{" + mesh.keys() + ", " +
                               joined({{"labels", map_of(labels)}, {"rotate", turn}}, ", ") + "}"},
            {"regions", "{}"}};
  }

  YamlEntries solids() {
    const bool in_box = criticality() || dice_.chance(0.6);
    const YamlEntries world = in_box ? YamlEntries{box({}, {side, side, side})} : any_body();
    std::vector<Yaml> all{filled(world, any_material())};
    for (int count = dice_.pick({0, 1, 2, 3, 12}); count > 0; --count) {
      const YamlEntries shape = any_body();
      all.push_back(dice_.chance(0.15) ? lattice() : filled(shape, any_material()));
    }
    if (in_box) all.push_back(absorber());
    return {{"parts", parts()},
            {"solids", list_of(all)},
            {"boundaries", in_box ? boundaries() : Yaml()},
            {"tracking", tracking()}};
  }

  /// Holds the centre of a voxel on every grid.
  [[nodiscard]] Yaml absorber() const {
    return map_of({box({1.4, 1.4, 1.4}, {2.1, 2.1, 2.1}), {"material", "m0"}});
  }

  Yaml boundaries() {
    if (dice_.chance(0.3)) return {};
    YamlEntries faces;
    for (const std::string axis : {"x", "y", "z"}) {
      const bool periodic = dice_.chance(0.3);
      for (const char* end : {"_min", "_max"}) {
        faces += {{axis + end, periodic ? "periodic" : dice_.pick({"open", "absorb", "mirror"})}};
      }
    }
    has_surface_ = std::ranges::any_of(faces, [](const YamlEntry& face) {
      return face.value.text == "open" || face.value.text == "absorb";
    });
    has_folds_ = std::ranges::any_of(faces, [](const YamlEntry& face) {
      return face.value.text == "mirror" || face.value.text == "periodic";
    });
    return map_of(faces);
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
