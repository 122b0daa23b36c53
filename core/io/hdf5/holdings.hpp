// What there is of a study, and whether each piece is in memory or in a file.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/io/hdf5/estimates.hpp"
#include "core/io/hdf5/head.hpp"
#include "core/io/hdf5/records.hpp"

namespace mcsim {

/// A file that holds cases or records.
struct HeldFile {
  HeldFile(SavedFile saved, std::vector<Segment> own_segments)
      : file(std::move(saved)), segments(std::move(own_segments)) {}

  /// Read when it is first needed, and dropped by `state.reset()`.
  StateReader& open_state(StudyLayout& layout);

  SavedFile file;
  std::vector<Segment> segments;
  std::unique_ptr<StateReader> state;
};

/// One of a file's cases.
struct Place {
  std::size_t file = 0, position = 0;
};

struct CaseSums {
  std::vector<double> quanta;
  std::shared_ptr<const Sums> sums;
  std::shared_ptr<const FissionChain> chain;  ///< Set whenever `sums` is.
  CaseMasses masses{};
};

/// Takes over the sums and the chain.
CaseSums take_sums(std::vector<double> quanta, Sums sums, FissionChain chain, CaseMasses masses);

/// For as long as `sums` and `chain` live.
CaseSums borrow(const Sums& sums, const FissionChain& chain, const Outputs& outputs);

/// Whether there is anything to save. Inactive generations leave a chain, but no histories.
bool has_begun(const Sums& sums, const FissionChain& chain);

struct HeldCase {
  CaseProgress progress;  ///< Without histories only during inactive generations.
  CaseSums in_memory{};
  std::vector<Place> places{};  ///< Otherwise it is the sum of these.
  Brief brief{};                ///< Of one in a part.
};

struct Holdings {
  /// Takes in a result and its parts, of which the latest to hold a case has its sums. The result
  /// itself comes last among the files. Throws InputError if any is damaged.
  Holdings(const SavedFile& result, const Head& head, StudyLayout& layout);
  Holdings() = default;

  /// Adds up the places of a case. Throws InputError if they differ in batch size or quanta.
  CaseSums read_case(std::uint64_t number, StudyLayout& layout, int threads);

  [[nodiscard]] const SavedCase& saved_case(const Place& place, StudyLayout& layout);
  [[nodiscard]] std::uint64_t histories() const;
  [[nodiscard]] std::uint64_t record_count() const;

  std::vector<HeldFile> files;
  std::map<std::uint64_t, HeldCase> cases;
  HeldRecords records;
};

/// Whether a case has converged, or has run all its histories.
bool is_complete(const CaseProgress& progress, std::uint64_t number, const StudyLayout& layout);

/// Throws InputError unless sums of this batch size and these quanta can be added to the case.
void check_addable(const SavedFile& file, const SavedCase& saved, std::uint64_t batch_size,
                   const std::vector<double>& quanta);

}  // namespace mcsim
