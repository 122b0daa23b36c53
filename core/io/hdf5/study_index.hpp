// Keeps track of a study's finished work, which may lie in memory and in many files.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/io/hdf5/groups/estimates.hpp"
#include "core/io/hdf5/groups/importance.hpp"
#include "core/io/hdf5/groups/records.hpp"
#include "core/io/hdf5/run_header.hpp"

namespace mcsim {

/// A result or a part that holds some of the study's cases or records.
struct IndexedFile {
  IndexedFile(SavedFile saved, std::vector<RecordSegment> own_segments)
      : file(std::move(saved)), segments(std::move(own_segments)) {}

  /// Returns the reader of its sums, which is made when first needed. `state.reset()` frees it.
  StateReader& open_state(StudyLayout& layout);

  SavedFile file;
  std::vector<RecordSegment> segments;
  std::unique_ptr<StateReader> state;
};

/// Where a case is stored: the number of a file in the index, and its position among that file's
/// cases.
struct CaseLocation {
  std::size_t file = 0, position = 0;
};

/// The sums of one case in memory, with all that is needed to write them.
struct CaseSums {
  std::vector<double> quanta;
  std::shared_ptr<const Sums> sums;
  std::shared_ptr<const FissionChain> chain;  ///< Set whenever `sums` is.
  CaseArrays masses{};
};

/// Takes over the sums and the chain.
CaseSums take_sums(std::vector<double> quanta, Sums sums, FissionChain chain, CaseArrays masses);

/// Refers to the sums and the chain without owning them, so they must outlive the result.
CaseSums borrow(const Sums& sums, const FissionChain& chain, const Outputs& outputs);

/// Whether there is anything to save. Inactive generations leave a chain, but no histories.
bool has_begun(const Sums& sums, const FissionChain& chain);

/// How far one case has been run, and where its sums are.
struct IndexedCase {
  CaseProgress progress;  ///< It lists no histories only while generations are inactive.
  CaseSums in_memory{};
  std::vector<CaseLocation> locations{};  ///< If it is not in memory, it is the sum of these.
  CaseSummary case_summary{};             ///< A checkpoint shows this while the sums are in a part.
};

/// Lists every case and record of a study that has been run, and says whether each is in memory or
/// in a file. Resuming, merging and writing all work from it, and read the sums one case at a time.
/// So a study can be far larger than memory.
struct StudyIndex {
  /// Takes in a result and its parts, of which the latest to hold a case has its sums. The result
  /// itself comes last among the files. Throws InputError if any is damaged.
  StudyIndex(const SavedFile& result, const RunHeader& header, StudyLayout& layout);
  StudyIndex() = default;

  /// Reads a case from all its locations, and adds them up. Throws InputError if they differ in
  /// batch size or quanta.
  CaseSums read_case(std::uint64_t number, StudyLayout& layout, int threads);

  [[nodiscard]] const SavedCase& saved_case(const CaseLocation& location, StudyLayout& layout);
  [[nodiscard]] std::uint64_t histories() const;
  [[nodiscard]] std::uint64_t record_count() const;

  std::vector<IndexedFile> files;
  std::map<std::uint64_t, IndexedCase> cases;
  RecordBuffer records;
  Importances importances;
};

/// Whether a case has converged, or has run all its histories.
bool is_complete(const CaseProgress& progress, std::uint64_t number, const StudyLayout& layout);

/// Adds a saved case to `sums`, whose outputs have these `quanta`. An earlier version ran
/// `splitting: auto` with coarser ones, and its sums are converted exactly. Throws InputError if
/// the two cannot be added.
void add_saved_case(IndexedFile& from, const SavedCase& saved, StudyLayout& layout,
                    const std::vector<double>& quanta, Sums& sums, int threads);

}  // namespace mcsim
