// From detectors and Jacobians to the views that kernels read.
#include <algorithm>
#include <cmath>

#include "core/scenario/steering.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/pages.hpp"
#include "core/setup/polarisation.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

double index_around(const Scenario& scenario, const Detector& detector) {
  std::optional<MaterialIndex> side;
  if (const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape)) {
    side =
        detector.position[2] < extent_of(scenario.geometry).whole / 2 ? stack->above : stack->below;
  }
  return index_of_surroundings(scenario, surroundings(scenario, side));
}

DetectorView view_of(const Scenario& scenario, const Frame& frame, const Detector& detector) {
  constexpr float any_angle = -2;
  const bool is_tip = detector.type == DetectorType::fiber;
  DetectorView view{narrow(frame.point(detector.position)),
                    is_tip ? endless : narrow(detector.radius * detector.radius),
                    {},
                    detector.direction.has_value(),
                    detector.direction && !detector.omnidirectional ? 0 : any_angle,
                    is_tip || detector.inner_radius > 0 || !detector.size.empty(),
                    narrow(detector.inner_radius * detector.inner_radius),
                    {},
                    {},
                    is_tip ? narrow(detector.radius) : 0};
  if (!detector.size.empty()) {
    const auto sides = across(detector.direction.value());
    view.width = narrow(frame.vector(sides[0]) * (2 / detector.size[0]));
    view.height = narrow(frame.vector(sides[1]) * (2 / detector.size[1]));
  }
  if (detector.direction) view.outward = narrow(frame.vector(normalised(*detector.direction) * -1));
  // A detector that faces along z shares its x and y with the tallies.
  Point facing = normalised(detector.direction.value_or(world_axes[2]));
  if (facing[2] < 0) facing = facing * -1;
  const auto [first, second] = across(facing);
  view.analyser =
      make_analyser(make_basis(frame, Basis::xy, {first, second, facing}), detector.analyser);
  if (detector.band == Band::excitation) view.most_band = 0;
  if (detector.band == Band::emission) view.least_band = 1;
  if (detector.na) {
    const double sine = std::min(*detector.na / index_around(scenario, detector), 1.0);
    view.least_cosine = narrow(std::sqrt(1 - sine * sine));
  }
  return view;
}

PairTally make_pair_tally(const Scenario& scenario, const Frame& frame, const Tally& tally,
                          const Output& output, const Outputs& outputs, const Media& media,
                          TableStore& store) {
  const FurtherSums further(tally, output.bins, scenario.materials.size());
  const auto bins = static_cast<std::uint64_t>(tally.bins());
  // A dense output already begins at its place in a slot.
  std::uint64_t divisors = output.first_bin + further.divisors;
  if (output.is_sparse) divisors = place_in_slot(outputs, divisors);
  std::vector<std::uint32_t> first_bins(scenario.detectors.size(), no_bin);
  std::vector<std::uint32_t> first_divisors(further.divisors != 0 ? first_bins.size() : 0);
  for (std::size_t i = 0; i < output.pairs.size(); ++i) {
    const std::uint32_t detector = tally.pairs[output.pairs[i]].detector;
    first_bins[detector] = static_cast<std::uint32_t>(output.first_bin + i * bins);
    if (further.divisors != 0)
      first_divisors[detector] = static_cast<std::uint32_t>(divisors + i * bins / further.run);
  }
  const Filter any_time{-endless, endless, 0, 0, 0, 1, nullptr};
  return {
      .tally = make_tally(scenario, frame, tally, 0, media, store),
      .first_bins = store.keep(first_bins),
      .is_sparse = output.is_sparse,
      .is_of_mus = tally.of == Coefficient::mus,
      .tones = make_tones(tally, frame, store),
      .arrival = tally.arrival ? make_filter(*tally.arrival, frame.epoch, 1, store) : any_time,
      .stride = static_cast<std::uint32_t>(further.run),
      .first_divisors = store.keep(first_divisors),
      .regions = static_cast<std::uint32_t>(bins / further.run /
                                            static_cast<std::uint64_t>(tally.modulations())),
      .to_sines = static_cast<std::uint32_t>(further.sines),
      .to_divisors_sines = static_cast<std::uint32_t>(further.divisors_sines - further.divisors)};
}

}  // namespace

Detectors make_detectors(const Scenario& scenario, std::span<const Scenario> cases,
                         const Frame& frame, const Outputs& outputs, const Media& media,
                         TableStore& store) {
  if (scenario.detectors.empty()) return {};
  std::vector<DetectorView> views;
  views.reserve(scenario.detectors.size());
  for (const Detector& detector : scenario.detectors)
    views.push_back(view_of(scenario, frame, detector));

  std::vector<PairTally> pair_tallies;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    if (outputs.tallies[i].pairs.empty()) continue;
    pair_tallies.push_back(make_pair_tally(scenario, frame, scenario.tallies[i], outputs.tallies[i],
                                           outputs, media, store));
  }
  std::vector<DetectorScales> scales;
  scales.reserve(cases.size());
  for (const Scenario& one : cases)
    scales.push_back({narrow(1 / track_scales(one, detector_paths(one)).quantum),
                      narrow(1 / longest_time(one))});

  const auto first_bin = [&](std::string_view name) {
    const Output* const output = find_tally(outputs, name);
    return output != nullptr ? static_cast<std::uint32_t>(output->first_bin) : no_bin;
  };
  return {.all = store.keep(views),
          .count = count_of(views),
          .first_reading = first_bin("detectors"),
          .first_time = first_bin("detectors") + count_of(views),
          .first_path = first_bin("detector_paths"),
          .first_moment = first_bin("detector_moments"),
          .times = make_filter(scenario.detector_times, frame.epoch, 1, store),
          .materials = count_of(scenario.materials),
          .material_of = store.keep(materials_of(media)),
          .scales = store.keep(scales),
          .moment_quanta_per_weight = narrow(1 / finest_quantum(scenario)),
          .epoch = narrow(frame.epoch),
          .pair_tallies = store.keep(pair_tallies),
          .pair_tally_count = count_of(pair_tallies),
          .keeps_records = scenario.records,
          .record_width = static_cast<std::uint32_t>(record_width(scenario)),
          .rounds_weights = rounds_hits(scenario, outputs),
          .meridian = make_basis(frame, Basis::meridian)};
}

std::uint32_t most_hits_per_history(const Scenario& scenario) {
  std::ptrdiff_t most = 0;
  for (const Detector& one : scenario.detectors) {
    most = std::max(
        most, std::ranges::count_if(scenario.detectors, [&](const Detector& other) {
          const double rounding = 1e-6 * (length_of(one.position) + one.radius + other.radius);
          return one.type == DetectorType::fiber || other.type == DetectorType::fiber ||
                 length_of(one.position - other.position) <= one.radius + other.radius + rounding;
        }));
  }
  return static_cast<std::uint32_t>(most);
}

}  // namespace mcsim
