#include "tests/core/property/random_scenario.hpp"

#include "core/scenario/words.hpp"
#include "tests/core/property/random_world.hpp"

namespace mcsim::test {
namespace random_world {
namespace {

class ScenarioWriter : public WorldWriter {
 public:
  using WorldWriter::WorldWriter;

  std::string document() {
    const YamlEntries entries{
        {"particle", std::string(word_for(particle_))},
        {"histories", dice_.whole(100, 400)},
        {"batch_size", sometimes(criticality() ? 0 : 0.7, dice_.whole(7, 49))},
        {"rng", map_of({{"engine", engine()}, {"seed", dice_.whole(0, 1'000'000)}})},
        {"doppler", xrays() ? sometimes(0.2, "false") : Yaml()},
        {"bremsstrahlung", xrays() ? sometimes(0.4, "true") : Yaml()},
        {"wavelengths", has_wavelength_ ? "[532]" : ""},
        {"emission_wavelengths", emission_wavelengths()},
        {"materials", materials()},
        {"geometry", geometry()},
        {"source", source()},
        {"detectors", has_detectors_ ? detectors() : Yaml()},
        {"records", sometimes(has_detectors_ && !criticality() ? 0.5 : 0, "true")},
        {"splitting", extra_ == Extra::splitting ? splitting() : Yaml()},
        {"eigenvalue", criticality() ? "{generations: 4, inactive: 1}" : ""},
        {"tallies", tallies()},
        {"sweep", light() ? sweep() : Yaml()},
        {"cutoff", cutoff()},
        {"roulette", sometimes(0.5, map_of({{"below", dice_.pick({0.0, 1e-6, 0.01, 0.1})},
                                            {"survival", dice_.pick({0.1, 0.5, 0.99})}}))}};
    return joined(entries, "\n") + "\n";
  }

 private:
  Yaml emission_wavelengths() {
    if (has_spectra_)
      return dice_.pick({"{from: 550, to: 750, count: 4}", "{edges: [540, 600, 790]}"});
    return has_dye_ && has_wavelength_ ? 620 : Yaml();
  }

  /// Cases that differ only in absorption may share their paths.
  Yaml sweep() {
    const std::string key = has_dye_ && dice_.chance(0.5) ? "fluorophore.lifetime" : "mua";
    return sometimes(0.15,
                     map_of({{"materials.m0." + key, list_of({0.2 / scale_, 0.3 / scale_})}}));
  }

  // Sources and detectors.

  Yaml pure_polarisation() {
    return dice_.pick(
        {"[1, 1, 0, 0]", "[2, 0, 0, -2]", "[1, 0.6, 0, 0.8]", "{angle: 30}", "{angle: 90}"});
  }

  Yaml polarisation() {
    if (is_mueller_) return "mueller";
    return dice_.chance(0.7) ? pure_polarisation() : dice_.pick({"[1, 0, 0.5, 0]", ""});
  }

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
    if (is_polarised_) entries += {{"polarization", polarisation()}};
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
    YamlEntries entries = dice_.chance(0.2) ? rare_beam() : beam_profile();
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

  /// Point tallies and images take only the spreads whose rays have a density.
  Yaml spread() {
    if (light() && dice_.chance(0.3))
      return dice_.pick(
          {"{type: fan, half_angle: 180}", "{type: table, angles: [90], weights: [1]}"});
    return dice_.pick({"isotropic", "lambertian", "{type: gaussian, slopes: [0.1, 3]}",
                       "{type: table, angles: [0, 30, 180], intensities: [0, 1, 0.1]}"});
  }

  YamlEntries rare_beam() {
    const Yaml size = list_of({length(), length()});
    switch (dice_.whole(0, light() ? 4 : 3)) {
      case 0:
        return {{"type", "disk"},
                {"radius", 2 * scale_},
                {"inner_radius", scale_},
                {"sector", sometimes(0.5, "[-90, 30]")}};
      case 1: return {{"type", "rectangle"}, {"size", size}, {"stripes", "{cycles: [2.5, 1]}"}};
      case 2:
        return {{"type", "rectangle"}, {"size", size}, {"pencils", "[3, 1]"}, {"spread", spread()}};
      case 3: return {{"type", "line"}, {"edge", list_of({length(), 0, 0})}, {"spread", spread()}};
      default: return {{"type", "gaussian"}, {"waist", length()}, {"rayleigh_range", length()}};
    }
  }

  Yaml snap(double probability) { return sometimes(has_surface_ ? probability : 0, "true"); }

  Yaml detectors() {
    return named("d", dice_.whole(1, 3), [&] {
      YamlEntries entries{{"position", position(point())},
                          {"radius", scale_ * dice_.pick({1, 2, 10})},
                          {"na", sometimes(light() ? 0.3 : 0, dice_.pick({0.2, 0.5}))},
                          {"direction", sometimes(0.2, direction())},
                          {"snap", snap(0.3)}};
      if (is_polarised_) entries += {{"analyzer", sometimes(0.4, pure_polarisation())}};
      if (has_dye_) entries += {{"band", dice_.pick({"all", "excitation", "emission"})}};
      return map_of(entries);
    });
  }

  // Tallies and endings.

