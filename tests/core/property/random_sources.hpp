// The sources and detectors of a random scenario.
#pragma once

#include "tests/core/property/random_world.hpp"

namespace mcsim::test::random_world {

class SourceWriter : public WorldWriter {
 public:
  using WorldWriter::WorldWriter;

 protected:
  YamlEntries sources_and_detectors() {
    has_adjoint_ = has_adjoint_ && has_surface_;
    has_probe_ = has_probe_ && has_top_;
    if (has_probe_) return {{"probe", probe()}, {"adjoint", has_adjoint_ ? "true" : ""}};
    return {has_sources_ ? YamlEntry{"sources", named("s", 2, [&] { return source(); })}
                         : YamlEntry{"source", source()},
            {"detectors", has_detectors_ ? named("d", dice_.whole(1, has_adjoint_ ? 2 : 3),
                                                 [&] { return detector(); })
                                         : Yaml()},
            {"adjoint", has_adjoint_ ? "true" : ""}};
  }

  Yaml pure_polarisation() {
    return dice_.pick(
        {"[1, 1, 0, 0]", "[2, 0, 0, -2]", "[1, 0.6, 0, 0.8]", "{angle: 30}", "{angle: 90}"});
  }

  bool has_mix_ = false;

 private:
  Yaml polarisation() {
    if (is_mueller_) return "mueller";
    return dice_.chance(0.7) ? pure_polarisation()
                             : dice_.pick({"[1, 0, 0.5, 0]", has_sources_ ? "[1, 0, 0, 0]" : ""});
  }

  Yaml source() {
    YamlEntries entries;
    if (criticality()) {
      entries = {{"type", "volume"}, box({1, 1, 1}, {3, 3, 3})};
    } else if (dice_.chance(0.15)) {
      has_mix_ = true;
      entries += {{"mix", several(dice_.whole(1, 3), [&] {
                     YamlEntries part = beam();
                     part += {{"weight", dice_.pick({1e-3, 1.0, 3.0})}};
                     return map_of(part);
                   })}};
    } else {
      entries = xrays() && dice_.chance(0.15) ? fan_beam() : beam();
    }
    entries += light() ? light_emission() : xrays() ? xray_emission() : neutron_emission();
    return map_of(entries);
  }

  // What a source emits.

  YamlEntries light_emission() {
    return {{"entry", sometimes(0.2, "direct")},
            {"flight_in", sometimes(0.25, dice_.pick({"vacuum", "untimed"}))},
            {"polarization", is_polarised_ ? polarisation() : Yaml()},
            {"power", is_scaled_ ? "2 mW" : ""}};
  }

  YamlEntries xray_emission() {
    return {
        xray_energy(), {"orbit", sometimes(0.2, orbit())}, {"strength", is_scaled_ ? "1e9" : ""}};
  }

  YamlEntries neutron_emission() {
    const YamlEntry strength{"strength", is_scaled_ && !criticality() ? "1e9" : ""};
    if (in_groups())
      return {{"groups", sometimes(0.5, several(groups_, [&] { return dice_.whole(1, 3); }))},
              strength};
    if (criticality() && dice_.chance(0.3)) return {};
    // Thermal, in the probability tables, at a threshold, and at the end of the data. The toy
    // tables
    // have no fission.
    if (dice_.chance(0.5))
      return {{"energy", dice_.pick({"0.0253 eV", criticality() ? "1 MeV" : "30 keV", "100 keV",
                                     "2 MeV", "14.1 MeV", "20 MeV"})},
              strength};
    return {{"spectrum", dice_.pick({"{watt: {}}", "{watt: {a: 1.18 MeV, b: 1.03}}",
                                     "{maxwell: 1.4 MeV}", "{maxwell: 0.0253 eV}",
                                     "{edges: [1e-5, 1, 100, 2e4], weights: [1, 1, 2]}"})},
            strength};
  }

  Yaml orbit() {
    const bool is_separate = !has_sources_ && dice_.chance(0.2);
    return map_of({{"axis", "[0.3, 0.2, 1]"},
                   {"center", position(point())},
                   {"views", 3},
                   dice_.pick<YamlEntry>({{"turns", ""}, {"turns", 2.5}, {"arc", 200}}),
                   {"separate", is_separate ? "true" : ""},
                   {"feed", sometimes(0.5, length())},
                   {"currents", sometimes(0.5, "[1, 5, 2]")}});
  }

  /// The ends of the range, both sides of lead's K edge, and the threshold of pair production.
  YamlEntry xray_energy() {
    if (dice_.chance(0.6)) {
      return {"energy", dice_.pick({1.0, 30.0, 88.0, 88.01, 140.0, 662.0, 1022.0, 3000.0})};
    }
    if (dice_.chance(0.15)) return {"nuclide", dice_.pick({"Cs-137", "Co-60"})};
    return {"spectrum",
            dice_.pick({"{tube: {kvp: 80, filters: {Al: 2.5 mm}}}",
                        "{tube: {kvp: 28, anode: Mo, anode_angle: 20, filters: {Mo: 30 um}}}",
                        "{edges: [1, 40, 3000], weights: [3, 1]}",
                        "{energies: [60, 1173, 1332], weights: [1, 0, 1]}"})};
  }

