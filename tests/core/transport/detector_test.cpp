// Detectors, their records and Jacobians, against closed forms and against other tallies.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/backend/cpu/trace.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(Detection);

/// A slab from z = 0 to 2 of the material m, in each geometry.
const std::vector<std::string> slab_geometries{
    "geometry: {layers: [{material: m, thickness: 2}]}\n",
    "geometry: {voxels: {shape: [2, 2, 1], spacing: 2, origin: [-2, -2, 0], fill: m}}\n",
    "geometry: {voxels: {shape: [80, 80, 40], spacing: 0.05, origin: [-2, -2, 0], fill: m}}\n",
    "geometry: {solids: [{box: {min: [-2, -2, 0], max: [2, 2, 2]}, material: m}]}\n"};

const std::string tissue = R"(
materials:
  top: {mua: 0.1, mus: 3, g: 0.5, n: 1.4}
  deep: {mua: 0.2, mus: 2, n: 1.3}
detectors:
  near: {position: [1.5, 0, 0], radius: 1}
  narrow: {position: [1.5, 0, 0], radius: 1, na: 0.6}
  far: {position: [0, 3, 0], radius: 1.5}
)";
const std::string in_layers =
    "geometry: {layers: [{material: top, thickness: 0.7}, {material: deep, thickness: 6}]}\n";
const std::string tissue_bodies = R"([{box: {min: [-8, -8, 0], max: [8, 8, 6]}, material: deep},
    {box: {min: [-8, -8, 0], max: [8, 8, 0.7]}, material: top}])";
const std::vector<std::string> tissue_geometries{
    in_layers, "geometry: {solids: " + tissue_bodies + "}\n",
    "geometry: {voxels: {shape: [16, 16, 20], spacing: [1, 1, 0.35], origin: [-8, -8, 0], paint: " +
        tissue_bodies + "}}\n"};

double sum_of(const std::vector<Estimate>& bins, std::size_t first, std::size_t count) {
  double sum = 0;
  for (std::size_t bin = first; bin < first + count; ++bin) sum += bins.at(bin).value;
  return sum;
}

TEST_P(Detection, ReadsItsShareOfABeamWithAbsorption) {
  for (const std::string& geometry : slab_geometries) {
    const Result result = run(geometry + R"(
materials: {m: {mua: 0.25}}
source: {type: disk, radius: 1}
detectors: {d: {position: [0.33, 0, 2], radius: 0.1}, entry: {position: [0, 0, 0], radius: 1}}
)",
                              1e6);
    EXPECT_TRUE(agrees(tally(result, "detectors")[0], {0.01 * std::exp(-0.5)}, 1e-4)) << geometry;
    EXPECT_NEAR(tally(result, "detector_paths")[0].value, 2, 1e-5);
    EXPECT_EQ(tally(result, "detectors")[1].value, 0);
    EXPECT_EQ(tally(result, "detector_paths")[1].value, 0);
  }
}

TEST_P(Detection, ClearLayersGiveTheirThicknessesAndTime) {
  const Result result = run(R"(
materials: {a: {n: 1.5}, b: {n: 1}, c: {n: 2}, unused: {}}
geometry:
  layers: [{material: a, thickness: 1}, {material: b, thickness: 2}, {material: c, thickness: 3}]
  fresnel: false
source: {power: 2, position: [0, 0, -4]}
detectors: {d: {position: [0, 0, 6], radius: 0.5}}
detector_times: {from: 0, to: 0.1, count: 100}
)",
                            1000);
  EXPECT_EQ(tally(result, "detectors")[0].value, 2);
  const std::vector<Estimate> paths = tally(result, "detector_paths");
  for (int layer = 0; layer < 4; ++layer) EXPECT_NEAR(paths[layer].value, (layer + 1) % 4, 1e-6);
  // 4 + 1.5 + 2 + 6 mm of optical path take 45.03 ps.
  EXPECT_NEAR(tally(result, "detector_times")[45].value, 2 / 0.001, 1e-6);
}

TEST_P(Detection, ApertureIsMeasuredInTheSurroundings) {
  const Result result = run(R"(
materials: {m: {n: 1.25}}
geometry: {layers: [{material: m, thickness: 100}], outside: m}
source: {type: isotropic, position: [0, 0, 1]}
detectors:
  along_normal: {position: [0, 0, 0], radius: 50, na: 0.75}
  tilted: {position: [0, 0, 0], radius: 50, na: 0.75, direction: [1, 0, 2]}
  beside: {position: [1, 0, 0], radius: 0.2, na: 0.3, direction: [1, 0, 1]}
)",
                            3e5);
  const std::vector<Estimate> readings = tally(result, "detectors");
  EXPECT_TRUE(agrees(readings[0], {0.1}, 1e-3));  // A cone whose cosine is 0.8.
  EXPECT_TRUE(agrees(readings[1], {0.1}, 1e-3));
  EXPECT_EQ(readings[2].value, 0);
}

