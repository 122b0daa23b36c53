// The groups that people read: /summary, /tallies and /cases.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/groups/axes.hpp"
#include "core/io/hdf5/groups/estimate_array.hpp"
#include "core/io/hdf5/study_layout.hpp"

namespace mcsim {

/// The few numbers that a checkpoint shows of a case whose sums are in a part. For each summary
/// value and then for `detectors`, it has the values followed by their errors.
using CaseSummary = std::vector<double>;

CaseSummary summary_of_case(const Sums& sums, const Outputs& outputs);

/// Reads those numbers for every case of a result. Throws h5::Error on failure.
std::vector<CaseSummary> read_case_summaries(hid_t root, StudyLayout& layout);

/// Writes /summary and /tallies, by turning each case's sums into values and errors. Cases must be
/// added by rising number, so that only a few chunks are in memory at a time.
class EstimateWriter {
 public:
  /// The two counts say how many cases will come with their sums, and how many with only a summary.
  EstimateWriter(hid_t root, StudyLayout& layout, std::uint64_t whole_cases,
                 std::uint64_t summary_cases, h5::ChunkWriter& chunks);

  void add(std::uint64_t number, const Sums& sums, const SumsOccupancy& occupancy,
           const Outputs& outputs);
  void add(std::uint64_t number, const CaseSummary& case_summary);
  void finish();

 private:
  struct Entry {
    EstimateArray array;
    std::uint64_t pairs;  ///< This is 0 unless it is a Jacobian.
    bool in_case_summary;
  };

  /// A dose tally gets its array of masses with the first case that has any.
  struct DoseGroup {
    h5::Handle group;
    GroupAxes axes;
    bool gaps;
    std::optional<EstimateArray> masses{};
  };

  void add_masses(std::uint64_t number, const Output& tally);
  void add_regions(hid_t root, bool gaps);
  /// `asked` is null for the tallies that detectors bring.
  void add_tally(hid_t tallies, const Output& output, const Tally* asked, bool gaps);

  StudyLayout& layout_;
  h5::ChunkWriter& chunks_;
  std::vector<OutputAxis> case_axes_;
  std::deque<Entry> entries_;  ///< The summary's, and then each tally with its companions.
  std::map<std::string, DoseGroup> doses_;
  std::deque<EstimateArray> region_arrays_;  ///< The volumes, and any masses.
};

/// Writes /cases. `histories` and `converged` have an element for each case.
void write_case_group(hid_t root, const Scenario& study,
                      const std::vector<std::uint64_t>& histories,
                      const std::vector<int>& converged, h5::ChunkWriter& chunks);

}  // namespace mcsim
