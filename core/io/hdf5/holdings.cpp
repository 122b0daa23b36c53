#include "core/io/hdf5/holdings.hpp"

#include "core/io/hdf5/parts.hpp"

namespace mcsim {
namespace {

/// Whether only histories that have been run are recorded, and none of them twice.
bool has_sound_records(const Holdings& holdings) {
  std::map<std::uint64_t, std::vector<HistoryRange>> recorded;
  for (const HeldFile& file : holdings.files) {
    for (const auto& [number, range, rows] : file.segments) {
      const auto held = holdings.cases.find(number);
      if (held == holdings.cases.end() ||
          !missing_from(held->second.progress.done, range).empty() ||
          !insert_range(recorded[number], range)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

StateReader& HeldFile::open_state(StudyLayout& layout) {
  if (!state) state = std::make_unique<StateReader>(file, layout);
  return *state;
}

CaseSums take_sums(std::vector<double> quanta, Sums sums, FissionChain chain, CaseMasses masses) {
  return {std::move(quanta), std::make_shared<Sums>(std::move(sums)),
          std::make_shared<FissionChain>(std::move(chain)), std::move(masses)};
}

CaseSums borrow(const Sums& sums, const FissionChain& chain, const Outputs& outputs) {
  return {quanta_of(outputs),
          {std::shared_ptr<void>(), &sums},
          {std::shared_ptr<void>(), &chain},
          masses_of(outputs)};
}

bool has_begun(const Sums& sums, const FissionChain& chain) {
  return !sums.done.empty() || !chain.k.empty();
}

Holdings::Holdings(const SavedFile& result, const Head& head, StudyLayout& layout) {
  const auto take_in = [&](const SavedFile& file) {
    const StateReader state(file, layout);
    for (std::size_t position = 0; position < state.cases().size(); ++position) {
      const SavedCase& saved = state.cases()[position];
      if (saved.progress.done.empty() && saved.chain.generations.count == 0) continue;
      cases[saved.number] = {.progress = saved.progress, .places = {{files.size(), position}}};
    }
    files.emplace_back(file, read_segments(file, layout.study()));
  };
  for (const std::filesystem::path& part : checked_parts(result.path(), head.parts)) {
    take_in(SavedFile(part));
  }
  take_in(result);
  if (histories() != head.provenance.histories || record_count() != head.records) {
    throw result.damage("/state does not hold all that the file counts");
  }
  if (!has_sound_records(*this))
    throw result.damage("/records does not fit the histories of /state");
}

CaseSums Holdings::read_case(std::uint64_t number, StudyLayout& layout, int threads) {
  const std::vector<Place>& places = cases.at(number).places;
  const SavedCase& first = saved_case(places.at(0), layout);
  Sums sums = layout.empty_sums(number, first.batch_size);
  for (const Place& place : places) {
    const SavedCase& saved = saved_case(place, layout);
    check_addable(files[place.file].file, saved, first.batch_size, first.quanta);
    files[place.file].state->add_to(sums, saved, threads);
  }
  // A case with a chain has one place, since such runs are never merged.
  StateReader& state = *files[places[0].file].state;
  return take_sums(first.quanta, std::move(sums), state.read_chain(first),
                   state.read_masses(first));
}

const SavedCase& Holdings::saved_case(const Place& place, StudyLayout& layout) {
  return files[place.file].open_state(layout).cases().at(place.position);
}

std::uint64_t Holdings::histories() const {
  std::uint64_t total = 0;
  for (const auto& [number, held] : cases) total += histories_in(held.progress.done);
  return total;
}

std::uint64_t Holdings::record_count() const {
  std::uint64_t total = 0;
  for (const auto& [key, block] : records.blocks()) total += block.records.size();
  for (const HeldFile& file : files) {
    for (const Segment& segment : file.segments) total += segment.rows.count;
  }
  return total;
}

bool is_complete(const CaseProgress& progress, std::uint64_t number, const StudyLayout& layout) {
  return progress.converged || missing_from(progress.done, {0, layout.histories(number)}).empty();
}

void check_addable(const SavedFile& file, const SavedCase& saved, std::uint64_t batch_size,
                   const std::vector<double>& quanta) {
  if (saved.batch_size != batch_size) {
    throw InputError(file.path().string(), "has batches of " + std::to_string(saved.batch_size) +
                                               " histories, which cannot be added to batches of " +
                                               std::to_string(batch_size));
  }
  if (saved.quanta != quanta) {
    throw InputError(file.path().string(),
                     "its sums are in other units than those they would join");
  }
}

}  // namespace mcsim
