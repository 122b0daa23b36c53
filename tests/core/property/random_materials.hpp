// The materials of a random scenario.
#pragma once

#include "tests/core/property/random_choices.hpp"

namespace mcsim::test::random_world {

class MaterialWriter : public Choices {
 public:
  using Choices::Choices;

 protected:
  /// The first always absorbs, so it may fill a half space or a closed world.
  Yaml materials() {
    YamlEntries entries;
    for (int i = 0; i < material_count_; ++i) {
      const bool absorbs = i == 0 || criticality() || (xrays() && has_maps_) || dice_.chance(0.6);
      all_absorb_ = all_absorb_ && absorbs;
      if (absorbs) absorbers_.emplace_back("m" + std::to_string(i));
      entries.push_back({"m" + std::to_string(i), light()   ? optical_material(absorbs, i == 0)
                                                  : xrays() ? xray_material(absorbs)
                                                  : has_nuclides_ ? nuclide_material(absorbs)
                                                                  : group_material(absorbs)});
    }
    return map_of(entries);
  }

  Yaml any_material() { return "m" + std::to_string(dice_.whole(0, material_count_ - 1)); }

  Yaml any_absorber() { return dice_.among(absorbers_); }

  /// Which properties of light come from maps. The materials must suit them.
  bool maps_scattering_ = has_maps_ && dice_.chance(0.5),
       maps_blood_ = has_maps_ && dice_.chance(0.3);
  bool maps_dye_ = has_maps_ && has_dye_ && dice_.chance(0.6);
  /// Such fuel would be supercritical, so a fixed source in it needs a short `cutoff.time`.
  bool has_rich_fuel_ =
      has_nuclides_ && fission_ != Fission::none && (dice_.chance(0.5) || criticality());

 private:
  Yaml optical_material(bool absorbs, bool is_first) {
    YamlEntries entries{
        {"mua", absorbs ? dice_.pick({0.1, 0.3, 1.0, is_compared_ ? 1 : 100.0}) / scale_ : 0},
        {"n", has_one_index_ ? 1.4 : dice_.pick({1.0, 1.0, 1.000001, 1.33, 1.4, 1.4, 3.5, 0.5})}};
    entries += scattering();
    const bool has_g = entries.back().key == "g";
    if (has_wavelength_ && (dice_.chance(0.1) || maps_blood_)) {
      entries += {{"absorbers", map_of({{"blood", std::min(0.01 / scale_in_mm_, 0.5)},
                                        {"water", sometimes(0.5, 0.3)}})},
                  {"saturation", dice_.pick({0.0, 0.7, 1.0})}};
    }
    if (has_delays_) {
      entries += {{"brownian", sometimes(0.7, dice_.pick({"1e-6 mm2/s", "1 mm2/s"}))},
                  {"flow", sometimes(0.4, "1 mm/s")}};
    }
    if (is_birefringent_ && (is_first || dice_.chance(0.3))) {
      entries += {{"birefringence",
                   map_of({{"delta_n", dice_.pick({0.0, 1e-4, -0.2})}, {"axis", direction()}})}};
    }
    if (has_dye_) {
      entries += {{"fluorophore", sometimes(is_first || maps_dye_ ? 1 : 0.4, fluorophore())},
                  {"emission", sometimes(0.4, emission(absorbs, has_g))}};
    }
    return map_of(entries);
  }

