// A program that was written for release 0.1 of mcsim::core, and that must go on working. It uses
// only the four released headers, the names of that release, and its order of members in braces.
// Do not update it for a new name: give the library an alias instead.
#include <cmath>
#include <iostream>
#include <type_traits>

#include "core/io/result_file.hpp"
#include "core/io/scenario_file.hpp"
#include "core/run/simulate.hpp"
#include "core/run/statistics.hpp"

namespace {

using namespace mcsim;

int failures = 0;

void expect(bool holds, int line) {
  if (holds) return;
  std::cerr << "the check at line " << line << " failed\n";
  ++failures;
}
#define EXPECT(...) expect((__VA_ARGS__), __LINE__)

static_assert(word_for(Score::dose) == "dose" && word_for(AxisKind::r) == "r");
static_assert(words(Score{})[0] == "fluence" && word_for(Particle::xray) == "xray");
static_assert(word_for(Backend::hip) == "hip" && word_for(InstructionSet::avx2) == "avx2");
static_assert(format_version >= 2 && stream_version >= 3 && max_cases > 0 && max_detectors > 0);
static_assert(std::is_base_of_v<std::runtime_error, RunStopped>);

const char* const slab_text = R"(
histories: 2000
materials: {tissue: {mua: 1, mus: 9, g: 0.75, n: 1}}
geometry: {layers: [{material: tissue, thickness: 0.2}]}
source: {type: pencil}
detectors: {wide: {position: [0, 0, 0], radius: 1}}
records: true
tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 0.2, count: 4}}}}
)";

const RunOptions one_thread{Backend::cpu, MathMode::portable, 1, std::nullopt, {}, false, 0};

void builds_scenarios_in_braces() {
  const Material tissue{"tissue",
                        {1, 9, 0.75, 1.4},
                        TwoTerm{0.9, -0.5, 0.8},
                        2.25,
                        XrayProperties{1, {{1, 1.0}}},
                        NeutronProperties{{1}, {1}, {0}, {0}, {{{0}}}},
                        "text"};
  EXPECT(tissue.optical.n == 1.4 && tissue.musp == 2.25 && tissue.swept_text == "text");
  EXPECT(phase_steps(Gegenbauer{0.5, 0.5}).mean_cosine() > 0.4);

  const Solid ball{Sphere{{0, 0, 0}, 2}, 0};
  const Geometry solids{
      SolidSet{{ball, {Cylinder{{0, 0, 0}, {0, 0, 1}, 1}, 1}}}, {}, 2, false, Tracking::surface};
  EXPECT(solids.material_at({0, 0, 0.5}) == 1U && solids.outside == 2U && !solids.fresnel);
  EXPECT(contains(ball.shape, {0, 0, 2}) && bounds_of(solids).max[0] == 2 &&
         extent_of(solids).finest == 1);
  const VoxelGrid grid{{2, 2, 2}, {1, 1, 1}, {5, 0, 0}, {nullptr, ""}, {}, 3, {{1, 0}}, {ball}};
  EXPECT(grid.bounds().max[0] == 7 && grid.fill == 3U && grid.paint.size() == 1);

  const Detector fibre{"fibre", {1, 0, 0}, 0.5, 0.22, Point{0, 0, 1}, std::nullopt, Point{0, 1, 0}};
  EXPECT(fibre.na == 0.22 && fibre.given_direction == Point{0, 1, 0});
  const Source source{SourceType::cone,
                      {0, 0, 0},
                      {0, 0, 1},
                      10,
                      2,
                      3,
                      0.1,
                      {},
                      4,
                      {},
                      {},
                      5,
                      Entry::direct,
                      6,
                      {},
                      {{{50, 50, 1}}, ""},
                      {1},
                      {},
                      0.5,
                      {},
                      {},
                      {},
                      7,
                      "text",
                      true};
  EXPECT(source.focus == 5 && source.given_weight == 7 && source.emits_as_mix &&
         mean_energy(source) == 50);
  const Axis depth{AxisKind::z, 4, 0, 0.2, {}};
  const Tally tally{"depth", Score::absorption, {depth}, {OptodePair{0, 0}}, Counted::particles,
                    0.1};
  EXPECT(tally.bins() == 4 && tally.least_width == 0.1);

  const Scenario scenario{Particle::optical,
                          1000,
                          20,
                          true,
                          "philox",
                          7,
                          false,
                          LengthUnit{"cm", 10},
                          {tissue},
                          Geometry{LayerStack{{Layer{0, 0.2}}, {}, {}}},
                          source,
                          {NamedSource{"a", source}},
                          0,
                          {fibre},
                          default_detector_times(1),
                          true,
                          {tally},
                          Cutoff{1, 2, 3},
                          Roulette{0.01, 0.5},
                          Until{0.1, {Watched{true, "reflected", {}}}, 0},
                          Eigenvalue{10, 2},
                          Splitting{false, {0, 1}, {1}, ""},
                          nullptr};
  EXPECT(scenario.seed == 7 && scenario.cutoff.reflections == 3 &&
         scenario.eigenvalue->inactive == 2);
  EXPECT(index_at_source(scenario) == 1 && !has_fission(scenario) &&
         default_batch_size(1000) == 20);
}

