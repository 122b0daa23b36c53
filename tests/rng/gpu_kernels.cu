#include <stdexcept>

#include "mcsim/rng/gpu/block_mt19937.hpp"
#include "mcsim/rng/gpu/states.hpp"
#include "mcsim/rng/registry.hpp"
#include "mcsim/rng/uniform.hpp"
#include "tests/rng/gpu_kernels.hpp"
#include "tests/rng/toy_engine.hpp"

#ifdef MCSIM_RNG_CALLS_CURAND
#include <curand_mtgp32_host.h>
#endif

namespace mcsim::rng::test {
namespace {

using gpu::DeviceArray;
using gpu::finish_launch;
using gpu::States;
using gpu::StatesView;

/// Any grid serves: each thread takes every state whose turn falls to it.
template <class E>
__global__ void draw_from_each(StatesView<E> states, std::uint32_t* words, std::size_t each) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < states.size;
       i += gridDim.x * blockDim.x) {
    for (std::size_t k = 0; k < each; ++k) words[i * each + k] = states[i].next();
  }
}

template <class E>
__global__ void loop_until_past_half(StatesView<E> states, std::uint32_t* last_words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= states.size) return;
  // The bound turns a stuck stream into a wrong answer instead of a hang.
  for (int draws = 0; draws < 64; ++draws) {
    last_words[i] = states[i].next();
    if (uniform(last_words[i]) > 0.5F) break;
  }
}

template <class E>
__global__ void draw_blocks(Position position, Block<std::uint32_t>* blocks) {
  E engine;
  engine.seek(position);
  blocks[0] = engine.next_block();
  blocks[1] = engine.next_block();
}

__global__ void draw_together(StatesView<Mt19937> states, std::uint32_t* words, unsigned calls) {
  __shared__ gpu::BlockMt19937 twister;
  const unsigned threads = blockDim.x * blockDim.y;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  twister.load(states[blockIdx.x]);
  for (unsigned call = 0; call < calls; ++call) {
    words[(blockIdx.x * calls + call) * threads + thread] = twister.next();
  }
  twister.store(states[blockIdx.x]);
}

struct StateBytes {
  template <class E>
  MCSIM_RNG_INLINE std::uint32_t operator()(std::type_identity<E>) const {
    return sizeof(E);
  }
};

__global__ void visit_each_engine(std::uint32_t* bytes) {
  bytes[threadIdx.x] = Registry::visit(threadIdx.x, StateBytes{});
}

template <class T>
std::vector<T> collect(const DeviceArray<T>& array, std::size_t count) {
  finish_launch("running a test");
  std::vector<T> values(count);
  array.read(0, count, values.data());
  return values;
}

#ifdef MCSIM_RNG_CALLS_CURAND
__global__ void draw_from_curand(curandStateMtgp32_t* states, std::uint32_t* words,
                                 unsigned calls) {
  for (unsigned call = 0; call < calls; ++call) {
    words[(blockIdx.x * calls + call) * blockDim.x + threadIdx.x] = curand(&states[blockIdx.x]);
  }
}
#endif

template <class E>
class StatesOf : public AnyStates {
 public:
  explicit StatesOf(States<E> states) : states_(std::move(states)) {}

  Words draw(std::size_t each, Grid grid) override {
    const DeviceArray<std::uint32_t> words(states_.size() * each);
    draw_from_each<<<grid.blocks, grid.threads>>>(states_.view(), words.data(), each);
    return collect(words, states_.size() * each);
  }

  Words draw_until_past_half() override {
    const DeviceArray<std::uint32_t> words(states_.size());
    loop_until_past_half<<<unsigned(states_.size() / 256 + 1), 256>>>(states_.view(), words.data());
    return collect(words, states_.size());
  }

  void save() override { saved_ = states_.save(); }
  void restore(std::size_t count) override { states_.restore({saved_.data(), count}); }
  [[nodiscard]] std::unique_ptr<AnyStates> make_from_saved() const override {
    return std::make_unique<StatesOf>(States<E>(saved_));
  }
  Words draw_from_saved(std::size_t number, std::size_t count) override {
    E engine = saved_.at(number);
    return next_words(engine, count);
  }

 private:
  States<E> states_;
  std::vector<E> saved_;
};