TEST_P(Detection, IgnoresRaysThatNeverEntered) {
  for (const std::string& geometry : slab_geometries) {
    const Result result = run(geometry + R"(
materials: {m: {mua: 1}}
source: {direction: [0, 0, -1]}
detectors: {d: {position: [0, 0, 0], radius: 1}}
)",
                              100);
    EXPECT_EQ(tally(result, "detectors")[0].value, 0) << geometry;
  }
}

// If a replay parted from its history even once, these sums would differ.
TEST_P(Detection, ReplaysExactlyWithEveryEngine) {
  for (const std::string_view engine : available_engines()) {
    for (const std::string& geometry :
         {slab_geometries[0], slab_geometries[2], slab_geometries[3]}) {
      const Result result =
          simulate(scenario_of(geometry + "rng: {engine: " + std::string(engine) + R"(}
materials: {m: {mua: 0.1, mus: 3, g: 0.5, n: 1.4}}
detectors: {all: {position: [0, 0, 0], radius: 1e4}, twin: {position: [0, 0, 1], radius: 1e4}}
)",
                               2000),
                   options());
      const double left =
          value(result, "reflected") + value(result, "transmitted") + value(result, "escaped");
      for (const Estimate& reading : tally(result, "detectors"))
        EXPECT_NEAR(reading.value, left, 1e-9) << engine << geometry;
    }
  }
}

TEST_P(Detection, ChangesNoOtherResult) {
  const std::string tallies =
      "tallies: {z: {score: fluence, bins: {z: {from: 0, to: 6, count: 9}}}}\n";
  const Result with = run(tissue + in_layers + tallies, 2e4);
  const Result without = run(tissue.substr(0, tissue.find("detectors")) + in_layers + tallies, 2e4);
  EXPECT_EQ(value(with, "absorbed"), value(without, "absorbed"));
  EXPECT_EQ(integral(with, "z"), integral(without, "z"));
}

TEST_P(Detection, RecordsAddUpToTheTallies) {
  for (const std::string& geometry : tissue_geometries) {
    const Result result =
        simulate(scenario_of(tissue + geometry + "records: true", 3e4), options());
    const std::vector<Record>& records = result.records.records;
    ASSERT_GT(records.size(), 3000);
    ASSERT_EQ(result.records.paths.size(), 2 * records.size());
    EXPECT_TRUE(std::ranges::is_sorted(records, {}, [](const Record& one) {
      return std::pair{one.history, one.detector};
    }));
    std::vector<double> weights(3), deep_paths(3);
    for (std::size_t row = 0; row < records.size(); ++row) {
      const Record& record = records[row];
      const float* const paths = &result.records.paths[2 * row];
      weights[record.detector] += record.weight;
      deep_paths[record.detector] += record.weight * paths[1];
      ASSERT_NEAR(record.time * 299.792458 / (1.4 * paths[0] + 1.3 * paths[1]), 1, 1e-4);
      ASSERT_NEAR(record.position[2], 0, 1e-5);
      ASSERT_LT(record.direction[2], record.detector == 1 ? -0.79999 : 0);
    }
    for (std::size_t detector = 0; detector < 3; ++detector) {
      EXPECT_NEAR(weights[detector] / 3e4, tally(result, "detectors")[detector].value, 1e-8);
      EXPECT_NEAR(deep_paths[detector] / weights[detector],
                  tally(result, "detector_paths")[2 * detector + 1].value, 1e-5);
    }
    EXPECT_NEAR(integral(result, "detector_times"), integral(result, "detectors"), 1e-12);
  }
}

TEST_P(Detection, NoRecordIsDroppedWhenEveryHistoryIsDetected) {
  const double histories =
      GetParam() == Target::cpu ? 2.5e6 : 1e7;  // Past what one launch may hold.
  const Result result = simulate(scenario_of(slab_geometries[0] + R"(
materials: {m: {}}
detectors: {d: {position: [0, 0, 2], radius: 1}}
records: true
)",
                                             histories),
                                 options());
  ASSERT_EQ(result.records.records.size(), histories);
  std::uint64_t next = 0;
  EXPECT_TRUE(std::ranges::all_of(result.records.records,
                                  [&](const Record& one) { return one.history == next++; }));
}

const std::string jacobians = R"(
records: true
tallies:
  map: {score: jacobian, pairs: [far, near],
        bins: {x: {from: -40, to: 40, count: 80}, z: {from: -1, to: 7, count: 16}}}
  parts: {score: jacobian, bins: {material: all}}
)";

