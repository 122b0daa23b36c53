// Estimates pi, with a stream for each sample, so that any split of the work gives the same answer.
#include <cstdio>
#include <mcsim/rng/catalogue.hpp>
#include <mcsim/rng/curand_xorwow.hpp>
#include <mcsim/rng/philox.hpp>
#include <mcsim/rng/uniform.hpp>

namespace rng = mcsim::rng;

template <rng::Engine Engine>
double estimate_pi(std::uint64_t seed, std::uint64_t samples) {
  std::uint64_t hits = 0;
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    Engine engine;
    engine.seek({.seed = rng::hash_seed(seed), .subsequence = sample});
    const float x = rng::uniform(engine.next());
    const float y = rng::uniform(engine.next());
    hits += x * x + y * y < 1;
  }
  return 4.0 * hits / samples;
}

int main() {
  std::printf("pi is about %.2f\n", estimate_pi<rng::Philox>(42, 1'000'000));

  rng::CurandXorwow xorwow;  // cuRAND's stream, whether or not cuRAND is installed.
  xorwow.seek({.seed = 0, .subsequence = 1});
  std::printf("curand-xorwow gives %u\n", xorwow.next());

  // Engines can also be chosen by name, at run time.
  std::printf("mt19937 takes %zu bytes\n", rng::find_engine("mt19937")->state_bytes);
}