  // Where a source emits, and in which directions.

  YamlEntries beam() {
    if (dice_.chance(0.04)) {
      const Yaml strengths = volume_file(8, [&] { return dice_.pick({1e-3F, 1.F, 3.F}); });
      return {{"type", "volume"},
              {"map", map_of({{"file", strengths},
                              {"shape", "[2, 2, 2]"},
                              {"spacing", length()},
                              {"origin", position(point())}})}};
    }
    if (dice_.chance(0.1)) {
      YamlEntries entries = any_body();
      entries += {{"type", "volume"}, {"spread", sometimes(0.2, spread())}};
      return entries;
    }
    Point at = is_compared_ ? Point{2, 1.5, dice_.pick({0.0, 0.2, 2.0})} : point();
    if (dice_.chance(0.3)) at[2] = 0;
    if (dice_.chance(is_compared_ ? 0 : 0.2))
      at[dice_.whole(0, 2)] = dice_.pick({-1000.0, -1.0, -1e-6, side + 1.0});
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
      case 1:
        return {{"type", "rectangle"},
                {"size", size},
                {"stripes", "{cycles: [2.5, 1], depth: 0.9, cross_cycles: [0, 3]}"}};
      case 2:
        return {{"type", "rectangle"}, {"size", size}, {"pencils", "[3, 1]"}, {"spread", spread()}};
      case 3: return {{"type", "line"}, {"edge", list_of({length(), 0, 0})}, {"spread", spread()}};
      default: return {{"type", "gaussian"}, {"waist", length()}, {"rayleigh_range", length()}};
    }
  }

  YamlEntries fan_beam() {
    const Yaml bowtie = map_of({{"material", "Al"},
                                {"angles", dice_.pick({"[0, 10, 30]", "[-20, 0, 5]"})},
                                {"thickness", "[0 mm, 0 mm, 10 mm]"}});
    return {{"type", "collimated"},
            {"position", position({2, 2, -3})},
            {"size", list_of({4 * scale_, length()})},
            {"distance", 5 * scale_},
            {"bowtie", bowtie}};
  }

  // Detectors.

  Yaml snap(double probability) { return sometimes(has_surface_ ? probability : 0, "true"); }

  Yaml detector() {
    YamlEntries entries =
        has_faces_ && !has_adjoint_ && dice_.chance(0.2)
            ? YamlEntries{{"face", dice_.pick({"x_min", "y_max", "z_min", "z_max"})}}
            : patch();
    entries += filters();
    return map_of(entries);
  }

  YamlEntries patch() {
    const double radius = scale_ * dice_.pick({1, 2, 10});
    const bool has_na = light() && dice_.chance(0.3);
    YamlEntries entries{
        {"position", position(point())},
        {"na", has_na ? dice_.pick({0.2, 0.5}) : Yaml()},
        {"omnidirectional", sometimes(has_na ? 0 : 0.25, dice_.pick({"true", "false"}))},
        {"snap", snap(has_adjoint_ ? 1 : 0.3)}};
    if (dice_.chance(0.65)) {
      entries += {{"radius", radius}, {"direction", sometimes(0.2, direction())}};
      return entries;
    }
    // These face the nearest surface, unless they are given a direction.
    entries += dice_.pick<YamlEntries>({{{"size", list_of({radius, length()})}},
                                        {{"radius", radius}, {"inner_radius", radius / 2}},
                                        {{"radius", radius}, {"type", "fiber"}}});
    entries += {{"direction", sometimes(has_surface_ ? 0.4 : 1, direction())}};
    return entries;
  }

  YamlEntries filters() {
    return {{"analyzer", sometimes(is_polarised_ && !has_adjoint_ ? 0.4 : 0, pure_polarisation())},
            {"band", has_dye_ ? dice_.pick({"all", "excitation", "emission"}) : ""}};
  }

  Yaml probe() {
    // A probe is refused if snapping brings its optodes much nearer together.
    const auto optodes = [&](const std::string& stem, double x) {
      return named(stem, 2, [&] {
        return position({x, dice_.pick({1.0, 2.0, 2.7}), dice_.pick({0.0, -0.3})});
      });
    };
    YamlEntries each_source = light_emission(), each_detector = filters();
    if (dice_.chance(0.5)) each_source += {{"type", "disk"}, {"radius", length()}};
    each_detector += {{"radius", 2 * scale_}};
    return map_of({{"sources", optodes("s", 0.5)},
                   {"detectors", optodes("d", 3)},
                   {"channels", sometimes(0.5, "[[s0, d0], [s1, d0], [s1, d1]]")},
                   {"source", map_of(each_source)},
                   {"detector", map_of(each_detector)},
                   {"max_move", 1000 * scale_}});
  }

  bool is_scaled_ =
      dice_.chance(0.1);  ///< Whether tallies are rates, in place of means for a history.
};

}  // namespace mcsim::test::random_world
