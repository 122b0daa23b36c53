#include <algorithm>
#include <cmath>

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
  const std::uint32_t medium = surroundings(scenario, side);
  return medium < scenario.materials.size() ? scenario.materials[medium].optical.n : 1;
}

DetectorView view_of(const Scenario& scenario, const Frame& frame, const Detector& detector) {
  constexpr float any_angle = -2;
  DetectorView view{narrow(frame.point(detector.position)),
                    narrow(detector.radius * detector.radius),
                    {},
                    detector.direction.has_value(),
                    detector.direction && !detector.omnidirectional ? 0 : any_angle};
  if (detector.direction) view.outward = narrow(frame.vector(normalised(*detector.direction) * -1));
  if (detector.na) {
    const double sine = std::min(*detector.na / index_around(scenario, detector), 1.0);
    view.least_cosine = narrow(std::sqrt(1 - sine * sine));
  }
  return view;
}

PairTally make_pair_tally(const Scenario& scenario, const Frame& frame, const Tally& tally,
                          const Output& output, const Media& media, TableStore& store) {
  std::vector<std::uint32_t> first_bins(scenario.detectors.size(), no_bin);
  for (std::size_t i = 0; i < output.pairs.size(); ++i) {
    first_bins[tally.pairs[output.pairs[i]].detector] =
        static_cast<std::uint32_t>(output.ratios[i].first_bin);
  }
  return {make_tally(scenario, frame, tally, 0, media, store), store.keep(first_bins)};
}

}  // namespace

Detectors make_detectors(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                         const Media& media, TableStore& store) {
  if (scenario.detectors.empty()) return {};
  std::vector<DetectorView> views;
  views.reserve(scenario.detectors.size());
  for (const Detector& detector : scenario.detectors)
    views.push_back(view_of(scenario, frame, detector));

  std::vector<PairTally> pair_tallies;
  float trail_spacing = endless;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    if (outputs.tallies[i].pairs.empty()) continue;
    pair_tallies.push_back(
        make_pair_tally(scenario, frame, scenario.tallies[i], outputs.tallies[i], media, store));
    trail_spacing = std::min(trail_spacing, pair_tallies.back().tally.sampling.least_spacing);
  }
  std::vector<std::uint32_t> material_of;
  material_of.reserve(media.size());
  for (const HostMedium& medium : media) material_of.push_back(medium.material);

  const auto first_reading =
      static_cast<std::uint32_t>(outputs.tallies[scenario.tallies.size()].first_bin);
  return {.all = store.keep(views),
          .count = static_cast<std::uint32_t>(views.size()),
          .first_reading = first_reading,
          .first_time = first_reading + static_cast<std::uint32_t>(views.size()),
          .first_path = static_cast<std::uint32_t>(outputs.tallies.back().first_bin),
          .times = make_filter(scenario.detector_times, frame.epoch, 1, store),
          .materials = static_cast<std::uint32_t>(scenario.materials.size()),
          .material_of = store.keep(material_of),
          .path_quanta_per_length =
              narrow(1 / track_scales(scenario, detector_paths(scenario)).quantum),
          .pair_tallies = store.keep(pair_tallies),
          .pair_tally_count = static_cast<std::uint32_t>(pair_tallies.size()),
          .trail_spacing = trail_spacing,
          .keeps_records = scenario.records};
}

std::uint32_t most_hits_per_history(const Scenario& scenario) {
  std::ptrdiff_t most = 0;
  for (const Detector& one : scenario.detectors) {
    most = std::max(
        most, std::ranges::count_if(scenario.detectors, [&](const Detector& other) {
          const double rounding = 1e-6 * (length_of(one.position) + one.radius + other.radius);
          return length_of(one.position - other.position) <= one.radius + other.radius + rounding;
        }));
  }
  return static_cast<std::uint32_t>(most);
}

}  // namespace mcsim
