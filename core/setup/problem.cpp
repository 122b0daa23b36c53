#include <algorithm>
#include <cmath>

#include "core/scenario/errors.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/cameras.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/pages.hpp"
#include "core/setup/polarisation.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"
#include "core/setup/xray.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim {
namespace {

Limits make_limits(const Scenario& scenario, const Frame& frame) {
  // With roulette off, it still ends a history before its weight becomes a denormal number.
  constexpr float least_weight = 1e-30F;
  const float survival = narrow(scenario.roulette.survival);
  // Splitting makes weights small on purpose, and an analogue photon must never be dropped.
  double below = is_steered(scenario) || is_analogue(scenario) ? 0 : scenario.roulette.below;
  if (scenario.splitting && !scenario.splitting->importance.empty()) {
    below *= std::ranges::min(scenario.splitting->importance) /
             std::ranges::max(scenario.splitting->importance);
  }
  // The limit on turns is about their product, which stays within 31 bits.
  const auto reflections = static_cast<double>(scenario.cutoff.reflections);
  const double reflection_turns =
      std::max(std::ceil(most_mirror_turns(scenario) / reflections), 1.0);
  return {std::min(narrow(scenario.cutoff.time - frame.epoch), no_time_limit),
          static_cast<std::uint32_t>(scenario.cutoff.collisions),
          static_cast<std::uint32_t>((reflections + 1) * reflection_turns - 1),
          static_cast<std::uint32_t>(reflection_turns),
          std::max(narrow(below), least_weight),
          survival,
          survival > 0 ? 1 / survival : 0};
}

bool has_only_map_at_steps(const Tallies& tallies) {
  constexpr auto collision = static_cast<int>(EventKind::collision);
  const std::uint32_t count = tallies.lists[collision].count;
  const TallyForm& form = tallies.held[collision][0].form;
  const bool is_map =
      form.layout == Layout::even_zr && form.is_bounded && !form.estimators.is_spread;
  return tallies.lists[static_cast<int>(EventKind::flight)].count == 0 &&
         (count == 0 || (count == 1 && is_map));
}

Streams make_streams(const Scenario& scenario) {
  const rng::EngineInfo* const engine = rng::find_engine(scenario.engine);
  if (engine == nullptr || !engine->available) {
    throw InputError("rng.engine",
                     "this build lacks '" + scenario.engine + "'; see `mcsim rng --list`");
  }
  const std::uint64_t key = stream_key(scenario);
  try {
    engine->check({key, scenario.histories - 1, 0});
  } catch (const std::invalid_argument& refusal) {
    throw InputError("rng.seed", std::string("once hashed, ") + refusal.what());
  }
  return {static_cast<std::uint32_t>(engine - rng::engines().data()), key, nullptr, nullptr};
}

template <class Physics, class Geometry>
std::uint32_t features_of(const Scenario& scenario, const Problem<Physics, Geometry>& problem) {
  std::uint32_t features = 0;
  const auto note = [&](std::uint32_t bit, bool is_used) { features |= is_used ? bit : 0; };
  note(feature::source_mix, problem.mix.count > 0);
  note(feature::fission, has_fission(scenario));
  note(feature::multiplicity, has_multiplicity(scenario.materials));
  note(feature::splitting, problem.importance.zone_count > 0);
  note(feature::windows, problem.windows.cells != nullptr);
  note(feature::point_tallies, problem.points.count > 0);
  note(feature::panels, problem.panels.count > 0);
  note(feature::analogue, problem.pulses.count > 0);
  note(feature::bremsstrahlung, scenario.bremsstrahlung);
  note(feature::detectors, problem.detectors.count > 0);
  if constexpr (Physics::particle == Particle::optical)
    note(feature::phase_tables, problem.physics.phase_tables != nullptr);
  note(feature::ledger, keeps_ledger(scenario));
  note(feature::measured_flights, problem.measures.along_flights.count > 0);
  note(feature::shared_paths, scenario.walk != nullptr);
  note(feature::woodcock, tracks_by_woodcock(scenario));
  note(feature::polarisation, is_polarised(scenario));
  note(feature::mueller, is_mueller(scenario));
  note(feature::birefringence, is_birefringent(scenario));
  note(feature::fluorescence, is_fluorescent(scenario));
  note(feature::cameras, problem.cameras.count > 0);
  note(feature::step_tallies, !has_only_map_at_steps(problem.tallies));
  return features;
}

template <class Geometry>
AnyProblem problem_in(const Geometry& geometry, const Media& media, const Scenario& scenario,
                      std::span<const Scenario> cases, const Frame& frame, const Outputs& outputs,
                      const TallyLists& tallies, TableStore& store) {
  const auto with = [&]<class Physics>(const Physics& physics) -> AnyProblem {
    Problem<Physics, Geometry> problem{
        physics,
        geometry,
        make_beam(scenario, scenario.source, frame, store),
        make_mix(scenario, frame, store),
        make_tallies(scenario, tallies, store),
        make_detectors(scenario, cases, frame, outputs, media, store),
        make_limits(scenario, frame),
        make_streams(scenario),
        make_importance(scenario, frame, store),
        make_windows(scenario, frame, store),
        make_points(scenario, frame, outputs, media, store),
        make_trails(scenario, outputs, media, store),
        make_measures(scenario, cases, frame, outputs, media, store),
        make_panels(scenario, frame, outputs, store),
        make_pulses(scenario, outputs, media, store),
        make_polarised_source(scenario, frame),
        make_cameras(scenario, frame, outputs, media, store),
        0};
    problem.features = features_of(scenario, problem);
    return problem;
  };
  if constexpr (!std::is_same_v<Geometry, SmoothVoxels>) {
    if (is_continuous(scenario)) return with(make_continuous(scenario, media, store));
    if (scenario.particle == Particle::neutron) return with(make_neutron(scenario, media, store));
  }
  if constexpr (std::is_same_v<Geometry, Cells>) {
    throw InputError("geometry.cells", "only neutrons can fly through cells");
  } else {
    if constexpr (!std::is_same_v<Geometry, SmoothVoxels>) {
      if (scenario.particle == Particle::xray) return with(make_xray(scenario, media, store));
    }
    return with(make_optical(scenario, media, store));
  }
}

/// Whether two geometries with the same keys are also set up alike. Layers are read only at faces.
/// Flights read solids, which must be rounded alike. Cases get the same copy of a grid, unless maps
/// give them media of their own.
bool share_geometry(const Scenario& a, const Scenario& b) {
  if (frame_of(a) != frame_of(b) || is_distant(a, a.source) || is_distant(b, b.source))
    return false;
  if (std::holds_alternative<LayerStack>(a.geometry.shape)) return true;
  if (const auto* grid = std::get_if<VoxelGrid>(&a.geometry.shape))
    return !grid->maps.any() && !a.geometry.regions.cells;
  // By Woodcock's method collisions read the materials too.
  return !tracks_by_woodcock(a) && !tracks_by_woodcock(b) && solids_scale(a) == solids_scale(b) &&
         finest_width(*geometry_features(a)) == finest_width(*geometry_features(b));
}

}  // namespace

