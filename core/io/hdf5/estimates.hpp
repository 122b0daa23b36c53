// The groups that people read: /summary, /tallies and /cases.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/hdf5/axes.hpp"
#include "core/io/hdf5/estimate_array.hpp"
#include "core/io/hdf5/study_layout.hpp"

namespace mcsim {

/// What a checkpoint shows of a case that is in a part: for each summary value and then for
/// `detectors`, the values followed by their errors.
using Brief = std::vector<double>;

Brief brief_of(const Sums& sums, const Outputs& outputs);

/// Those of all the cases that a result shows. Throws h5::Error on failure.
std::vector<Brief> read_briefs(hid_t root, StudyLayout& layout);

/// Takes cases by rising number.
class EstimateWriter {
 public:
  /// The counts are of the cases that will come with their sums, and with only a brief.
  EstimateWriter(hid_t root, StudyLayout& layout, std::uint64_t whole_cases,
                 std::uint64_t brief_cases, h5::ChunkWriter& chunks);

  void add(std::uint64_t number, const Sums& sums, const SumsOccupancy& occupancy,
           const Outputs& outputs);
  void add(std::uint64_t number, const Brief& brief);
  void finish();

 private:
  struct Entry {
    EstimateArray array;
    std::uint64_t pairs;  ///< Of a Jacobian; else 0.
    bool in_brief;
  };

  /// A dose tally gets its array of masses with the first case that has any.
  struct DoseGroup {
    h5::Handle group;
    GroupAxes axes;
    bool gaps;
    std::optional<EstimateArray> masses{};
  };

  void add_masses(std::uint64_t number, const Output& tally);
  /// `asked` is null for the tallies that detectors bring.
  void add_tally(hid_t tallies, const Output& output, const Tally* asked, bool gaps);

  StudyLayout& layout_;
  h5::ChunkWriter& chunks_;
  std::vector<OutputAxis> case_axes_;
  std::deque<Entry> entries_;  ///< The summary's, and then the tallies.
  std::map<std::string, DoseGroup> doses_;
};

/// Both have an element for each case.
void write_case_group(hid_t root, const Scenario& study,
                      const std::vector<std::uint64_t>& histories,
                      const std::vector<int>& converged, h5::ChunkWriter& chunks);

}  // namespace mcsim
