// Results to and from HDF5. docs/results.md gives the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/result/output_file.hpp"
#include "core/model/result.hpp"
#include "core/run/statistics.hpp"

namespace mcsim {

/// Rises whenever an older reader would misread a file.
inline constexpr int format_version = 1;

/// Compresses on `threads` threads. Returns where an earlier file of that name was moved to, if
/// one was. Throws std::runtime_error on failure, and then leaves the folder as it was.
std::optional<std::filesystem::path> write_result(const Result& result, const OutputFile& output,
                                                  int threads = 1);

/// The attributes of a file's root.
struct Provenance {
  int format_version = 0;
  int stream_version = 0;
  std::string mcsim_version;
  std::uint64_t histories = 0;  ///< Those completed.
  bool complete = false;
  std::uint64_t seed = 0;
  std::string engine, math, backend, device;
  double transport_seconds = 0;
};

struct SummaryEntry {
  std::string name;
  Estimate estimate;
};

struct AxisEntry {
  std::string name;
  std::string units;
  std::uint64_t count = 0;
  double from = 0, to = 0;          ///< The first and last edge, unless it is an axis of names.
  std::vector<std::string> labels;  ///< The names on such an axis.
};

struct TallyEntry {
  std::string name;
  std::string quantity;
  std::string units;
  std::vector<AxisEntry> axes;
};

/// All of a result but its bins, and so quick to read from a file of any size.
struct ResultOverview {
  Provenance provenance;
  std::string scenario;  ///< YAML.
  std::vector<SummaryEntry> summary;
  std::vector<TallyEntry> tallies;
};

/// The exact integers behind a result.
struct ResultState {
  Sums sums;
  /// Output::first_bin and Output::quantum of each summary value, and then of each tally.
  std::vector<std::uint64_t> first_bins;
  std::vector<double> quanta;
};

/// Both throw InputError if the file is missing, damaged, foreign or of a newer format.
ResultOverview read_overview(const std::filesystem::path& file);
ResultState read_state(const std::filesystem::path& file);

}  // namespace mcsim