std::uint64_t stream_key(const Scenario& scenario) {
  const std::uint64_t key = rng::hash_seed(scenario.seed);
  return scenario.view == 0 ? key : rng::hash_seed(key + scenario.view);
}

OuterFaces outer_faces(const Geometry& geometry, int axis) {
  const auto kind = [&](int side) {
    const std::uint32_t leaves =
        face::leaves | (axis < 2 ? 0 : (side == 0 ? face::top : face::bottom));
    const std::array by_boundary{leaves, leaves | face::absorbs, face::mirrors, face::wraps};
    return by_boundary[static_cast<std::size_t>(geometry.boundaries[axis][side])];
  };
  return {kind(0), kind(1)};
}

Scenario walked(Scenario scenario) {
  for (std::size_t place = 0; scenario.walk && place < scenario.walk->materials.size(); ++place)
    scenario.materials[scenario.walk->materials[place]].optical.mua = scenario.walk->mua[place];
  return scenario;
}

AnyProblem make_problem(std::span<const Scenario> cases, const Outputs& given, TableStore& store,
                        TallyLists* tallies) {
  const auto placed = has_sparse_tally(given) ? std::optional(in_slots(given)) : std::nullopt;
  const Outputs& outputs = placed ? *placed : given;
  const auto shared = cases.front().walk ? std::optional(walked(cases.front())) : std::nullopt;
  const Scenario& scenario = shared ? *shared : cases.front();
  const Frame frame = frame_of(scenario);
  Media media = media_of(scenario);
  return with_geometry(scenario, frame, media, store, [&](const auto& geometry) {
    const TallyLists lists = tally_lists(scenario, frame, outputs, media, store);
    if (tallies != nullptr) *tallies = lists;
    return problem_in(geometry, media, scenario, cases, frame, outputs, lists, store);
  });
}

AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store,
                        TallyLists* tallies) {
  return make_problem(std::span(&scenario, 1), outputs, store, tallies);
}

void prepare_geometry(const Scenario& scenario) {
  Media media = media_of(scenario);
  HostTables unused;
  with_geometry(scenario, frame_of(scenario), media, unused, [](const auto& /*geometry*/) {});
}

bool share_launches(const Scenario& a, const Scenario& b) {
  const auto scored_alike = [&](const Tally& tally) {
    const ScoreInfo& score = info_of(tally.score);
    if (score.is_replayed && a.source_number != b.source_number) return false;
    const bool is_measured = is_measure(a, tally) && score.event != EventKind::exit;
    if (estimators_for(a, tally) != estimators_for(b, tally)) return false;
    // These read the wavelength and the source.
    if (is_measured && (!tally.delays.empty() || !tally.wavenumbers.empty())) return false;
    return (score.event != EventKind::flight && !is_measured) ||
           track_scales(a, tally) == track_scales(b, tally);
  };
  // A replay scores a path as soon as a flight starts in another medium.
  if (!a.detectors.empty() && !keeps_ledger(a) &&
      track_scales(a, detector_paths(a)).quantum != track_scales(b, detector_paths(b)).quantum)
    return false;
  // Other engines have a state in memory for each history.
  if (a.particle != Particle::optical || a.splitting ||
      a.engine != rng::engines()[xoshiro_engine].name)
    return false;
  // Flights and collisions read the tables of these.
  if (is_fluorescent(a) || is_birefringent(a) || has_cameras(a)) return false;
  // Keys that each case reads for itself can still change the scales that are worked out for all.
  return keys::scenario().differ_only_per_case(keys::Object(a), keys::Object(b), a.particle) &&
         std::ranges::all_of(a.tallies, scored_alike) && share_geometry(a, b);
}

bool walks_share_launches(std::span<const Scenario> a, std::span<const Scenario> b) {
  if (a.size() != b.size() || share_walk(a.front(), b.front())) return false;
  if (!a.front().walk) return share_launches(a.front(), b.front());
  // Flights and roulette read the first walk's extra absorption.
  const auto absorb_alike = [](const Scenario& one, const Scenario& other) {
    const auto mua_in = [&](MaterialIndex material) {
      return one.materials[material].optical.mua == other.materials[material].optical.mua;
    };
    const auto counted_alike = [&](const Tally& tally) {
      return quantum_of(one, tally) == quantum_of(other, tally);
    };
    return std::ranges::all_of(one.walk->materials, mua_in) &&
           std::ranges::all_of(one.tallies, counted_alike);
  };
  return a.front().walk->mua == b.front().walk->mua && std::ranges::equal(a, b, absorb_alike) &&
         share_launches(walked(a.front()), walked(b.front()));
}

}  // namespace mcsim
