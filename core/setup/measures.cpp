// From a scenario to what a Meter and a PathLedger read.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/scenario/steering.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/pages.hpp"
#include "core/setup/polarisation.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

std::uint32_t word_of(std::uint64_t number) { return static_cast<std::uint32_t>(number); }

const float* keep_floats(const std::vector<double>& values, double factor, TableStore& store) {
  std::vector<float> floats;
  floats.reserve(values.size());
  for (const double value : values) floats.push_back(narrow(value * factor));
  return store.keep(floats);
}

SharedPaths make_shared_paths(const Scenario& scenario, std::span<const Scenario> cases,
                              const Outputs& outputs, TableStore& store) {
  SharedPaths shared{count_of(cases), word_of(outputs.bins), 0, {}, nullptr};
  if (!scenario.walk) return shared;
  const auto& [number, materials, mua] = *scenario.walk;
  shared.varied_count = count_of(materials);
  std::ranges::copy(materials, shared.varied);
  std::vector<double> extra;
  for (const Scenario& one : cases) {
    for (std::size_t place = 0; place < materials.size(); ++place)
      extra.push_back(one.materials[materials[place]].optical.mua - mua[place]);
  }
  shared.extra_mua = keep_floats(extra, 1, store);
  return shared;
}

/// A scatterer that moves by r shifts the phase by q r, and q^2 is 2 k^2 (1 - cos). Its mean square
/// displacement is 6 D t + v^2 t^2.
std::vector<Dynamics> dynamics_of(const Scenario& scenario) {
  std::vector<Dynamics> dynamics;
  if (scenario.wavelength == 0) return dynamics;
  const double wavelength = scenario.wavelength * 1e-6 / scenario.length_unit.in_mm;
  for (const Material& material : scenario.materials) {
    const double k = 2 * std::numbers::pi * material.optical.n / wavelength;
    dynamics.push_back(
        {narrow(2 * k * k * material.brownian), narrow(k * k * material.flow * material.flow / 3)});
  }
  return dynamics;
}

}  // namespace

Tones make_tones(const Tally& tally, const Frame& frame, TableStore& store) {
  std::vector<Tone> tones;
  for (const double frequency : tally.frequencies) {
    const double turns = frequency / 1000 * frame.epoch;
    tones.push_back({narrow(frequency / 1000), narrow(turns - std::floor(turns))});
  }
  return {store.keep(tones), word_of(std::max<std::size_t>(tones.size(), 1))};
}

Measure make_measure(const Scenario& scenario, std::span<const Scenario> cases, const Frame& frame,
                     std::size_t number, const Output& output, const Media& media,
                     TableStore& store) {
  const Tally& tally = scenario.tallies[number];
  std::vector<double> quanta;
  quanta.reserve(cases.size());
  for (const Scenario& one : cases) quanta.push_back(1 / quantum_of(one, tally));
  std::vector<Vec3<float>> probes;
  probes.reserve(tally.at.size());
  for (const Point& point : tally.at) probes.push_back(narrow(frame.point(point)));
  const std::uint64_t place_bins = tally.camera ? 1
                                                : static_cast<std::uint64_t>(tally.bins()) /
                                                      std::max<std::size_t>(tally.at.size(), 1);

  const FurtherSums further(tally, output.bins, scenario.materials.size());
  Measure measure{.tally = make_tally(scenario, frame, tally, output.first_bin, media, store),
                  .quanta = keep_floats(quanta, 1, store),
                  .is_absorption = tally.score == Score::absorption,
                  .is_at_any_face = info_of(tally.score).is_at_any_face,
                  .stokes = make_stokes_bins(tally, frame),
                  .tones = make_tones(tally, frame, store),
                  .delays = keep_floats(tally.delays, 1e-9, store),
                  .wavenumbers = keep_floats(tally.wavenumbers, 1, store),
                  .delay_count = word_of(std::max<std::size_t>(tally.delays.size(), 1)),
                  .wavenumber_count = word_of(std::max<std::size_t>(tally.wavenumbers.size(), 1)),
                  .stride = word_of(tally.modulation_stride()),
                  .place_bins = word_of(place_bins),
                  .to_sines = word_of(further.sines),
                  .to_undelayed = word_of(further.undelayed),
                  .to_by_mua = word_of(further.by_mua),
                  .to_by_mus = word_of(further.by_mus),
                  .derivative_scale = narrow(1 / derivative_quantum(scenario)),
                  .probes = store.keep(probes),
                  .probe_count = count_of(probes),
                  .probe_radius = narrow(tally.radius)};
  if (measure.is_absorption) measure.tally.sampling = make_sampling(scenario, tally);
  return measure;
}

Measures make_measures(const Scenario& scenario, std::span<const Scenario> cases,
                       const Frame& frame, const Outputs& outputs, const Media& media,
                       TableStore& store) {
  if (!keeps_ledger(scenario) && !is_polarised(scenario)) return {};
  std::vector<Measure> along_flights, at_exits, at_detectors;
  for (std::size_t number = 0; number < scenario.tallies.size(); ++number) {
    if (!is_measure(scenario, scenario.tallies[number]) || scenario.tallies[number].camera)
      continue;
    const ScoreInfo& score = info_of(scenario.tallies[number].score);
    auto& list = score.is_by_detector ? at_detectors
                                      : (score.event == EventKind::exit ? at_exits : along_flights);
    list.push_back(
        make_measure(scenario, cases, frame, number, outputs.tallies[number], media, store));
  }
  const auto keep = [&](const std::vector<Measure>& list) {
    return Measures::List{store.keep(list), count_of(list)};
  };
  const Point x_axis = frame.vector({1, 0, 0});
  return {keep(along_flights),
          keep(at_exits),
          keep(at_detectors),
          make_shared_paths(scenario, cases, outputs, store),
          store.keep(dynamics_of(scenario)),
          narrow(x_axis),
          narrow(dot(x_axis, frame.point(centre_of(*beams_of(scenario.source).front()))))};
}

TrailLayout make_trails(const Scenario& scenario, const Outputs& outputs, const Media& media,
                        TableStore& store) {
  const bool has_ledger = keeps_ledger(scenario);
  if (!has_ledger && (!has_faint_weights(scenario) || scenario.detectors.empty())) return {};
  const std::uint32_t materials = count_of(scenario.materials);
  TrailLayout layout{materials,
                     materials * (has_ledger ? ledger::columns : 1),
                     0,
                     0,
                     store.keep(materials_of(media)),
                     endless};
  for (std::size_t number = 0; number < scenario.tallies.size(); ++number) {
    if (outputs.tallies[number].pairs.empty()) continue;
    const Tally& tally = scenario.tallies[number];
    ++layout.pair_tallies;
    layout.trails = std::max(layout.trails, tally.of == Coefficient::mus ? 2U : 1U);
    layout.spacing = std::min(layout.spacing, make_sampling(scenario, tally).least_spacing);
  }
  // The spacing keeps only three bits, so that the sums compress; see `rounded_weight`.
  if (rounds_hits(scenario, outputs))
    layout.spacing = std::bit_cast<float>(std::bit_cast<std::uint32_t>(layout.spacing) & ~0U << 21);
  return layout;
}

}  // namespace mcsim
