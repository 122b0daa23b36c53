#include "tests/core/property/random_scenario.hpp"

#include <algorithm>
#include <array>

#include "core/scenario/words.hpp"
#include "mcsim/rng/catalogue.hpp"
#include "tests/core/property/dice.hpp"
#include "tests/core/property/yaml_text.hpp"
#include "tests/support/meshes.hpp"

namespace mcsim::test {
namespace {

enum class Shape { layers, voxels, solids, tetrahedra };
enum class Extra { none, splitting, fission, eigenvalue };

/// Places are drawn in a cube from 0 to `side`, mostly at whole numbers so that they coincide. They
/// are then shifted and scaled, often to values that a float cannot hold.
constexpr int side = 4;
using Point = std::array<double, 3>;

class ScenarioWriter {
 public:
  ScenarioWriter(Particle particle, std::uint64_t seed) : particle_(particle), dice_(seed) {
    if (shape_ != Shape::layers) origin_[2] = dice_.pick({0.0, 0.0, -2.0, 30.7});
    if (neutrons() && dice_.chance(0.3)) extra_ = dice_.pick({Extra::fission, Extra::eigenvalue});
  }

  std::string document() {
    const YamlEntries entries{
        {"particle", std::string(word_for(particle_))},
        {"histories", dice_.whole(100, 400)},
        {"batch_size", sometimes(criticality() ? 0 : 0.7, dice_.whole(7, 49))},
        {"rng", map_of({{"engine", engine()}, {"seed", dice_.whole(0, 1'000'000)}})},
        {"doppler", xrays() ? sometimes(0.2, "false") : Yaml()},
        {"bremsstrahlung", xrays() ? sometimes(0.4, "true") : Yaml()},
        {"materials", materials()},
        {"geometry", geometry()},
        {"source", source()},
        {"detectors", has_detectors_ ? detectors() : Yaml()},
        {"records", sometimes(has_detectors_ && !criticality() ? 0.5 : 0, "true")},
        {"splitting", extra_ == Extra::splitting ? splitting() : Yaml()},
        {"eigenvalue", criticality() ? "{generations: 4, inactive: 1}" : ""},
        {"tallies", tallies()},
        {"cutoff", cutoff()},
        {"roulette", sometimes(0.5, map_of({{"below", dice_.pick({0.0, 1e-6, 0.01, 0.1})},
                                            {"survival", dice_.pick({0.1, 0.5, 0.99})}}))}};
    return joined(entries, "\n") + "\n";
  }

 private:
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
      entries.push_back({"m" + std::to_string(i), light()   ? optical_material(absorbs)
                                                  : xrays() ? xray_material(absorbs)
                                                            : neutron_material(absorbs)});
    }
    return map_of(entries);
  }

  Yaml any_material() { return "m" + std::to_string(dice_.whole(0, material_count_ - 1)); }

