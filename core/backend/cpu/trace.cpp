#include "core/backend/cpu/trace.hpp"

#include "core/backend/cpu/lane_stream.hpp"
#include "core/model/errors.hpp"
#include "core/model/views/views.hpp"
#include "core/tally/silent_scorer.hpp"
#include "core/transport/history_loop.hpp"

namespace mcsim {
namespace {

template <class Math, class Real, bool HasEnergy>
struct HitsOnly : SilentScorer {
  template <class Sink>
  static void depart(const Tallies& tallies, Sink& sink, bool mask, const Departure<float>& ray) {
    list_hits(tallies.detectors, sink, mask, ray);
  }
};

struct HitList {
  static Bank bank() { return {}; }
  static std::uint32_t first_lane() { return 0; }
  static void note_runaway() { throw RunawayFission(); }
  static void note_lost(bool /*mask*/, std::uint32_t /*label*/) {}
  void note_hit(bool mask, const Hit<float>& hit) {
    if (mask) detectors.push_back(hit.detector);
  }

  std::vector<std::uint32_t> detectors;
};

/// A history between two events.
struct Snapshot {
  template <class AnyWalker>
  Snapshot(const AnyWalker& walker)
      : at(walker.coordinates()),
        direction(walker.direction),
        weight(walker.weight),
        collisions(walker.collisions) {}

  Coordinates<float> at;
  Vec3<float> direction;
  float weight;
  std::uint32_t collisions;
};

class Narrator {
 public:
  Narrator(const Scenario& scenario, const std::function<void(const TraceEvent&)>& tell)
      : scenario_(scenario), frame_(frame_of(scenario)), tell_(tell) {}

  void operator()(std::string_view kind, const Snapshot& now, std::string_view name = {}) const {
    const auto& [point, time, medium, versine, energy] = now.at;
    // Property maps give a voxel a medium of its own, and Woodcock's method hides it.
    const std::optional<MaterialIndex> material =
        medium <= scenario_.materials.size() && scenario_.particle != Particle::xray
            ? medium
            : scenario_.geometry.material_at(ahead_of(now));
    if (name.empty() && material && *material < scenario_.materials.size())
      name = scenario_.materials[*material].name;
    tell_({std::string(kind), frame_.world_point(widen(point)),
           frame_.world_vector(widen(now.direction)), time + frame_.epoch, now.weight,
           scenario_.particle == Particle::neutron ? floor(energy) : energy, name});
  }

 private:
  [[nodiscard]] Point ahead_of(const Snapshot& now) const {
    return frame_.world_point(widen(now.at.point) +
                              widen(now.direction) * (1e-3 * extent_of(scenario_.geometry).finest));
  }

  const Scenario& scenario_;
  Frame frame_;
  const std::function<void(const TraceEvent&)>& tell_;
};

/// Runs one branch to its end.
template <class AnyWalker>
void follow_branch(const typename AnyWalker::Problem& problem, AnyWalker& walker, HitList& sink,
                   const Narrator& tell) {
  while (walker.flying()) {
    const Snapshot before = walker;
    const auto tell_if_changed = [&](std::string_view kind, bool changed) {
      const Vec3<float> turn = before.direction - walker.direction;
      if (changed || dot(turn, turn) > 0) tell(kind, walker);
    };
    const bool collides = fly(walker, problem, sink, true);
    if (collides) collide(walker, problem, sink, true);
    cull(walker, problem, sink);
    if (collides) {
      tell_if_changed("collision", walker.collisions != before.collisions);
    } else if (walker.at_face()) {
      cross(walker, problem, true);
      // A grid also stops a flight between voxels that are alike.
      const bool crossed = walker.place.medium() != before.at.medium;
      if (walker.flying()) tell_if_changed(crossed ? "crossing" : "reflection", crossed);
    } else if constexpr (AnyWalker::traits.branches) {
      if (!walker.at_plane()) return;
      rebalance(walker, problem, sink, true);
      tell_if_changed("reweighted", walker.weight != before.weight);
    }
  }
}

template <class Problem>
void follow(Problem problem, std::uint64_t history, const Scenario& scenario,
            const Outputs& outputs, const Narrator& tell) {
  LaneEngines engines(rng::engines()[problem.streams.engine], problem.streams.key);
  problem.streams.states = &engines;
  problem.branching.stack_depth = stack_depth_wanted(scenario);
  std::vector<std::uint32_t> stack(std::size_t{problem.branching.stack_depth} *
                                   Branching::entry_words);
  problem.branching.stacks = stack.data();
  Walker<float, PortableMath, LaneStream<float>, Problem, HitsOnly> walker{};
  HitList sink;
  launch(walker, problem, sink, history, {true, 0, 0, 0, 0});
  for (std::string_view start = "launch"; !walker.idle(); start = "branch") {
    tell(start, walker);
    follow_branch(problem, walker, sink, tell);
    const Snapshot last = walker;
    tell(outputs.summary[finish(walker, problem, sink, true)].name, last);
    for (const std::uint32_t detector : sink.detectors)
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