void builds_results_in_braces() {
  const Hardware hardware{Backend::cuda, MathMode::fast, "card", {"fast sm_90"}};
  const Output output{"name", "fluence", "1", {OutputAxis{"z", "mm", {0.5}, {0, 1}, {}, {1}, {}}},
                      3,      1,         0.5, {},
                      {9}};
  const RecordBlock block{0, HistoryRange{0, 5}, {Record{4, 0, 1, 2, {0, 0, 0}, {0, 0, 1}}}, {1}};
  const Result result{{},   Outputs{{}, {output}, 4, {}}, Sums(4, 10), hardware, 2, {8}, block,
                      true, FissionChain{{1.5}, {0}, {}}};
  EXPECT(result.complete() && result.chain.k[0] == 1.5 && result.outputs.tallies[0].pairs[0] == 9);
  const Provenance provenance{2,        3,      "0.1.0", 100,    true, 7,
                              "philox", "fast", "cuda",  "card", 2,    true};
  EXPECT(provenance.transport_seconds == 2 && provenance.converged == true);
  const ResumePoint point{
      Identity{"text", {{"key", "sum"}}}, 3, 7, 10, {"portable"}, false, 50, true};
  EXPECT(point.histories == 50 && point.has_parts);
  const Outcome outcome{Effort{hardware, 2}, 5, true, {LostHistory{0, 4}}};
  EXPECT(outcome.stopped && outcome.lost[0].history == 4);
}

void writes_and_reads(const Scenario& scenario, const Result& result,
                      const std::filesystem::path& file) {
  EXPECT(!write_result(result, OutputFile(file, IfExists::replace), 1));
  const ResultOverview overview = read_overview(file);
  EXPECT(overview.provenance.histories == 1000 &&
         overview.records == result.records.records.size());
  const SummaryEntry& first = overview.summary.at(0);
  EXPECT(first.estimate.value == summary_value(result, first.name).value);
  const TallyEntry& tally = overview.tallies.at(0);
  const CaseEntry& only = overview.cases.at(0);
  EXPECT(tally.axes.at(0).count == 4 && only.detectors.at(0).reading.value > 0);
  EXPECT(read_state(file).sums == result.sums);
  EXPECT(!difference(read_resume_point(file).identity, identity_of(scenario)));
  EXPECT(parse_outline(overview.scenario).histories == 1000);
  std::filesystem::remove(file);
}

/// Keeps only the count of histories.
class CountingLedger final : public Ledger {
 public:
  [[nodiscard]] CaseProgress progress(std::uint64_t /*number*/) const override {
    return {{}, false};
  }
  void load(CaseResult& /*result*/) override {}
  void keep(CaseResult result) override { histories += result.sums.histories(); }
  void keep(RecordBlock /*block*/) override {}
  void checkpoint(const std::vector<CaseResult>& /*open*/, const Effort& /*effort*/) override {}

