// The tallies of a random scenario.
#pragma once

#include "tests/core/property/random_sources.hpp"

namespace mcsim::test::random_world {

class TallyWriter : public SourceWriter {
 public:
  using SourceWriter::SourceWriter;

 protected:
  Yaml tallies() {
    std::vector<Yaml> all;
    for (int count = has_camera_ ? dice_.whole(1, 2) : 0; count > 0; --count)
      all.push_back(photograph());
    if (has_panel_ && !has_folds_ && !half_space_) all.push_back(radiograph());
    if (has_pulses_) all.push_back(pulse_heights());
    if (has_points_ && !has_odd_folds_ && !(light() && woodcock_)) all.push_back(point_tally());
    for (int count = dice_.whole(0, 4); count > 0; --count)
      all.push_back(light() ? light_tally() : particle_tally());
    tally_count_ = static_cast<int>(all.size());
    auto next = all.begin();
    return named("tally", tally_count_, [&] { return *next++; });
  }

  Yaml time_bins() {
    if (has_nuclides_ && dice_.chance(0.5))
      return log_bins(time_to_cross(), 1e11);  // This reaches the delayed neutrons.
    return dice_.chance(0.25) ? log_bins(time_to_cross() / 100, 10 * time_to_cross())
                              : edges(0, time_to_cross());
  }

  int tally_count_ = 0;
  bool needs_group_edges_ = false;

 private:
  // Light.

  /// The camera looks from well outside any geometry toward the middle of the cube.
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
    return tally_of_light(entries, {{"t", sometimes(0.25, time_bins())}}, true);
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
    const bool is_image = entries.front().value.text == "image";
    const double measured = woodcock_ || is_jacobian ? 0 : 0.1;
    axes += {{"stokes_in", sometimes(is_mueller_ ? 3 * measured : 0, "all")},
             {"frequency", sometimes(woodcock_ ? 0 : 0.1, list_of({0, 100 / scale_in_mm_}))},
             {"fx", sometimes(is_image ? 0 : measured, list_of({0, 0.2 / scale_}))},
             {"delay", sometimes(has_delays_ ? 6 * measured : 0, "[0, 1 us, 1 ms]")}};
    entries += {{"derivatives", sometimes(measured, dice_.pick({"[mua]", "[mua, mus]"}))},
                {"bins", map_of(axes)}};
    return map_of(entries);
  }

  Yaml light_tally() {
    std::vector<std::string> scores{"fluence", "absorption", "reflectance", "transmittance",
                                    "escape"};
    if (has_detectors_) scores.insert(scores.end(), {"jacobian", "jacobian", "reading"});
    const std::string score = dice_.among(scores);
    if (score == "reading")
      return tally_of_light({{"score", score}}, {{"t", sometimes(0.5, time_bins())}}, true);
    YamlEntries entries{{"score", score}}, axes = dice_.chance(0.85) ? bins(score) : YamlEntries{};
    if (score == "jacobian") {
      entries += {{"of", sometimes(0.3, "mus")}, {"pairs", sometimes(0.4, pairs())}};
      axes += {{"arrival", sometimes(0.3, time_bins())}};
    }
    return tally_of_light(entries, axes, is_flat_exit(score) || score == "escape");
  }

  Yaml pairs() {
    if (dice_.chance(0.3)) return map_of({{"max_separation", 2000 * scale_}});
    if (has_probe_) return dice_.pick({"channels", "all", "[[s1, d0]]"});
    return has_sources_ ? "[[s1, d0]]" : "[d0]";
  }

  // X-rays and neutrons.

  Yaml radiograph() {
    const bool follows = !has_mix_ && dice_.chance(0.3);
    const Yaml panel = map_of(
        {{"distance", follows ? 2000 * scale_ : Yaml()},
         {"center", follows ? Yaml() : position({2, 2, dice_.pick({-2000.0, 2000.0})})},
         {"normal", follows ? "" : "[0, 0, 1]"},
         {"offset", sometimes(0.3, list_of({500 * scale_, 0}))},
         {"size", list_of({scale_ * 3000, scale_ * 2000})},
         {"pixels", "[3, 2]"},
         {"samples", 2},
         {"scintillator", sometimes(0.3, "{material: CsI, thickness: 0.5 mm}")},
         {"grid", sometimes(0.3, "{ratio: 8, lines: 4 /mm, strip: 0.04 mm, interspace: Al}")}});
    return map_of({{"score", "image"},
                   {"panel", panel},
                   {"counts", sometimes(0.3, "particles")},
                   {"response", sometimes(0.15, response())},
                   {"bins", map_of({{"scatter", sometimes(0.5, "all")},
                                    {"energy", sometimes(0.3, energy_bins())}})}});
  }

  Yaml pulse_heights() {
    return map_of({{"score", "pulse_height"},
                   {"in", "m0"},
                   {"fwhm", dice_.pick({"", "9", "{resolution: 0.07, at: 662, noise: 1}"})},
                   {"bins", map_of({{"energy", energy_bins()}})}});
  }

  Yaml response() {
    if (in_groups() && dice_.chance(0.5))
      return several(groups_, [&] { return dice_.pick({1e-3, 1.0, 7.0}); });
    needs_group_edges_ = in_groups();
    return map_of({{"energies", "[1e-6, 50, 50, 2e4]"},
                   {"values", "[1, 2, 0.1, 3]"},
                   {"interpolation", sometimes(0.5, "log")}});
  }

