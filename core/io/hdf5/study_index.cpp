#include "core/io/hdf5/study_index.hpp"

#include "core/io/hdf5/parts.hpp"
#include "core/results/refine.hpp"

namespace mcsim {
namespace {

/// Whether only histories that have been run are recorded, and none of them twice.
bool has_sound_records(const StudyIndex& study_index) {
  std::map<std::uint64_t, std::vector<HistoryRange>> recorded;
  for (const IndexedFile& file : study_index.files) {
    for (const auto& [number, range, rows] : file.segments) {
      const auto held = study_index.cases.find(number);
      if (held == study_index.cases.end() ||
          !missing_from(held->second.progress.done, range).empty() ||
          !insert_range(recorded[number], range)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

StateReader& IndexedFile::open_state(StudyLayout& layout) {
  if (!state) state = std::make_unique<StateReader>(file, layout);
  return *state;
}

CaseSums take_sums(std::vector<double> quanta, Sums sums, FissionChain chain, CaseArrays masses) {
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

StudyIndex::StudyIndex(const SavedFile& result, const RunHeader& header, StudyLayout& layout) {
  const auto take_in = [&](const SavedFile& file) {
    const StateReader state(file, layout);
    for (std::size_t position = 0; position < state.cases().size(); ++position) {
      const SavedCase& saved = state.cases()[position];
      if (saved.progress.done.empty() && saved.chain.generations.count == 0) continue;
      cases[saved.number] = {.progress = saved.progress, .locations = {{files.size(), position}}};
    }
    files.emplace_back(file, read_segments(file, layout.study()));
  };
  for (const std::filesystem::path& part : checked_parts(result.path(), header.parts)) {
    take_in(SavedFile(part));
  }
  take_in(result);
  if (histories() != header.provenance.histories || record_count() != header.records) {
    throw result.damage("/state does not hold all that the file counts");
  }
  if (!has_sound_records(*this))
    throw result.damage("/records does not fit the histories of /state");
}

CaseSums StudyIndex::read_case(std::uint64_t number, StudyLayout& layout, int threads) {
  const std::vector<CaseLocation>& locations = cases.at(number).locations;
  const auto quantum_at = [&](const CaseLocation& location) {
    return saved_case(location, layout).quanta.at(0);
  };
  std::vector<double> quanta =
      saved_case(std::ranges::min(locations, {}, quantum_at), layout).quanta;
  for (const CaseLocation& location : locations) {
    std::ranges::transform(quanta, saved_case(location, layout).quanta, quanta.begin(),
                           [](double own, double other) { return own == 0 ? other : own; });
  }
  const SavedCase& first = saved_case(locations.at(0), layout);
  Sums sums = layout.empty_sums(number, first.batch_size);
  for (const CaseLocation& location : locations)
    add_saved_case(files[location.file], saved_case(location, layout), layout, quanta, sums,
                   threads);
  // A case with a chain has one location, since such runs are never merged.
  StateReader& state = *files[locations[0].file].state;
  return take_sums(quanta, std::move(sums), state.read_chain(first), state.read_masses(first));
}

const SavedCase& StudyIndex::saved_case(const CaseLocation& location, StudyLayout& layout) {
  return files[location.file].open_state(layout).cases().at(location.position);
}

std::uint64_t StudyIndex::histories() const {
  std::uint64_t total = 0;
  for (const auto& [number, held] : cases) total += histories_in(held.progress.done);
  return total;
}

std::uint64_t StudyIndex::record_count() const {
  std::uint64_t total = 0;
  for (const auto& [key, block] : records.blocks()) total += block.records.size();
  for (const IndexedFile& file : files) {
    for (const RecordSegment& segment : file.segments) total += segment.rows.count;
  }
  return total;
}

bool is_complete(const CaseProgress& progress, std::uint64_t number, const StudyLayout& layout) {
  return progress.converged || missing_from(progress.done, {0, layout.histories(number)}).empty();
}

void add_saved_case(IndexedFile& from, const SavedCase& saved, StudyLayout& layout,
                    const std::vector<double>& quanta, Sums& sums, int threads) {
  const std::string path = from.file.path().string();
  if (saved.batch_size != sums.batch_size) {
    throw InputError(path, "has batches of " + std::to_string(saved.batch_size) +
                               " histories, which cannot be added to batches of " +
                               std::to_string(sums.batch_size));
  }
  // A quantum of 0 is that of sums that an earlier format lacked.
  const auto goes_with = [](double own, double other) { return own == other || own == 0; };
  if (std::ranges::equal(saved.quanta, quanta, goes_with))
    return from.state->add_to(sums, saved, threads);
  Sums coarse = layout.empty_sums(saved.number, saved.batch_size);
  from.state->add_to(coarse, saved, threads);
  if (!is_steered(layout.study()) ||
      !refine_quanta(coarse, layout.outputs(saved.number, saved.quanta), quanta))
    throw InputError(path, "its sums are in other units than those they would join");
  sums.add(std::move(coarse));
}

}  // namespace mcsim