  YamlEntries scattering() {
    const YamlEntry mus{"mus", dice_.pick({0.0, 0.0, 1e-9, 0.3, 1.0, 3.0}) / scale_};
    if (maps_scattering_ || dice_.chance(0.1)) {
      const Yaml power_law =
          map_of({{"at_500nm", 0.5 / scale_}, {"power", 1.3}, {"rayleigh", sometimes(0.5, 0.2)}});
      return {{"musp", has_wavelength_ && dice_.chance(0.5) ? power_law : 0.5 / scale_},
              {"g", dice_.pick({-0.5, 0.0, 0.8})}};
    }
    if (has_wavelength_ && dice_.chance(0.3)) {
      // Such spheres have a cross section of less than 1 um^2, which is 1e-6 mm^2.
      const YamlEntry amount =
          dice_.pick<YamlEntry>({mus,
                                 mus,
                                 {"concentration", 1e6 * unit_.in_mm * unit_.in_mm / scale_},
                                 {"volume_fraction", 1e-4 / scale_in_mm_}});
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
    const double mua = dice_.pick({maps_dye_ ? 1.0 : 0.0, 1e-9, 1e-3, 0.3, 0.3, 10.0}) / scale_;
    const Yaml absorption = map_of({{"wavelengths", "[500, 600, 800]"},
                                    {"values", list_of({mua, mua * dice_.pick({0.0, 1.0}), 0})}});
    return map_of({{"mua", has_spectra_ && dice_.chance(0.7) ? absorption : mua},
                   {"quantum_yield", sometimes(0.7, dice_.pick({0.0, 1e-6, 0.5, 0.5, 1.0}))},
                   {"lifetime", sometimes(0.7, scale_in_mm_ * dice_.pick({1e-3, 0.01, 3.0}))},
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
                                          {"nist", "steel"},
                                          {"mass_fractions", "{C: 0.7, Fe: 0.3}"}}),
                   {"density", dice_.pick({1.0, 10.0, 100.0}) / scale_in_mm_}});
  }

  /// The toy H1 scatters with 1 barn. The toy U235 has 7 barns for fast neutrons, and 50 for slow.
  Yaml nuclide_material(bool absorbs) {
    if (!absorbs) return "{}";
    const double one_barn =
        10 / scale_in_mm_;  // The atoms in a barn-cm for a free path of `scale_`.
    const double hydrogen = one_barn * dice_.pick({has_rich_fuel_ ? 0.0 : 0.1, 0.3, 1.0});
    const double uranium = criticality()    ? one_barn * dice_.pick({0.2, 0.5})
                           : has_rich_fuel_ ? one_barn * 0.05
                                            : hydrogen * 2e-5;
    YamlEntries entries{
        {"nuclides", map_of({{"H1", hydrogen > 0 ? hydrogen : Yaml()},
                             {"U235", fission_ != Fission::none ? uranium : Yaml()}})},
        {"thermal", sometimes(hydrogen > 0 ? 0.5 : 0, "c_H_toy")},
        {"temperature", sometimes(0.1, 300)}};
    if (dice_.chance(0.2))
      entries += {{"atom_density", hydrogen + uranium}};
    else if (dice_.chance(0.2))
      entries += {{"density", (hydrogen + 235 * uranium) / 0.6}};
    return map_of(entries);
  }

  Yaml group_material(bool absorbs) {
    if (!absorbs && dice_.chance(0.5)) return "{}";
    std::vector<Yaml> totals, fission, nu_fission, p0, p1;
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
      fission.emplace_back(absorption * dice_.pick({0.0, 0.4, 1.0}));
      nu_fission.emplace_back(absorption * (criticality() ? dice_.real(1, 3) : dice_.real(0, 0.7)));
      p0.push_back(list_of(p0_row));
      p1.push_back(list_of(p1_row));
    }
    YamlEntries entries{
        {"total", list_of(totals)},
        {"scatter", dice_.chance(0.5) ? list_of(p0) : list_of({list_of(p0), list_of(p1)})}};
    // The gain is less than what absorption takes, even with fission.
    const auto gains = [&] {
      return several(groups_, [&] { return dice_.pick({0.0, 0.5, 1.0, 1.01}); });
    };
    entries += {{"multiplicity", sometimes(absorbs ? 0.2 : 0, several(groups_, gains))}};
    if (absorbs && fission_ != Fission::none) {
      entries += {{"fission", list_of(fission)},
                  {"nu_fission", list_of(nu_fission)},
                  {"chi", several(groups_, [&] { return 1.0 / groups_; })}};
    }
    return map_of(entries);
  }

  std::vector<Yaml> absorbers_;
};

}  // namespace mcsim::test::random_world
