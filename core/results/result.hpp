// The result of a run in memory, and what it says of how it was made.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/transport/bank.hpp"
#include "core/results/sums.hpp"
#include "core/scenario/scenario.hpp"
#include "core/setup/pages.hpp"

namespace mcsim {

/// What a criticality run hands from one generation to the next.
struct FissionChain {
  /// Each has a value for every generation so far, the inactive ones first.
  std::vector<double> k, entropy;
  /// Where each history of the next generation starts; empty before the first.
  std::vector<FissionSite<float>> sites;
};

/// One detected history, as it leaves the geometry into one detector.
struct Record {
  std::uint64_t history;
  std::uint32_t detector;
  float weight, time;
  std::array<float, 3> position, direction;
  /// For polarised light, Q, U and V over I, in the meridian basis and before any analyser.
  std::array<float, 3> stokes{};
  std::uint32_t band = 0;  ///< The source's own light is in band 0, and what dyes emit from 1 on.

  bool operator==(const Record&) const = default;
};

/// All the records of a range of one case's histories, by history and then by detector.
struct RecordBlock {
  std::uint64_t case_number = 0;
  HistoryRange range;
  std::vector<Record> records;
  std::vector<float> paths;  ///< These are path lengths, by record and then by material.
  /// For light, each record's collisions in each material, and then its momentum transfer in each.
  std::vector<float> scatterings{};
};

/// Rises whenever the bits that a seed gives change.
inline constexpr int stream_version = 11;

enum class MathMode { fast, portable };
constexpr auto words(MathMode /*tag*/) {
  return std::to_array<std::string_view>({"fast", "portable"});
}

enum class Backend { cpu, cuda, hip };
constexpr auto words(Backend /*tag*/) {
  return std::to_array<std::string_view>({"cpu", "cuda", "hip"});
}

/// Which kernels ran: those that are built in, those compiled for the scenario, or some of each.
/// The values are bits, and all kinds give the same results.
enum class KernelKind { none, general, compiled, both };
constexpr auto words(KernelKind /*tag*/) {
  return std::to_array<std::string_view>({"none", "general", "compiled", "both"});
}
constexpr KernelKind operator|(KernelKind a, KernelKind b) {
  return static_cast<KernelKind>(static_cast<int>(a) | static_cast<int>(b));
}

/// What ran the histories.
struct Hardware {
  Backend backend = Backend::cpu;
  MathMode math = MathMode::portable;
  std::string device;  ///< Such as "NVIDIA H100 80GB HBM3" or "16 threads, avx512".
  /// The kinds of arithmetic, sorted: "portable", or such as "fast sm_90". With more than one the
  /// bits are mixed, and no unbroken run repeats them.
  std::vector<std::string> arithmetic{"portable"};
  KernelKind kernel = KernelKind::none;  ///< Known only once histories have run.
};

/// The hardware that a run has used, and for how long.
struct Effort {
  Hardware hardware;
  double transport_seconds = 0;
  double search_seconds = 0;  ///< For importances.
};

/// The whole result of a scenario that is no study. It holds exact sums, and the functions of
/// statistics.hpp turn them into values with errors.
struct Result {
  Scenario scenario;
  Outputs outputs;
  Sums sums;
  Hardware hardware;
  double transport_seconds = 0;
  std::vector<std::uint64_t> lost_histories;  ///< Only a few of their numbers are kept.

  RecordBlock records;
  bool converged = false;
  FissionChain chain{};

  [[nodiscard]] bool complete() const {
    return converged || sums.histories() == scenario.histories;
  }
};

/// Sums with nothing in them, for one case with these outputs.
inline Sums empty_sums_for(const Outputs& outputs, std::uint64_t batch_size) {
  return {outputs.bins, batch_size, outputs.ratios, has_sparse_tally(outputs)};
}

}  // namespace mcsim
