// Results to and from HDF5. docs/reference/results.md gives the layout. This header is part of the
// library's interface.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/output_file.hpp"
#include "core/io/scenario_file.hpp"
#include "core/results/corrections.hpp"
#include "core/results/result.hpp"
#include "core/results/statistics.hpp"

namespace mcsim {

/// Rises whenever an older reader would misread a file.
inline constexpr int format_version = 3;

/// Compresses on `threads` threads. Returns where an earlier file of that name was moved to, if
/// one was. Throws std::runtime_error on failure, and then leaves the folder as it was.
std::optional<std::filesystem::path> write_result(const Result& result, const OutputFile& output,
                                                  int threads = 1);

/// How a result was made, as the attributes of the file's root give it.
struct Provenance {
  int format_version = 0;
  int stream_version = 0;
  std::string mcsim_version;
  std::uint64_t histories = 0;  ///< The histories that have been run.
  bool complete = false;
  std::uint64_t seed = 0;
  std::string engine, math, backend, device;
  double transport_seconds = 0;
  std::optional<bool> converged{};  ///< With `until`: whether every case has met it.
  int physics_version = 1;
  /// Below `stream_version` if versions with different bits have each run some of the histories.
  int oldest_stream_version = 0;
  std::uint64_t lost_records = 0;  ///< They were in parts that could not be saved.
  KernelKind kernel = KernelKind::none;
  double search_seconds = 0;  ///< For the importances of a steered run.
};

struct SummaryEntry {
  std::string name;
  Estimate estimate;
};

/// One axis of a tally or of a study, as the file describes it.
struct AxisEntry {
  std::string name;
  std::string units;
  std::uint64_t count = 0;
  double from = 0, to = 0;           ///< The first and last edge, or value if it has no edges.
  std::vector<std::string> labels;   ///< The names on an axis of names.
  std::vector<double> values;        ///< The coordinates on an axis of a sweep.
  std::vector<SweepColumn> columns;  ///< More coordinates along it.
};

/// A tally's description, without its bins.
struct TallyEntry {
  std::string name;
  std::string quantity;
  std::string units;
  std::vector<AxisEntry> axes;
};

struct DetectorEntry {
  Estimate reading;
  double mean_path = 0;  ///< Over all materials.
};

/// The summary and the detectors' readings of one case. They are NaN where the file lacks them.
struct CaseEntry {
  std::uint64_t histories = 0;
  bool converged = false;
  std::vector<Estimate> summary;  ///< In the order of ResultOverview::summary.
  std::vector<DetectorEntry> detectors;
};

/// The generations of a criticality run. In a study, each count is the largest among the cases.
struct GenerationsEntry {
  std::uint64_t planned = 0, inactive = 0;
  std::uint64_t run = 0;           ///< The inactive ones included.
  std::vector<double> k, entropy;  ///< `planned` for each case, with NaN where not run.
};

/// All of a result but its bins, and so quick to read from a file of any size.
struct ResultOverview {
  Provenance provenance;
  std::string scenario;               ///< YAML.
  std::vector<SummaryEntry> summary;  ///< The values are those of the first case.
  std::vector<TallyEntry> tallies;
  std::vector<AxisEntry> case_axes;  ///< None for a plain scenario.
  std::vector<CaseEntry> cases;      ///< In C order over them; one for a plain scenario.
  std::vector<std::string> detector_names;
  std::string reading_units, path_units;
  std::optional<std::uint64_t> records;  ///< If they are kept, this counts them all.
  std::uint64_t parts = 0;
  std::optional<GenerationsEntry> generations;
};

/// The exact integers behind one case of a result.
struct ResultState {
  Sums sums;
  /// Output::first_bin and Output::quantum of each summary value, and then of each tally.
  std::vector<std::uint64_t> first_bins;
  std::vector<double> quanta;
  FissionChain chain;
};

/// What decides whether, and how, a file can be resumed.
struct ResumePoint {
  Identity identity;
  int stream_version = 0;
  std::uint64_t seed = 0;
  std::uint64_t batch_size = 0;  ///< This is the first case's.
  /// As in Hardware, over all the runs that have added to it.
  std::vector<std::string> arithmetic;
  bool complete = false;
  std::uint64_t histories = 0;  ///< The histories that have been run, in all cases.
  bool has_parts = false;
};

/// All throw InputError if the file is missing, damaged, foreign or of a newer format.
ResultOverview read_overview(const std::filesystem::path& file);
ResultState read_state(const std::filesystem::path& file, std::uint64_t case_number = 0);
ResumePoint read_resume_point(const std::filesystem::path& file);

/// The corrections, made since a result was run, that touch its scenario. `study` is that scenario
/// as this version has read it, if the caller has it. Otherwise the stored text is judged, which
/// tells less and so errs toward too many. Throws InputError if that text cannot be read.
std::vector<Correction> corrections_to(const ResultOverview& result,
                                       const Scenario* study = nullptr);

/// Throws InputError, naming the corrections, unless the sums in `file` can be joined with those of
/// physics version `version`. `study` is as above.
void check_physics(const std::filesystem::path& file, const Scenario* study,
                   int version = physics_version);

}  // namespace mcsim
