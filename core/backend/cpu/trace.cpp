#include "core/backend/cpu/trace.hpp"

#include <utility>

#include "core/backend/cpu/lane_stream.hpp"
#include "core/kernel/transport/history_loop.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

struct NoTallies : AnyTallies {
  static constexpr bool are_known = true;
};

/// A sink that keeps only the detectors that take the history.
struct HitList {
  static Bank bank() { return {}; }
  static std::uint32_t first_lane() { return 0; }
  [[nodiscard]] const Stacks& stacks() const { return own_stacks; }
  static void add(bool /*mask*/, std::uint32_t /*bin*/, std::uint32_t /*quanta*/) {}
  static void add_floor(bool /*mask*/, std::uint32_t /*bin*/, float /*quanta*/) {}
  static void add_sparse(bool /*mask*/, std::uint32_t /*batch_offset*/, std::uint32_t /*bin*/,
                         float /*quanta*/) {}
  static void note_runaway() { throw RunawayFission(); }
  static void note_lost(bool /*mask*/, std::uint32_t /*label*/) {}
  void note_hit(bool mask, const Hit<float>& hit) {
    if (mask) detectors.push_back(hit.detector);
  }
  float* keep_record(const Hit<float>& hit, const Departure<float>& /*ray*/,
                     std::uint32_t materials) {
    note_hit(true, hit);
    paths.resize(materials);
    return paths.data();
  }

  Stacks own_stacks;
  std::vector<std::uint32_t> detectors;
  std::vector<float> paths;
};

/// A history between two events.
struct Snapshot {
  template <class AnyTrack>
  Snapshot(const AnyTrack& track) : at(track.coordinates()), weight(track.weight) {}

  Coordinates<float> at;
  float weight;
};

class Narrator {
 public:
  Narrator(const Scenario& scenario, const std::function<void(const TraceEvent&)>& tell)
      : scenario_(scenario),
        by_woodcock_(tracks_by_woodcock(scenario)),
        frame_(frame_of(scenario)),
        tell_(tell) {}

  void operator()(std::string_view kind, const Snapshot& now, std::string_view name = {}) const {
    const auto& [point, direction, time, energy, medium, collisions, element] = now.at;
    // Property maps give a voxel a medium of its own, and Woodcock's method hides it.
    const std::optional<MaterialIndex> material =
        medium <= scenario_.materials.size() && !by_woodcock_
            ? medium
            : scenario_.geometry.material_at(ahead_of(now));
    if (name.empty() && material && *material < scenario_.materials.size())
      name = scenario_.materials[*material].name;
    tell_({std::string(kind), frame_.world_point(widen(point)),
           frame_.world_vector(widen(now.at.direction)), time + frame_.epoch, now.weight,
           has_energies(scenario_) ? energy : floor(energy), name});
  }

 private:
  [[nodiscard]] Point ahead_of(const Snapshot& now) const {
    return frame_.world_point(widen(now.at.point) +
                              widen(now.at.direction) *
                                  (1e-3 * extent_of(scenario_.geometry).finest));
  }

  const Scenario& scenario_;
  bool by_woodcock_;
  Frame frame_;
  const std::function<void(const TraceEvent&)>& tell_;
};

/// Runs one branch to its end.
template <class AnyTrack, class AnyKernel>
void follow_branch(AnyTrack& track, const AnyKernel& kernel, const Narrator& tell) {
  while (track.flying()) {
    const Snapshot before = track;
    const auto tell_if_changed = [&](std::string_view kind, bool changed) {
      const Vec3<float> turn = before.at.direction - track.direction;
      if (changed || dot(turn, turn) > 0) tell(kind, track);
    };
    find_room(track, kernel, true);
    const bool collides = fly(track, kernel, true);
    if (collides) collide(track, kernel, true);
    apply_cutoffs(track, kernel);
    if (collides) {
      tell_if_changed("collision", track.collisions != before.at.collisions);
    } else if (track.at_face()) {
      cross(track, kernel, true);
      // A grid also stops a flight between voxels that are alike.
      const bool crossed = track.location.medium() != before.at.medium;
      if (track.flying()) tell_if_changed(crossed ? "crossing" : "reflection", crossed);
    } else if (track.at_stop()) {
      bool emits = false;
      if constexpr (AnyTrack::template may_use<feature::fluorescence>)
        emits = kernel.uses(feature::fluorescence) && track.weight_to_emission <= 0;
      leave_stops(track, kernel);
      tell_if_changed(emits ? "emission" : "reweighted", emits || track.weight != before.weight);
    }
  }
}

template <class Problem>
void follow(Problem problem, std::uint64_t history, const Scenario& scenario,
            const Outputs& outputs, const Narrator& tell) {
  LaneEngines engines(rng::engines()[problem.streams.engine], problem.streams.key);
  problem.streams.states = &engines;
  const std::uint32_t depth = stack_depth_wanted(scenario);
  std::vector<std::uint32_t> stack(std::size_t{depth} *
                                   (stack_level_words<Problem> + light_state_words<Problem>));
  std::vector<std::uint32_t> trail(trail_words(problem, depth));
  HitList sink{{stack.data(), depth, trail.data(), light_state_words<Problem>}, {}, {}};
  problem.measures = {};
  problem.detectors.keeps_records = true;
  problem.detectors.record_width = problem.detectors.materials;
  using Traced = Description<Problem, PortableMath, LaneStream<float>,
                             ~(feature::replay | feature::point_tallies | feature::measuring |
                               feature::cameras),
                             0, NoTallies>;
  const Kernel<Traced, HitList> kernel{problem, sink, {problem.features}};
  Track<float, Traced> track{};
  start_histories(track, kernel, history, {true, 0, 0, 0, 0});
  for (std::string_view start = "launch"; !track.idle(); start = "branch") {
    tell(start, track);
    follow_branch(track, kernel, tell);
    const Snapshot last = track;
    tell(outputs.summary[finish(track, kernel, true)].name, last);
    for (const std::uint32_t detector : std::exchange(sink.detectors, {}))
      tell("detected", last, scenario.detectors[detector].name);
  }
}

}  // namespace

void trace_history(const Scenario& scenario, std::uint64_t history,
                   const std::function<void(const TraceEvent&)>& tell) {
  const Outputs outputs = describe_outputs(scenario);
  HostTables tables;
  std::visit(
      [&](const auto& problem) {
        follow(problem, history, scenario, outputs, Narrator(scenario, tell));
      },
      make_problem(scenario, outputs, tables));
}

}  // namespace mcsim