  /// The score, and the keys that go with it.
  YamlEntries scored(const std::string& score) {
    const bool has_counts =
        xrays() && (is_flat_exit(score) || score == "fluence" || score == "escape");
    if (score.ends_with("_dose")) needs_group_edges_ = in_groups();
    return {
        {"score", score},
        {"counts", sometimes(has_counts ? 0.5 : 0, dice_.pick({"energy", "particles"}))},
        {"response", score == "response" ? response() : Yaml()},
        {"irradiation", sometimes(score == "effective_dose" ? 0.5 : 0, dice_.pick({"PA", "ISO"}))},
        {"reaction", score == "reaction_rate" ? reaction() : Yaml()}};
  }

  Yaml reaction() {
    if (fission_ != Fission::none && dice_.chance(0.4))
      return has_nuclides_ ? dice_.pick({"fission", "nu_fission", "\"(n,2n)\"", "51"})
                           : dice_.pick({"fission", "nu_fission"});
    return has_nuclides_ ? dice_.pick({"total", "scatter", "absorption", "elastic", "capture"})
                         : dice_.pick({"total", "scatter", "absorption"});
  }

  Yaml particle_tally() {
    std::vector<std::string> scores{"fluence",       "absorption", "reflectance",
                                    "transmittance", "escape",     "response"};
    const bool has_doses = may_weigh_ && !is_endless_;
    if (has_doses) scores.insert(scores.end(), {"ambient_dose", "effective_dose"});
    if (xrays()) scores.emplace_back("heating");
    if (xrays() && has_doses) scores.insert(scores.end(), {"dose", "kerma", "air_kerma"});
    if (neutrons()) scores.insert(scores.end(), {"reaction_rate", "reaction_rate"});
    if (fission_ != Fission::none) scores.emplace_back("fission");
    const std::string score = dice_.among(scores);
    YamlEntries entries = scored(score), axes = dice_.chance(0.85) ? bins(score) : YamlEntries{};
    if (score == "reaction_rate" && has_nuclides_)
      axes +=
          {{"nuclide", sometimes(0.6, dice_.pick({"all", has_rich_fuel_ ? "[U235]" : "[H1]"}))}};
    entries += {{"bins", map_of(axes)}};
    return map_of(entries);
  }

  Yaml point_tally() {
    const Yaml points = several(dice_.whole(1, 2), [&] {
      return position({dice_.pick({0.0, 1.3, 1.3, -2.0}), 2.7, dice_.pick({0.0, 2.0, 2.1, 9.0})});
    });
    if (light()) {
      const YamlEntries axes = phase_space_bins();
      return tally_of_light({{"score", "fluence"}, {"at", points}, {"radius", length()}}, axes,
                            false);
    }
    YamlEntries entries =
        scored(dice_.pick({"fluence", "response", "ambient_dose", "effective_dose",
                           xrays() ? "kerma" : "fluence", xrays() ? "air_kerma" : "fluence"}));
    entries += {{"at", points}, {"bins", map_of(phase_space_bins())}};
    return map_of(entries);
  }

  // Bins.

  static bool is_flat_exit(const std::string& score) {
    return score == "reflectance" || score == "transmittance";
  }

  YamlEntries phase_space_bins() {
    return {{"t", sometimes(in_groups() ? 0 : 0.25, time_bins())},
            {"energy", sometimes(light() || in_groups() ? 0 : 0.3, energy_bins())},
            {"group", sometimes(in_groups() ? 0.3 : 0, "all")}};
  }

  YamlEntries bins(const std::string& score) {
    const bool at_exit = is_flat_exit(score);
    const bool by_material =
        !woodcock_ || at_exit || score == "absorption" || score == "dose" || score == "escape";
    YamlEntries axes = phase_space_bins();
    axes += {{"material", sometimes(by_material ? 0.2 : 0, "all")},
             {"region", sometimes(by_material && has_regions_ ? 0.4 : 0, "all")}};
    if (at_exit) {
      axes += {{"angle", sometimes(0.4, edges(0, 90))},
               {"azimuth", sometimes(0.25, dice_.chance(0.5) ? edges(-180, 180) : edges(90, 360))}};
    }
    axes += place_bins(at_exit);
    return axes;
  }

  YamlEntries place_bins(bool at_exit) {
    if (shape_ == Shape::voxels && dice_.chance(0.3)) return {{"voxels", "all"}};
    if (shape_ == Shape::tetrahedra && dice_.chance(0.3)) return {{"elements", "all"}};
    const YamlEntry depth{"z", sometimes(at_exit ? 0 : 0.6, edges_along(2))};
    if (dice_.chance(0.3))
      return {depth,
              {"r", dice_.chance(0.3) ? log_bins(scale_ / 100, scale_ * side)
                                      : edges(0, scale_ * side)}};
    return {depth, {"y", sometimes(0.4, edges_along(1))}, {"x", sometimes(0.4, edges_along(0))}};
  }

  Yaml energy_bins() {
    if (dice_.chance(neutrons() ? 0.7 : 0.25))
      return neutrons() ? log_bins(1e-8, 2e4) : log_bins(1, 3000);
    return edges(0, dice_.pick({140, 3000}));
  }

  Yaml log_bins(double from, double to) {
    return map_of({{"from", from}, {"to", to}, {"count", dice_.pick({2, 5})}, {"scale", "log"}});
  }

  Yaml edges(double from, double to) {
    if (dice_.chance(0.7)) {
      return map_of({{"from", from}, {"to", to}, {"count", dice_.pick({1, 3, 4})}});
    }
    return map_of({{"edges", list_of({from, from + (to - from) / 4, to})}});
  }

  Yaml edges_along(int axis) {
    const double to = along(axis, side + dice_.whole(-1, 1));
    return edges(along(axis, dice_.whole(-1, 1)), to);
  }
};

}  // namespace mcsim::test::random_world