  std::uint64_t histories = 0;
};

void runs_studies(const Scenario& scenario, const Result& whole) {
  const std::vector<Device> devices = choose_devices(one_thread);
  const Plan half{devices, nullptr, hardware_of(devices[0]), false, Shard{0, 2}, 100, infinity};
  int cases = 0;
  const RunObserver observer{
      [](const Hardware& /*hardware*/) {}, [](const Progress& /*progress*/) {},
      [&](const CaseResult& /*result*/) { ++cases; },
      [](const Progress& progress) { return progress.done > progress.total; }};
  MemoryLedger ledger;
  EXPECT(run_study(scenario, half, ledger, observer).histories == 500 && cases == 1);
  EXPECT(run_study(scenario, plan_for(devices), ledger).histories == 500);
  EXPECT(ledger.cases.at(0).sums == whole.sums &&
         ledger.records(0).records == whole.records.records);

  const Scenario study =
      parse_scenario(slab_text + std::string("sweep: {materials.tissue.mua: [1, 2]}"));
  EXPECT(case_count(study) == 2 && case_of(study, 1).materials[0].optical.mua == 2);
  EXPECT(study.sweep->axes[0].size() == 2 && case_axes(study).size() == 1);
  CountingLedger counter;
  run_study(study, plan_for(devices), counter);
  EXPECT(counter.histories == 4000);
}

void drives_a_device(const Scenario& scenario, const Result& whole) {
  const Outputs outputs = describe_outputs(scenario);
  const auto workload =
      std::make_shared<Workload>(std::vector{scenario}, std::vector{outputs},
                                 Sums(outputs.bins, scenario.batch_size, outputs.ratios));
  Station station(Device{Backend::cpu, Gpu{}, MathMode::portable, 1, InstructionSet::portable});
  station.obey(Order{Order::Kind::open, {}, {0}, workload, {}});
  for (std::uint64_t next = 0; next < scenario.histories;) {
    const Report report = station.obey({Order::Kind::run, {next, scenario.histories}});
    const Yield& yield = report.yield;
    EXPECT(report.station == 0 && !report.ran_away);
    next = yield.range.end;
  }
  station.obey({Order::Kind::hand_in});
  EXPECT(workload->sums == whole.sums);
}

/// This needs an MPI job, so it is only compiled.
[[maybe_unused]] void uses_ranks(const Cluster& cluster) {
  const Cluster::Seat& seat = cluster.seat();
  const auto take_briefing = [&](const std::vector<std::string>& briefing) {
    return Posting{read_scenario(briefing[0]), device_of_rank({}, seat)};
  };
  if (seat.rank > 0) return serve_first_rank(take_briefing, launched_as_rank);
  OtherRanks ranks(cluster);
  plan_for({}, ranks.brief({"slab.yaml"}));
  ranks.give(0, Order{});
  const std::optional<Report> report = ranks.poll();
  if (report) ranks.dismiss();
}

}  // namespace

int main() {
  builds_scenarios_in_braces();
  builds_results_in_braces();

  const Scenario scenario =
      parse_scenario(slab_text, "slab", {Override{"histories", "1000", "test"}});
  const Result result = simulate(scenario, one_thread);
  const auto [reflected, error] = summary_value(result, "reflected");
  EXPECT(std::abs(reflected - 0.0974) < 5 * error);
  std::array<double, 4> values{}, errors{};
  estimate_bins(result.sums, result.outputs.tallies[0], 0, values, errors);
  EXPECT(values[3] == estimate_bin(result.sums, result.outputs.tallies[0], 3).value);

  writes_and_reads(scenario, result, "released_interface.h5");
  runs_studies(scenario, result);
  drives_a_device(scenario, result);
  return failures == 0 ? 0 : 1;
}
