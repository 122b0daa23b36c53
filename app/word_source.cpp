#include "app/word_source.hpp"

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

std::vector<rng::Position> neighbours(rng::Position first, std::size_t streams) {
  std::vector<rng::Position> positions(streams, first);
  for (std::size_t stream = 0; stream < streams; ++stream) positions[stream].subsequence += stream;
  return positions;
}

WordSource on_cpu(const rng::EngineInfo& engine, const std::vector<rng::Position>& positions) {
  struct alignas(rng::state_alignment) Cell {
    std::byte bytes[rng::state_alignment];
  };
  const std::size_t stride = (engine.state_bytes + sizeof(Cell) - 1) / sizeof(Cell);
  std::vector<Cell> states(positions.size() * stride);
  for (std::size_t stream = 0; stream < positions.size(); ++stream) {
    engine.seek(&states[stream * stride], positions[stream]);
  }
  auto fill = [&engine, stride, states = std::move(states)](
                  std::size_t stream, std::span<std::uint32_t> words) mutable {
    engine.fill(&states[stream * stride], words.data(), words.size());
  };
  return {std::move(fill), 1U << 16};
}

#ifdef MCSIM_HAS_RNG_GPU
/// A GPU seeks afresh in every round, so its rounds are long.
constexpr std::size_t gpu_round = 1U << 22;

void check_gpu_can_seek(const rng::EngineInfo& engine, const RngCommand& command) {
  const std::uint64_t count = command.count.value_or(command.raw ? INT64_MAX : 0);
  if (count <= gpu_round / command.interleave * command.interleave) return;
  rng::Position last = command.position;
  last.offset += count / command.interleave;
  try {
    if (last.offset < command.position.offset) throw std::invalid_argument("offsets end at 2^64");
    engine.check(last);
  } catch (const std::invalid_argument& refusal) {
    throw InputError("--count", "a GPU cannot seek as far as these words reach (" +
                                    std::string(refusal.what()) + "); use --backend cpu");
  }
}

WordSource on_gpu(const rng::EngineInfo& engine, std::vector<rng::Position> positions) {
  auto fill = [&engine, positions = std::move(positions)](std::size_t stream,
                                                          std::span<std::uint32_t> words) mutable {
    std::ranges::copy(rng::gpu_words(engine.name, positions[stream], words.size()), words.begin());
    positions[stream].offset += words.size();
  };
  return {std::move(fill), gpu_round};
}
#endif

}  // namespace

WordSource open_streams(const rng::EngineInfo& engine, const RngCommand& command) {
  const std::vector<rng::Position> positions = neighbours(command.position, command.interleave);
  for (const rng::Position position : positions) engine.check(position);
  RunOptions options;
  options.backend = command.backend;
  [[maybe_unused]] const Device device = choose_devices(options).front();
#ifdef MCSIM_HAS_RNG_GPU
  if (device.backend != Backend::cpu) {
    check_gpu_can_seek(engine, command);
    return on_gpu(engine, positions);
  }
#endif
  return on_cpu(engine, positions);
}

}  // namespace mcsim::app
