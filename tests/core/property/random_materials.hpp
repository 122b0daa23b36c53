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
};

}  // namespace mcsim::test::random_world