  Yaml tallies() {
    const int others = dice_.whole(0, 4), cameras = has_camera_ ? dice_.whole(1, 2) : 0;
    int made = 0;
    return named("tally", others + cameras,
                 [&] { return made++ < cameras ? photograph() : any_tally(); });
  }

  /// From well outside any geometry, toward the middle of the cube.
  Yaml camera() {
    const Point away{dice_.pick({0.0, 0.0, 0.3, -4.0}), dice_.pick({0.0, 0.0, 1e-7, 1.0}),
                     half_space_ ? -1 : dice_.pick({-1.0, -1.0, 1.0})};
    const bool has_lens = dice_.chance(0.2);
    return map_of(
        {{"position", position({2 + 40 * away[0], 2 + 40 * away[1], 40 * away[2]})},
         {"direction", list_of({-away[0], -away[1], -away[2]})},
         {"up", sometimes(0.2, "[1, 3, 0]")},
         {"size", list_of({scale_ * 6, length()})},
         {"pixels", dice_.pick({"[1, 1]", "[3, 2]"})},
         has_lens ? YamlEntry{"aperture", length()} : YamlEntry{"na", dice_.pick({1e-3, 0.1, 0.5})},
         {"projection", sometimes(0.3, "perspective")},
         {"focus", sometimes(0.3, scale_ * dice_.pick({1.0, 41.0}))},
         {"next_event", sometimes(0.15, "false")}});
  }

  Yaml photograph() {
    YamlEntries entries{{"score", "image"}, {"camera", camera()}};
    return tally_of_light(entries, {{"t", sometimes(0.25, edges(0, time_to_cross()))}}, true);
  }

  /// Adds to a tally what only light has: bands, polarisation, frequencies and derivatives.
  Yaml tally_of_light(YamlEntries entries, YamlEntries axes, bool leaves) {
    const bool is_jacobian = entries.front().value.text == "jacobian";
    if (has_dye_ && dice_.chance(0.6))
      axes += {{has_spectra_ && dice_.chance(0.5) ? "emission_wavelength" : "band", "all"}};
    if (is_polarised_ && leaves && dice_.chance(0.7)) {
      const bool is_analysed = dice_.chance(0.3);
      axes += {{"stokes", sometimes(is_analysed ? 0 : 1, "all")}};
      entries += {{"analyzer", is_analysed ? pure_polarisation() : Yaml()},
                  {"basis", sometimes(0.4, dice_.pick({"xy", "meridian"}))}};
    }
    const double measured = woodcock_ || is_jacobian ? 0 : 0.1;
    axes += {{"stokes_in", sometimes(is_mueller_ ? 3 * measured : 0, "all")},
             {"frequency", sometimes(measured, list_of({0, 100 / scale_}))}};
    entries += {{"derivatives", sometimes(measured, dice_.pick({"[mua]", "[mua, mus]"}))},
                {"bins", map_of(axes)}};
    return map_of(entries);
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
    return map_of({{"score", score}, {"bins", map_of(bins(score, false))}});
  }

  Yaml any_tally() {
    if (xrays() && dice_.chance(0.4)) return xray_tally();
    std::vector<std::string> scores{"fluence", "absorption", "reflectance", "transmittance",
                                    "escape"};
    if (shape_ == Shape::tetrahedra && dice_.chance(0.3))
      return map_of(
          {{"score", dice_.pick({"fluence", "absorption", "escape"})}, {"bins", "elements"}});
    if (xrays() && (shape_ <= Shape::voxels || dice_.chance(0.2))) scores.emplace_back("dose");
    if (light() && has_detectors_) scores.insert(scores.end(), {"jacobian", "jacobian", "reading"});
    const std::string score = dice_.among(scores);
    const bool at_exit = score == "reflectance" || score == "transmittance";
    if (score == "fluence" && !light() && dice_.chance(0.3))
      return map_of(
          {{"score", score},
           {"at", position({dice_.pick({0.0, 1.3, -2.0}), 2.7, dice_.pick({0.0, 2.0, 9.0})})}});
    if (score == "reading")
      return tally_of_light({{"score", score}}, {{"t", sometimes(0.5, edges(0, time_to_cross()))}},
                            true);
    if (light()) {
      YamlEntries axes = dice_.chance(0.85) ? bins(score, at_exit) : YamlEntries{};
      axes += {{"azimuth", sometimes(at_exit ? 0.3 : 0,
                                     dice_.chance(0.5) ? edges(-180, 180) : edges(90, 360))}};
      return tally_of_light({{"score", score}}, axes, at_exit || score == "escape");
    }
    const bool has_counts = xrays() && (at_exit || score == "fluence");
    return map_of({{"score", score},
                   {"counts", sometimes(has_counts ? 0.5 : 0, dice_.pick({"energy", "particles"}))},
                   {"bins", sometimes(0.85, map_of(bins(score, at_exit)))}});
  }

  YamlEntries bins(const std::string& score, bool at_exit) {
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
    return axes;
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
};

}  // namespace
}  // namespace random_world

std::string random_scenario(Particle particle, std::uint64_t seed) {
  return random_world::ScenarioWriter(particle, seed).document();
}

}  // namespace mcsim::test
