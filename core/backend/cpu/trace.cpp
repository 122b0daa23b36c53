#include "core/backend/cpu/trace.hpp"

#include "core/backend/cpu/lane_stream.hpp"
#include "core/model/views/views.hpp"
#include "core/transport/walker.hpp"

namespace mcsim {
namespace {

struct HitList {
  static void add(bool /*mask*/, std::uint32_t /*bin*/, std::uint32_t /*quanta*/) {}
  static void add_floor(bool /*mask*/, std::uint32_t /*bin*/, float /*quanta*/) {}
  static void note_lost(bool /*mask*/, std::uint32_t /*label*/) {}
  void note_hit(bool mask, const Hit<float>& hit) {
    if (mask) detectors.push_back(hit.detector);
  }

  std::vector<std::uint32_t> detectors;
};

class Narrator {
 public:
  Narrator(const Scenario& scenario, const std::function<void(const TraceEvent&)>& tell)
      : scenario_(scenario), tell_(tell) {}

  void operator()(std::string_view kind, const Snapshot<float>& now,
                  std::string_view name = {}) const {
    const auto& [point, time, medium, versine] = now.at;
    // Property maps give a voxel a medium of its own.
    const std::optional<MaterialIndex> material =
        medium <= scenario_.materials.size() ? medium
                                             : scenario_.geometry.material_at(ahead_of(now));
    if (name.empty() && material && *material < scenario_.materials.size())
      name = scenario_.materials[*material].name;
    tell_({kind,
           {point.x, point.y, point.z},
           {now.direction.x, now.direction.y, now.direction.z},
           time,
           now.weight,
           name});
  }

 private:
  [[nodiscard]] Point ahead_of(const Snapshot<float>& now) const {
    const Vec3<float> point =
        along(now.at.point, now.direction, narrow(1e-3 * extent_of(scenario_.geometry).finest));
    return {point.x, point.y, point.z};
  }

  const Scenario& scenario_;
  const std::function<void(const TraceEvent&)>& tell_;
};

template <class Problem>
void follow(Problem problem, std::uint64_t history, const Scenario& scenario,
            const Outputs& outputs, const Narrator& tell) {
  LaneEngines engines(rng::engines()[problem.streams.engine], problem.streams.key);
  problem.streams.states = &engines;
  Walker<float, PortableMath, LaneStream<float>, Problem> walker{};
  HitList sink;
  walker.launch(problem, sink, history, {true, 0, 0, 0, 0});
  tell("launch", walker.snapshot());
  while (walker.flying()) {
    const std::uint32_t medium = walker.snapshot().at.medium;
    walker.fly(problem, sink, true);
    if (walker.flying()) {
      walker.collide(problem, sink, true);
      tell("collision", walker.snapshot());
    } else if (walker.at_face()) {
      const Vec3<float> before = walker.snapshot().direction;
      walker.cross(problem, true);
      if (!walker.flying()) break;
      // A grid also stops a flight between voxels that are alike.
      const Snapshot<float> now = walker.snapshot();
      const bool turned = dot(before - now.direction, before - now.direction) > 0;
      if (now.at.medium != medium || turned)
        tell(now.at.medium != medium ? "crossing" : "reflection", now);
    }
  }
  const Snapshot<float> last = walker.snapshot();
  const std::uint32_t fate = walker.finish(problem, sink, true);
  tell(outputs.summary[fate].name, last);
  for (const std::uint32_t detector : sink.detectors)
    tell("detected", last, scenario.detectors[detector].name);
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