  Yaml optical_material(bool absorbs) {
    YamlEntries entries{
        {"mua", absorbs ? dice_.pick({0.1, 0.3, 1.0, 100.0}) / scale_ : 0},
        {"mus", dice_.pick({0.0, 0.0, 1e-9, 0.3, 1.0, 3.0}) / scale_},
        {"n", has_one_index_ ? 1.4 : dice_.pick({1.0, 1.0, 1.000001, 1.33, 1.4, 1.4, 3.5, 0.5})}};
    if (dice_.chance(0.8)) {
      entries += {{"g", dice_.pick({-1.0, -0.999999, -0.5, 0.0, 1e-7, 0.9, 0.999999, 1.0})}};
    } else {
      entries += {{"phase", dice_.pick({"rayleigh", "{type: gegenbauer, g: 0.9, alpha: 1.5}",
                                        "{type: two_term, g1: 0.999, g2: -0.999, fraction: 0.7}",
                                        "{type: table, angles: [0, 10, 90, 180], "
                                        "values: [9, 0, 0, 1]}"})}};
    }
    return map_of(entries);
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
      const int count = dice_.pick({1, 3, 4, 8, 12});
      counts.emplace_back(count);
      spacing.emplace_back(scale_ * side / count);
    }
    for (int count = dice_.whole(0, 3); count > 0; --count) {
      const bool hollow = !criticality() && dice_.chance(0.2);
      const Yaml material = hollow ? "null" : any_material();
      paint.push_back(filled(any_body(), material));
    }
    paint.push_back(absorber());
    return {{"voxels", map_of({{"shape", list_of(counts)},
                               {"spacing", list_of(spacing)},
                               {"origin", position({})},
                               {"fill", any_material()},
                               {"surface", sometimes(light() ? 0.4 : 0, "smooth")},
                               {"paint", list_of(paint)}})},
            {"boundaries", boundaries()},
            {"tracking", tracking()}};
  }

  Yaml tracking() {
    const bool may = !light() || (shape_ == Shape::solids && has_one_index_);
    woodcock_ = dice_.chance(0.5) && may && !has_detectors_;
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

  // Sources and detectors.

  Yaml source() {
    if (criticality()) return map_of({{"type", "volume"}, box({1, 1, 1}, {3, 3, 3})});
    YamlEntries entries;
    if (dice_.chance(0.15)) {
      entries += {{"mix", several(dice_.whole(1, 3), [&] {
                     YamlEntries part = beam();
                     part += {{"weight", dice_.pick({1e-3, 1.0, 3.0})}};
                     return map_of(part);
                   })}};
    } else {
      entries = beam();
    }
    if (light()) entries += {{"entry", sometimes(0.2, "direct")}};
    if (xrays()) entries += {xray_energy(), {"orbit", sometimes(0.2, orbit())}};
    if (neutrons()) {
      entries += {{"groups", sometimes(0.5, several(groups_, [&] { return dice_.whole(1, 3); }))}};
    }
    return map_of(entries);
  }

  Yaml orbit() {
    return map_of({{"axis", "[0.3, 0.2, 1]"},
                   {"center", position(point())},
                   {"views", 3},
                   {"feed", sometimes(0.5, length())},
                   {"currents", sometimes(0.5, "[1, 5, 2]")}});
  }

  /// The ends of the range, both sides of lead's K edge, and the threshold of pair production.
  YamlEntry xray_energy() {
    if (dice_.chance(0.7)) {
      return {"energy", dice_.pick({1.0, 30.0, 88.0, 88.01, 140.0, 662.0, 1022.0, 3000.0})};
    }
    return {"spectrum", dice_.pick({"{edges: [1, 40, 3000], weights: [3, 1]}",
                                    "{energies: [60, 1173, 1332], weights: [1, 0, 1]}"})};
  }

  YamlEntries beam() {
    if (dice_.chance(0.1)) {
      YamlEntries entries = any_body();
      entries += {{"type", "volume"}};
      return entries;
    }
    Point at = point();
    if (dice_.chance(0.3)) at[2] = 0;
    if (dice_.chance(0.2)) at[dice_.whole(0, 2)] = dice_.pick({-1000.0, -1.0, -1e-6, side + 1.0});
    YamlEntries entries = beam_profile();
    entries += {{"position", position(at)}, {"direction", direction()}, {"snap", snap(0.1)}};
    return entries;
  }

  YamlEntries beam_profile() {
    const Yaml size = list_of({length(), length()});
    const YamlEntry focus{"focus", sometimes(0.4, scale_ * dice_.pick({-1.0, 1.0, 2.0}))};
    switch (dice_.whole(0, light() ? 11 : 10)) {
      case 0: return {{"type", "isotropic"}};
      case 1:
        return {{"type", "cone"},
                {"half_angle", dice_.pick({0.0, 1e-3, 30.0, 90.0, 180.0})},
                {"radius", sometimes(0.5, length())}};
      case 2: return {{"type", "disk"}, {"radius", length()}, focus};
      case 3: return {{"type", "gaussian"}, {"waist", length()}, focus};
      case 4: return {{"type", "diffuse"}, {"radius", sometimes(0.5, length())}};
      case 5: return {{"type", "rectangle"}, {"size", size}, focus};
      case 6:
        return {{"type", "pattern"},
                {"image", "[[1, 0, 2], [0, 0.5, 0]]"},
                {"edges", list_of({list_of({length(), 0, 0}), list_of({0, length(), length()})})},
                focus};
      case 7: return {{"type", "collimated"}, {"size", size}, {"distance", scale_}};
      case 11: return {{"type", "fiber"}, {"radius", length()}, {"na", dice_.pick({0.01, 0.5})}};
      default: return {{"type", "pencil"}};
    }
  }

  Yaml snap(double probability) { return sometimes(has_surface_ ? probability : 0, "true"); }

  Yaml detectors() {
    return named("d", dice_.whole(1, 3), [&] {
      return map_of({{"position", position(point())},
                     {"radius", scale_ * dice_.pick({1, 2, 10})},
                     {"na", sometimes(light() ? 0.3 : 0, dice_.pick({0.2, 0.5}))},
                     {"direction", sometimes(0.2, direction())},
                     {"snap", snap(0.3)}});
    });
  }

  // Tallies and endings.

  Yaml tallies() {
    return named("tally", dice_.whole(0, 4), [&] { return any_tally(); });
  }

  Yaml image() {
    const Yaml panel = map_of({{"center", position({2, 2, dice_.pick({-2000.0, 2000.0})})},
                               {"normal", "[0, 0, 1]"},
                               {"size", list_of({scale_ * 3000, scale_ * 2000})},
                               {"pixels", "[3, 2]"},
                               {"samples", 2},
                               {"scintillator", sometimes(0.3, "{material: CsI, thickness: 0.5}")},
                               {"grid", sometimes(0.3, "{ratio: 8, lines: 4, strip: 0.04}")}});
    return map_of({{"score", "image"},
                   {"panel", panel},
                   {"counts", sometimes(0.3, "particles")},
                   {"bins", map_of({{"scatter", sometimes(0.5, "all")},
                                    {"energy", sometimes(0.3, edges(0, 3000))}})}});
  }

  Yaml xray_tally() {
    if (!has_folds_ && !half_space_ && !has_images_ && dice_.chance(0.3)) {
      has_images_ = true;
      return image();
    }
    if (extra_ == Extra::none && dice_.chance(0.3)) {
      return map_of({{"score", "pulse_height"},
                     {"in", "m0"},
                     {"fwhm", sometimes(0.5, 9.0)},
                     {"bins", map_of({{"energy", edges(0, 3000)}})}});
    }
    if (dice_.chance(0.2))
      return map_of(
          {{"score", dice_.pick({"kerma", "ambient_dose"})}, {"at", position({1.3, 2.7, 2.1})}});
    const char* const score =
        shape_ <= Shape::voxels ? dice_.pick({"heating", "kerma", "air_kerma"}) : "heating";
    return map_of({{"score", score}, {"bins", bins(score, false)}});
  }

  Yaml any_tally() {
    if (xrays() && dice_.chance(0.4)) return xray_tally();
    std::vector<std::string> scores{"fluence", "absorption", "reflectance", "transmittance",
                                    "escape"};
    if (shape_ == Shape::tetrahedra && dice_.chance(0.3))
      return map_of(
          {{"score", dice_.pick({"fluence", "absorption", "escape"})}, {"bins", "elements"}});
    if (xrays() && (shape_ <= Shape::voxels || dice_.chance(0.2))) scores.emplace_back("dose");
    if (light() && has_detectors_) scores.insert(scores.end(), 2, "jacobian");
    const std::string score = dice_.among(scores);
    const bool at_exit = score == "reflectance" || score == "transmittance";
    if (score == "fluence" && !light() && dice_.chance(0.3))
      return map_of(
          {{"score", score},
           {"at", position({dice_.pick({0.0, 1.3, -2.0}), 2.7, dice_.pick({0.0, 2.0, 9.0})})}});
    const bool has_counts = xrays() && (at_exit || score == "fluence");
    return map_of({{"score", score},
                   {"counts", sometimes(has_counts ? 0.5 : 0, dice_.pick({"energy", "particles"}))},
                   {"bins", sometimes(0.85, bins(score, at_exit))}});
  }

  Yaml bins(const std::string& score, bool at_exit) {
    const bool by_material = !(woodcock_ && score == "fluence");
    YamlEntries axes{{"t", sometimes(neutrons() ? 0 : 0.25, edges(0, time_to_cross()))},
                     {"energy", sometimes(xrays() ? 0.3 : 0, edges(0, dice_.pick({140, 3000})))},
                     {"group", sometimes(neutrons() ? 0.3 : 0, "all")},
                     {"material", sometimes(by_material ? 0.2 : 0, "all")},
                     {"region", sometimes(by_material && has_regions_ ? 0.4 : 0, "all")},
                     {"angle", sometimes(at_exit ? 0.4 : 0, edges(0, 90))}};
    if (shape_ == Shape::voxels && dice_.chance(0.3)) {
      axes += {{"voxels", "all"}};
    } else {
      axes += {{"z", sometimes(at_exit ? 0 : 0.6, edges_along(2))}};
      if (dice_.chance(0.3)) {
        axes += {{"r", edges(0, scale_ * side)}};
      } else {
        axes += {{"y", sometimes(0.4, edges_along(1))}, {"x", sometimes(0.4, edges_along(0))}};
      }
    }
    return map_of(axes);
  }

  Yaml edges(double from, double to) {
    if (dice_.chance(0.7)) {
      return map_of({{"from", from}, {"to", to}, {"count", dice_.pick({1, 3, 4})}});
    }
    return map_of({{"edges", list_of({from, from + (to - from) / 4, to})}});
  }

  Yaml edges_along(int axis) {
    return edges(along(axis, dice_.whole(-1, 1)), along(axis, side + dice_.whole(-1, 1)));
  }

  /// In ns, in a vacuum.
  [[nodiscard]] double time_to_cross() const { return scale_ * side / 299.792458; }

  Yaml splitting() {
    if (!half_space_ && all_absorb_ && dice_.chance(0.3)) return "auto";
    return map_of({{"z", list_of({along(2, dice_.pick({0.0, 1.0})), along(2, 2), along(2, 3.3)})},
                   {"importance", several(4, [&] {
                      return dice_.pick({0.3, 1.0, 2.0, 9.0});
                    })}});
  }

  /// A history that nothing absorbs can be trapped, and the default limits would take too long.
  Yaml cutoff() {
    return map_of(
        {{"time", sometimes(neutrons() ? 0 : 0.3, time_to_cross() * dice_.pick({0.25, 1.0, 10.0}))},
         {"collisions", sometimes(all_absorb_ ? 0.3 : 1, dice_.pick({1, 10, 200, 200}))},
         {"reflections", sometimes(all_absorb_ ? 0.3 : 1, dice_.pick({1, 10, 100}))}});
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
  // Finding the volumes of regions takes much longer than such small runs do.
  bool may_name_ = dice_.chance(shape_ == Shape::solids ? 0.1 : 0.5), has_regions_ = false;
};

}  // namespace

std::string random_scenario(Particle particle, std::uint64_t seed) {
  return ScenarioWriter(particle, seed).document();
}

}  // namespace mcsim::test
