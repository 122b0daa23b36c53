#include "tests/support/runs.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "mcsim/rng/catalogue.hpp"

namespace mcsim::test {
namespace {

const Output& output_named(const Result& result, const std::string& name) {
  const auto found = std::ranges::find(result.outputs.tallies, name, &Output::name);
  if (found == result.outputs.tallies.end()) throw std::out_of_range("no tally " + name);
  return *found;
}

}  // namespace

Scenario scenario_of(const std::string& yaml, double histories) {
  const std::string count = std::to_string(static_cast<std::uint64_t>(histories));
  return parse_scenario(yaml, MCSIM_SOURCE_DIR "/configs/test.yaml",
                        {{"histories", count, "test"}});
}

RunOptions on_cpu() {
  RunOptions options;
  options.backend = Backend::cpu;
  return options;
}

RunOptions on_gpu(MathMode math) {
  RunOptions options;
  options.backend = survey_gpus().backend;
  options.math = math;
  // This lets the whole suite run on the kernels that NVRTC compiles.
  if (std::getenv("MCSIM_TEST_COMPILED_KERNELS") != nullptr)
    options.kernel = KernelPolicy::compiled;
  return options;
}

bool has_gpu() { return !survey_gpus().gpus.empty(); }

std::vector<std::string_view> available_engines() {
  std::vector<std::string_view> names;
  for (const rng::EngineInfo& engine : rng::engines()) {
    if (engine.available) names.push_back(engine.name);
  }
  return names;
}

bool same_bits(const Result& a, const Result& b) {
  return a.sums == b.sums && a.records.records == b.records.records &&
         a.records.paths == b.records.paths && a.chain.k == b.chain.k &&
         a.chain.entropy == b.chain.entropy;
}

double value(const Result& result, const char* name) { return summary_value(result, name).value; }

double balance(const Result& result) {
  double sum = 0;
  for (const char* name : {"specular", "reflected", "transmitted", "escaped", "absorbed", "cut_off",
                           "lost", "roulette"}) {
    sum += value(result, name);
  }
  return sum;
}

std::vector<Estimate> tally(const Result& result, const std::string& name) {
  const Output& output = output_named(result, name);
  std::vector<Estimate> bins;
  bins.reserve(output.bins);
  for (std::uint64_t bin = 0; bin < output.bins; ++bin) {
    bins.push_back(estimate_bin(result.sums, output, bin));
  }
  return bins;
}

double integral(const Result& result, const std::string& name) {
  Output unsized = output_named(result, name);
  unsized.axes.clear();
  double sum = 0;
  for (std::uint64_t bin = 0; bin < unsized.bins; ++bin) {
    sum += estimate_bin(result.sums, unsized, bin).value;
  }
  return sum;
}

void OnEveryBackend::SetUp() {
  if (GetParam() != Target::cpu && !has_gpu()) GTEST_SKIP() << survey_gpus().why_none;
}

RunOptions OnEveryBackend::options() {
  if (GetParam() == Target::cpu) return on_cpu();
  return on_gpu(GetParam() == Target::gpu_fast ? MathMode::fast : MathMode::portable);
}

Result OnEveryBackend::run(const std::string& yaml, double histories) {
  return simulate(scenario_of(yaml, GetParam() == Target::cpu ? histories : 100 * histories),
                  options());
}

Result OnEveryBackend::expect_same_bits_for_any_split(const Scenario& scenario) {
  RunOptions split = options();
  split.threads = 3;
  split.launch_size = 377;
  split.instruction_set = InstructionSet::portable;
  Result plain = simulate(scenario, GetParam() == Target::gpu_portable ? on_cpu() : options());
  EXPECT_TRUE(same_bits(simulate(scenario, split), plain));
  return plain;
}

std::string target_name(const testing::TestParamInfo<Target>& info) {
  return std::array{"cpu", "gpu_fast", "gpu_portable"}[static_cast<int>(info.param)];
}

}  // namespace mcsim::test