TEST_P(Detection, KeepsItsBitsForAnySplit) {
  for (const std::string& geometry : tissue_geometries) {
    const Scenario scenario = scenario_of(tissue + geometry + jacobians, 10'007);
    const Result plain =
        simulate(scenario, GetParam() == Target::gpu_portable ? on_cpu() : options());
    for (const InstructionSet set : usable_instruction_sets()) {
      RunOptions split = options();
      split.instruction_set = set;
      split.threads = 3;
      split.launch_size = 777;
      EXPECT_TRUE(same_bits(simulate(scenario, split), plain)) << geometry;
    }
  }
}

TEST_P(Detection, JacobianAddsUpToTheMeanPath) {
  for (const std::string& geometry : tissue_geometries) {
    const Result result = simulate(scenario_of(tissue + geometry + jacobians, 2e4), options());
    const std::vector<Estimate> paths = tally(result, "detector_paths");
    const std::vector<Estimate> map = tally(result, "map");
    ASSERT_EQ(map.size(), 2 * 1280);
    EXPECT_NEAR(sum_of(map, 0, 1280) / sum_of(paths, 4, 2), 1, 1e-5);
    EXPECT_NEAR(sum_of(map, 1280, 1280) / sum_of(paths, 0, 2), 1, 1e-5);
    for (std::size_t bin = 0; bin < paths.size(); ++bin) {
      EXPECT_NEAR(tally(result, "parts")[bin].value / paths[bin].value, 1, 1e-5);
      EXPECT_NEAR(tally(result, "parts")[bin].error / paths[bin].error, 1, 1e-3);
    }
  }
}

TEST_P(Detection, JacobianAgreesWithAFiniteDifference) {
  const auto with_absorber = [](const std::string& mua) {
    return run("materials: {m: {mua: 0.1, mus: 2}, spot: {mus: 2, mua: " + mua + R"(}}
geometry:
  voxels: {shape: [12, 12, 6], origin: [-6, -6, 0], fill: m,
           paint: [{box: {min: [0, -1, 0], max: [2, 1, 1]}, material: spot}]}
detectors: {d: {position: [2, 0, 0], radius: 1}}
tallies:
  j: {score: jacobian, bins: {x: {edges: [-2, 0, 2]}, y: {edges: [-1, 1]}, z: {edges: [0, 1]}}}
)",
               1e6);
  };
  const Estimate low = tally(with_absorber("0.0"), "detectors")[0];
  const Estimate high = tally(with_absorber("0.2"), "detectors")[0];
  // The central difference itself is off by a 600th of the third cumulant of the path: 0.1%.
  const Estimate difference{std::log(low.value / high.value) / 0.2,
                            std::hypot(low.error / low.value, high.error / high.value, 5e-4) / 0.2};
  EXPECT_TRUE(agrees(tally(with_absorber("0.1"), "j")[1], difference, 0.01));
  EXPECT_LT(difference.error, 0.025 * difference.value);
}

// With 150 seeds the scatter is known to 6%.
TEST(MeanPath, ErrorsMatchTheScatterOverSeeds) {
  Scenario scenario = scenario_of(tissue + in_layers, 5003);
  std::vector<double> values;
  double stated = 0;
  for (scenario.seed = 1; scenario.seed <= 150; ++scenario.seed) {
    const Estimate path = tally(simulate(scenario, on_cpu()), "detector_paths")[0];
    values.push_back(path.value);
    stated += path.error * path.error / 150;
  }
  const double mean = std::reduce(values.begin(), values.end()) / 150;
  double scatter = 0;
  for (const double path : values) scatter += (path - mean) * (path - mean) / 149;
  EXPECT_NEAR(std::sqrt(scatter / stated), 1, 0.2);
}

std::array<float, 3> floats(const Point& point) {
  return {narrow(point[0]), narrow(point[1]), narrow(point[2])};
}

TEST(Trace, EndsAsTheRecordOfItsHistory) {
  for (const std::string& geometry : tissue_geometries) {
    const Scenario scenario = scenario_of(tissue + geometry + "records: true", 300);
    const Record record = simulate(scenario, on_cpu()).records.records.back();
    std::vector<TraceEvent> events;
    trace_history(scenario, record.history,
                  [&](const TraceEvent& event) { events.push_back(event); });
    EXPECT_EQ(events.front().kind, "launch");
    EXPECT_EQ(events.front().name, "top");
    EXPECT_GT(std::ranges::count(events, "collision", &TraceEvent::kind), 0);
    const TraceEvent& last = events.back();
    EXPECT_EQ(last.kind, "detected");
    EXPECT_EQ(last.name, scenario.detectors[record.detector].name);
    EXPECT_EQ((Record{record.history, record.detector, last.weight, narrow(last.time),
                      floats(last.position), floats(last.direction)}),
              record);
  }
}

}  // namespace
}  // namespace mcsim::test
