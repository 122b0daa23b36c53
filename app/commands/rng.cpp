// `rng` prints an engine's random words, for test suites and for comparison with other libraries.
#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "app/commands/commands.hpp"
#include "core/backend/devices.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/errors.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::app {
namespace {

struct WordSource {
  /// Gives the next words of one stream, counted from 0.
  std::function<void(std::size_t stream, std::span<std::uint32_t> words)> fill;
  std::size_t words_per_round;  ///< The words to ask for at a time, from all streams together.
};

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

/// Stream number i starts i subsequences after the command's position. Throws InputError for a back
/// end that cannot serve the command, and std::invalid_argument for a position that is refused.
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

constexpr std::uint64_t default_count = 10;

void list_engines() {
  std::size_t name_width = 0;
  std::size_t implementation_width = 0;
  for (const rng::EngineInfo& engine : rng::engines()) {
    name_width = std::max(name_width, engine.name.size());
    implementation_width = std::max(implementation_width, engine.implementation.size());
  }
  for (const rng::EngineInfo& engine : rng::engines()) {
    std::cout << fmt::format("{:<{}}  {:<9}  {:<{}}  {}\n", engine.name, name_width,
                             engine.available ? "available" : "absent", engine.implementation,
                             implementation_width, engine.guarantees);
  }
}

const rng::EngineInfo& choose_engine(const std::string& typed) {
  std::vector<std::string_view> names;
  for (const rng::EngineInfo& engine : rng::engines()) names.push_back(engine.name);
  const auto index = scenario_io::find_in_any_case(typed, names);
  if (!index) throw InputError("--engine", scenario_io::unknown_word("engine", typed, names));
  return rng::engines()[*index];
}

char* put_little_endian(char* out, std::uint32_t word) {
  for (int byte = 0; byte < 4; ++byte) out[byte] = static_cast<char>(word >> 8 * byte);
  return out + 4;
}

constexpr std::size_t longest_line = std::string_view("4294967295\n").size();

char* put_line(char* out, std::uint32_t word) {
  out = std::to_chars(out, out + longest_line, word).ptr;
  *out = '\n';
  return out + 1;
}

/// False once the reader has closed the pipe, which is how a reader says that it has enough.
bool write_out(const char* begin, const char* end) {
  while (begin != end) {
    const ssize_t written = ::write(STDOUT_FILENO, begin, end - begin);
    if (written >= 0) {
      begin += written;
    } else if (errno == EPIPE) {
      return false;
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
  }
  return true;
}

void print_words(const WordSource& source, const RngCommand& command) {
  const bool endless = command.raw && !command.count;
  const std::size_t streams = command.interleave;
  const std::size_t round = std::max<std::size_t>(source.words_per_round / streams, 1) * streams;
  std::vector<std::uint32_t> words;
  std::vector<char> bytes;
  for (std::uint64_t left = command.count.value_or(default_count); left > 0;) {
    const std::size_t count = endless ? round : std::min<std::uint64_t>(left, round);
    const std::size_t turns = (count + streams - 1) / streams;
    words.resize(streams * turns);
    for (std::size_t stream = 0; stream < std::min(streams, count); ++stream) {
      source.fill(stream, std::span(words).subspan(stream * turns, turns));
    }

    bytes.resize(count * longest_line);
    char* end = bytes.data();
    for (std::size_t turn = 0; turn < turns; ++turn) {
      for (std::size_t stream = 0; stream < std::min(streams, count - turn * streams); ++stream) {
        const std::uint32_t word = words[stream * turns + turn];
        end = command.raw ? put_little_endian(end, word) : put_line(end, word);
      }
    }
    if (!write_out(bytes.data(), end)) return;
    if (!endless) left -= count;
  }
}

}  // namespace

void execute(const RngCommand& command) {
  if (command.list) return list_engines();
  const rng::EngineInfo& engine = choose_engine(command.engine);
  if (command.interleave - 1 > UINT64_MAX - command.position.subsequence) {
    throw InputError("--interleave", "the streams would pass the last subsequence, 2^64 - 1");
  }
  try {
    print_words(open_streams(engine, command), command);
  } catch (const std::invalid_argument& refusal) {
    throw InputError("mcsim rng", refusal.what());
  }
}

}  // namespace mcsim::app
