#include "mcsim/rng/fill.hpp"
#include "mcsim/rng/gpu/states.hpp"
#include "mcsim/rng/registry.hpp"
#include "rng/benchmark/measure.hpp"

namespace mcsim::rng::benchmark {
namespace {

constexpr unsigned block_size = 256;
constexpr unsigned blocks = 4096;
constexpr std::size_t threads = std::size_t{blocks} * block_size;
constexpr unsigned small_state_draws = 1 << 15;

template <class E>
constexpr bool is_small = sizeof(E) <= small_state_bytes;

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// The sum keeps every word alive, without timing the memory.
template <class E>
__device__ __forceinline__ std::uint32_t sum_of(E& engine, unsigned draws) {
  std::uint32_t sum = 0;
  for (unsigned i = 0; i < draws; ++i) sum += engine.next();
  return sum;
}

template <class E>
__global__ void sum_words(E* states, std::uint32_t* sums, unsigned draws) {
  if constexpr (is_small<E>) {
    E local = states[thread_number()];
    sums[thread_number()] = sum_of(local, draws);
    states[thread_number()] = local;
  } else {
    sums[thread_number()] = sum_of(states[thread_number()], draws);
  }
}

template <class State>
double words_per_second(void (*kernel)(State*, std::uint32_t*, unsigned), State* states,
                        unsigned grid, unsigned draws) {
  const gpu::DeviceArray<std::uint32_t> sums(threads);
  const double seconds = best_seconds([&] {
    kernel<<<grid, block_size>>>(states, sums.data(), draws);
    gpu::finish_launch("drawing random words");
  });
  return double(grid) * block_size * draws / seconds;
}

template <class E>
EngineSpeed measure() {
  const std::size_t count = is_small<E> ? 30'000'000 : threads / 4;
  const gpu::DeviceArray<E> states(count);
  const double starting =
      best_seconds([&] { gpu::start_states(states.data(), count, first_position); });
  const double rate = is_small<E>
                          ? words_per_second(sum_words<E>, states.data(), blocks, small_state_draws)
                          : words_per_second(sum_words<E>, states.data(), blocks / 4, 2048);
  return {E::name, implementation_of<E>(), rate, starting / count};
}

#ifdef MCSIM_RNG_CALLS_CURAND
template <class State>
__global__ void start_directly(State* states, std::uint64_t seed) {
  curand_init(seed, thread_number(), 0, &states[thread_number()]);
}

template <class State>
__global__ void sum_directly(State* states, std::uint32_t* sums, unsigned draws) {
  State local = states[thread_number()];
  std::uint32_t sum = 0;
  for (unsigned i = 0; i < draws; ++i) sum += curand(&local);
  sums[thread_number()] = sum;
  states[thread_number()] = local;
}

template <class E, class State>
WrapperCost compare() {
  const gpu::DeviceArray<State> direct(threads);
  start_directly<<<blocks, block_size>>>(direct.data(), first_position.seed);
  gpu::finish_launch("starting cuRAND's states");
  const gpu::States<E> wrapped(threads, {first_position.seed, 0, 0});
  return {E::name, words_per_second(sum_directly<State>, direct.data(), blocks, small_state_draws),
          words_per_second(sum_words<E>, wrapped.view().data, blocks, small_state_draws)};
}
#endif

}  // namespace

std::string gpu_name() {
#ifdef MCSIM_HIP
  hipDeviceProp_t properties;
#else
  cudaDeviceProp properties;
#endif
  if (MCSIM_GPU_API(GetDeviceProperties)(&properties, 0) != MCSIM_GPU_API(Success)) return "";
  return properties.name;
}

std::vector<EngineSpeed> measure_gpu() {
  std::vector<EngineSpeed> speeds;
  for (std::size_t i = 0; i < Registry::size; ++i) {
    Registry::visit(i, [&](auto type) {
      using E = typename decltype(type)::type;
      if constexpr (AvailableEngine<E>) speeds.push_back(measure<E>());
    });
  }
  return speeds;
}

std::vector<WrapperCost> measure_curand_wrappers() {
#ifdef MCSIM_RNG_CALLS_CURAND
  return {compare<CurandXorwow, curandStateXORWOW_t>(),
          compare<CurandPhilox, curandStatePhilox4_32_10_t>(),
          compare<CurandMrg32k3a, curandStateMRG32k3a_t>()};
#else
  return {};
#endif
}

}  // namespace mcsim::rng::benchmark
