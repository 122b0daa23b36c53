// Prints each engine's speed as Markdown tables.
#include <cstdio>
#include <exception>

#include "mcsim/rng/catalogue.hpp"
#include "rng/benchmark/measure.hpp"

namespace mcsim::rng::benchmark {
namespace {

EngineSpeed measure_cpu(const EngineInfo& engine) {
  constexpr int fills = 1024;
  constexpr int states = 20'000;
  std::vector<std::max_align_t> state(engine.state_bytes / sizeof(std::max_align_t) + 1);
  std::vector<std::uint32_t> words(4096);

  const double starting = best_seconds([&] {
    Position position = first_position;
    engine.seek(state.data(), position);
    for (int i = 1; i < states; ++i) {
      ++position.subsequence;
      engine.advance(state.data(), position);
    }
  });
  const double drawing = best_seconds([&] {
    for (int i = 0; i < fills; ++i) engine.fill(state.data(), words.data(), words.size());
  });
  return {engine.name, engine.implementation, fills * double(words.size()) / drawing,
          starting / states};
}

void print_speeds(const std::string& processor, const std::vector<EngineSpeed>& speeds) {
  std::printf("%s\n\n", processor.c_str());
  std::puts("| Engine | Code | 10^9 words/s | Set-up, ns a state |\n|---|---|--:|--:|");
  for (const EngineSpeed& speed : speeds) {
    std::printf("| `%s` | %s | %.4g | %.4g |\n", std::string(speed.name).c_str(),
                std::string(speed.implementation).c_str(), speed.words_per_second * 1e-9,
                speed.seconds_per_state * 1e9);
  }
  std::puts("");
}

#ifdef MCSIM_BENCHMARK_GPU
void print_wrapper_costs(const std::vector<WrapperCost>& costs) {
  if (costs.empty()) return;
  std::puts("| Engine | cuRAND directly, 10^9 words/s | Wrapped | Cost |\n|---|--:|--:|--:|");
  for (const auto& [name, direct, wrapped] : costs) {
    std::printf("| `%s` | %.4g | %.4g | %+.1f%% |\n", std::string(name).c_str(), direct * 1e-9,
                wrapped * 1e-9, 100 * (direct / wrapped - 1));
  }
}
#endif

void run() {
  std::vector<EngineSpeed> speeds;
  for (const EngineInfo& engine : engines()) {
    if (engine.available) speeds.push_back(measure_cpu(engine));
  }
  print_speeds("One CPU thread", speeds);
#ifdef MCSIM_BENCHMARK_GPU
  if (const std::string name = gpu_name(); !name.empty()) {
    print_speeds(name, measure_gpu());
    print_wrapper_costs(measure_curand_wrappers());
  }
#endif
}

}  // namespace
}  // namespace mcsim::rng::benchmark

int main() {
  try {
    mcsim::rng::benchmark::run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