template <class E>
std::unique_ptr<AnyStates> start(std::size_t count, Position first) {
  return std::make_unique<StatesOf<E>>(States<E>(count, first));
}

template <class E>
Words draw_two_blocks(Position position) {
  const DeviceArray<Block<std::uint32_t>> blocks(2);
  draw_blocks<E><<<1, 1>>>(position, blocks.data());
  Words words;
  for (const Block<std::uint32_t>& block : collect(blocks, 2)) {
    words.insert(words.end(), {block.x, block.y, block.z, block.w});
  }
  return words;
}

template <class E>
void add_engine([[maybe_unused]] std::vector<GpuEngine>& engines) {
  if constexpr (AvailableEngine<E>) {
    engines.push_back({E::name, JumpEngine<E>, gpu::detail::states_per_launch<E>(1), start<E>, {}});
    if constexpr (BlockEngine<E>) engines.back().draw_two_blocks = draw_two_blocks<E>;
  }
}

template <Engine... Engines>
std::vector<GpuEngine> engines_of(EngineList<Engines...>) {
  std::vector<GpuEngine> engines;
  (add_engine<Engines>(engines), ...);
  return engines;
}

}  // namespace

bool has_gpu() {
  int count = 0;
  return MCSIM_GPU_API(GetDeviceCount)(&count) == MCSIM_GPU_API(Success) && count > 0;
}

std::vector<GpuEngine> registered_engines() { return engines_of(Registry{}); }

std::vector<GpuEngine> portable_engines() {
  return engines_of(
      EngineList<PortableCurandXorwow, PortableCurandPhilox, PortableCurandMrg32k3a,
                 PortableRocrandXorwow, PortableRocrandPhilox, PortableRocrandMrg32k3a>{});
}

GpuEngine toy_engine() { return engines_of(EngineList<ToyEngine>{}).front(); }

Words state_bytes_by_kernel() {
  const DeviceArray<std::uint32_t> bytes(Registry::size);
  visit_each_engine<<<1, Registry::size>>>(bytes.data());
  return collect(bytes, Registry::size);
}

Words state_bytes_by_host() {
  Words bytes;
  for (std::size_t i = 0; i < Registry::size; ++i)
    bytes.push_back(Registry::visit(i, StateBytes{}));
  return bytes;
}

std::vector<Words> draw_from_block_twisters(Position first, const std::vector<BlockShape>& shapes) {
  constexpr unsigned blocks = 2;
  constexpr unsigned calls = 5;
  const States<Mt19937> states(blocks, first);
  std::vector<Words> streams(blocks);
  for (const BlockShape shape : shapes) {
    const std::size_t each = calls * shape.x * shape.y;
    const DeviceArray<std::uint32_t> words(blocks * each);
    draw_together<<<blocks, dim3(shape.x, shape.y)>>>(states.view(), words.data(), calls);
    const Words drawn = collect(words, blocks * each);
    for (std::size_t i = 0; i < drawn.size(); ++i) streams[i / each].push_back(drawn[i]);
  }
  std::vector<Mt19937> left_over = states.save();
  for (unsigned block = 0; block < blocks; ++block)
    streams[block].push_back(left_over[block].next());
  return streams;
}

Words draw_from_curand_mtgp32([[maybe_unused]] std::uint64_t seed) {
#ifdef MCSIM_RNG_CALLS_CURAND
  constexpr unsigned sets = CURAND_NUM_MTGP32_PARAMS;
  constexpr unsigned calls = 5;
  constexpr unsigned threads = 256;
  const DeviceArray<mtgp32_kernel_params_t> tables(1);
  const DeviceArray<curandStateMtgp32_t> states(sets);
  if (curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, tables.data()) !=
          CURAND_STATUS_SUCCESS ||
      curandMakeMTGP32KernelState(states.data(), mtgp32dc_params_fast_11213, tables.data(), sets,
                                  seed) != CURAND_STATUS_SUCCESS) {
    throw std::runtime_error("cuRAND could not set up its MTGP32");
  }
  const DeviceArray<std::uint32_t> words(sets * calls * threads);
  draw_from_curand<<<sets, threads>>>(states.data(), words.data(), calls);
  return collect(words, sets * calls * threads);
#else
  return {};
#endif
}

}  // namespace mcsim::rng::test
