// The top level of a random scenario: how it is steered, swept and ended.
#include "tests/core/property/random_scenario.hpp"

#include "core/scenario/words.hpp"
#include "tests/core/property/random_tallies.hpp"

namespace mcsim::test {
namespace random_world {
namespace {

class ScenarioWriter : public TallyWriter {
 public:
  using TallyWriter::TallyWriter;

  RandomScenario document() {
    YamlEntries entries{
        {"particle", std::string(word_for(particle_))},
        {"histories", dice_.whole(100, 400)},
        {"batch_size", sometimes(criticality() ? 0 : 0.7, dice_.whole(7, has_until_ ? 12 : 49))},
        {"rng", map_of({{"engine", engine()}, {"seed", dice_.whole(0, 1'000'000)}})},
        {"units", map_of({{"length", unit_.name}})}};
    entries += physics();
    entries += {{"materials", materials()}, {"geometry", geometry()}};
    entries += sources_and_detectors();
    entries +=
        {{"detector_times", sometimes(has_detectors_ && !in_groups() ? 0.4 : 0, time_bins())},
         {"records", sometimes(has_detectors_ && !criticality() ? 0.5 : 0, "true")},
         {"tallies", tallies()},
         {"group_edges", needs_group_edges_ ? group_edges() : Yaml()},
         {"splitting", splitting()},
         {"sweep", has_sweep_ ? sweep() : Yaml()},
         {"share_paths", sometimes(has_sweep_ && light() ? 0.3 : 0, "false")}};
    entries += endings();
    return {joined(entries, "\n") + "\n", files_};
  }

 private:
  YamlEntries physics() {
    if (light()) {
      return {{"wavelengths", !has_wavelength_    ? ""
                              : dice_.chance(0.1) ? "[520, 532]"
                                                  : "[532]"},
              {"emission_wavelengths", emission_wavelengths()}};
    }
    if (xrays())
      return {{"doppler", sometimes(0.2, "false")}, {"bremsstrahlung", sometimes(0.4, "true")}};
    if (in_groups()) return {};
    return {{"nuclear_data", "'" MCSIM_SOURCE_DIR "/tests/data/nuclides'"},
            {"probability_tables", sometimes(0.3, "false")}};
  }

  Yaml emission_wavelengths() {
    if (has_spectra_)
      return dice_.pick({"{from: 550, to: 750, count: 4}", "{edges: [540, 600, 790]}"});
    return has_dye_ && has_wavelength_ ? 620 : Yaml();
  }

  [[nodiscard]] Yaml group_edges() const {
    const std::vector<Yaml> all{"14 MeV", "100 keV", "1 eV", "0.001 eV"};
    return list_of({all.begin(), all.begin() + groups_ + 1});
  }

  /// Cases of light that differ only in absorption may share their paths.
  Yaml sweep() {
    if (neutrons()) return "{rng.seed: [1, 2]}";
    if (xrays())
      return map_of({{"materials.m0.density", list_of({1 / scale_in_mm_, 3 / scale_in_mm_})}});
    if (has_dye_ && dice_.chance(0.5))
      return map_of({{"materials.m0.fluorophore.lifetime", list_of({time_to_cross(), 1})}});
    return map_of({{"materials.m0.mua", list_of({0.2 / scale_, 0.3 / scale_})}});
  }

  /// The name of a result, for `toward` or `until`.
  Yaml any_result() {
    if (has_detectors_ && dice_.chance(0.5))
      return dice_.pick(
          {"detectors", "detectors.d0", in_groups() ? "detectors" : "tallies.detector_times"});
    if (tally_count_ > 0 && dice_.chance(0.7))
      return "tallies.tally" + std::to_string(dice_.whole(0, tally_count_ - 1));
    return dice_.pick(
        {"summary.absorbed", "summary.reflected", "summary.transmitted", "summary.escaped"});
  }

  Yaml splitting() {
    if (splitting_ == Splitting::none) return {};
    if (splitting_ == Splitting::by_depth) {
      return map_of({{"z", list_of({along(2, dice_.pick({0.0, 1.0})), along(2, 2), along(2, 3.3)})},
                     {"importance", several(4, [&] {
                        return dice_.pick({0.3, 1.0, 2.0, 9.0});
                      })}});
    }
    // In a half space, `auto` must have a result that tells it how deep to go.
    if (splitting_ == Splitting::automatic &&
        (!half_space_ || has_detectors_ || has_until_ || has_camera_))
      return "auto";
    return map_of({{"toward", several(dice_.whole(1, 2), [&] { return any_result(); })}});
  }

  YamlEntries endings() {
    const Yaml until = map_of({{"relative_error", dice_.pick({0.01, 0.1, 0.5})},
                               {"of", any_result()},
                               {"above", sometimes(0.5, 0.1)}});
    return {{"eigenvalue", criticality() ? "{generations: 4, inactive: 1}" : ""},
            {"until", has_until_ ? until : Yaml()},
            {"cutoff", cutoff()},
            {"roulette", sometimes(0.5, map_of({{"below", dice_.pick({0.0, 1e-6, 0.01, 0.1})},
                                                {"survival", dice_.pick({0.1, 0.5, 0.99})}}))}};
  }

  /// A history that nothing absorbs can be trapped, and the default limits would take too long.
  Yaml cutoff() {
    const Yaml time = has_rich_fuel_ && !criticality()
                          ? time_to_cross()
                          : sometimes(in_groups() || criticality() ? 0 : 0.3,
                                      time_to_cross() * dice_.pick({0.25, 1.0, 10.0}));
    return map_of({{"time", time},
                   {"collisions", sometimes(all_absorb_ ? 0.3 : 1,
                                            dice_.pick({criticality() ? 10 : 1, 10, 200, 200}))},
                   // The copies of a split history count their reflections from 0, so a low limit
                   // biases them.
                   {"reflections", sometimes(all_absorb_ ? 0.3 : 1,
                                             is_compared_ ? 100 : dice_.pick({1, 10, 100}))}});
  }
};

}  // namespace
}  // namespace random_world

RandomScenario random_scenario(Particle particle, std::uint64_t seed) {
  return random_world::ScenarioWriter(particle, seed, false).document();
}

RandomScenario random_steered_scenario(Particle particle, std::uint64_t seed) {
  return random_world::ScenarioWriter(particle, seed, true).document();
}

}  // namespace mcsim::test
