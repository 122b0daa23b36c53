#include "core/io/result_store.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "core/io/hdf5/guarded_output.hpp"
#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/write_file.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

std::uint64_t case_bytes(std::uint64_t entries, std::uint64_t partial_batches) {
  constexpr std::uint64_t overhead = 400;
  return overhead + entries * (sizeof(Moments) + partial_batches * sizeof(std::int64_t));
}

std::uint64_t chain_bytes(std::uint64_t generations, std::uint64_t sites) {
  return generations * 2 * sizeof(double) + sites * sizeof(FissionSite<float>);
}

/// A GPU runs a sparse case sooner than a part can be written and read back. So its bytes count
/// for less: the usual limit then holds up to 2 GB of them, but at most a quarter of the memory.
std::uint64_t sparse_bytes(const Sums& sums) {
  static const auto discount = static_cast<std::uint64_t>(
      std::clamp(free_memory() / 4 / ResultStore::usual_held_bytes, 1.0, 256.0));
  std::uint64_t bytes = sums.moments.bytes();
  for (const auto& [number, batch] : sums.partial) bytes += batch.scores.bytes();
  return bytes / discount;
}

std::uint64_t case_bytes(const CaseSums& held) {
  std::uint64_t masses = 0;
  for (const auto& [tally, own] : held.masses) masses += own->size();
  const Sums& sums = *held.sums;
  return (sums.moments.is_sparse() ? sparse_bytes(sums)
                                   : case_bytes(sums.moments.size(), sums.partial.size())) +
         masses * sizeof(double) + chain_bytes(held.chain->k.size(), held.chain->sites.size());
}

/// Leaves the pages of empty bins untouched.
template <class T>
void copy_occupied(const BinArray<T>& from, BinArray<T>& to) {
  from.for_each([&](std::size_t index, const T& entry) { to[index] = entry; });
}

void copy_into_empty(const Sums& from, Sums& to) {
  if (from.batch_size != to.batch_size || from.moments.size() != to.moments.size()) {
    throw std::logic_error("a case has changed since it was kept");
  }
  to.done = from.done;
  copy_occupied(from.moments, to.moments);
  for (const auto& [number, batch] : from.partial) {
    to.partial[number] = {batch.histories, to.empty_scores()};
    copy_occupied(batch.scores, to.partial[number].scores);
  }
}

/// Removes cases from an index when it goes out of scope. Open cases are listed for one write only.
struct TemporaryCases {
  std::map<std::uint64_t, IndexedCase>& cases;
  std::vector<std::uint64_t> numbers;

  ~TemporaryCases() {
    for (const std::uint64_t number : numbers) cases.erase(number);
  }
};

}  // namespace

/// Decides which finished work stays in memory and which goes to parts. A case is at rest once it
/// needs nothing more from this run, and open between `load` and `keep`.
struct ResultStore::Contents {
  Contents(Scenario scenario, OutputFile file, int thread_count, std::uint64_t most_bytes)
      : study(std::move(scenario)),
        layout(study),
        output(std::move(file), study_index, [this](const Losses& losses) { note_move(losses); }),
        threads(thread_count),
        most_held_bytes(most_bytes),
        header(header_of(study)),
        at_rest(layout.cases()),
        cases_to_come(layout.cases()) {}

  void set_at_rest(std::uint64_t number, bool resting) {
    if (at_rest.at(number) == resting) return;
    at_rest[number] = resting;
    cases_to_come = resting ? cases_to_come - 1 : cases_to_come + 1;
  }

  void hold(std::uint64_t number, CaseSums sums) {
    held_case_bytes += case_bytes(sums);
    held_cases.insert(number);
    IndexedCase& held = study_index.cases.at(number);
    held = {held.progress, std::move(sums)};
  }

  /// Whether the case is in a file that has since been removed or replaced.
  [[nodiscard]] bool has_gone(std::uint64_t number) const {
    const auto found = study_index.cases.find(number);
    return found != study_index.cases.end() && !found->second.locations.empty() &&
           !study_index.files[found->second.locations[0].file].file.is_in_place();
  }

  void load(CaseResult& result, const IndexedCase& held) {
    if (held.in_memory.sums) {
      copy_into_empty(*held.in_memory.sums, result.sums);
      result.chain = *held.in_memory.chain;
      held_case_bytes -= case_bytes(held.in_memory);
      held_cases.erase(result.number);
      return;
    }
    const CaseLocation location = held.locations.at(0);
    if (last_loaded_file && *last_loaded_file != location.file) {
      study_index.files[*last_loaded_file].state.reset();
    }
    last_loaded_file = location.file;
    const SavedCase& saved = study_index.saved_case(location, layout);
    IndexedFile& from = study_index.files[location.file];
    add_saved_case(from, saved, layout, quanta_of(result.outputs), result.sums, threads);
    result.chain = from.state->read_chain(saved);
  }

  /// The last cases stay in memory, since the final file is the next to be written.
  void spill_if_full() {
    const bool with_cases = cases_to_come > 0 || would_hold_two_large_cases();
    if (study_index.records.bytes() + (with_cases ? held_case_bytes : 0) <= most_held_bytes) return;
    output.write_safely([&] { spill(with_cases); });
  }

  /// Whether the join would read a large case while another is held.
  [[nodiscard]] bool would_hold_two_large_cases() const {
    return held_cases.size() < study_index.cases.size() &&
           std::ranges::any_of(held_cases, [&](std::uint64_t number) {
             return case_bytes(study_index.cases.at(number).in_memory) > most_held_bytes;
           });
  }

  void spill(bool with_cases) {
    secure_resumed_file();
    std::vector<std::uint64_t> numbers;
    if (with_cases) numbers.assign(held_cases.begin(), held_cases.end());
    std::vector<RecordSegment> segments;
    const fs::path part = output.parts().write([&](const fs::path& temporary) {
      segments = write_part(temporary, study_index, numbers, study, threads);
    });
    study_index.files.emplace_back(SavedFile(part), std::move(segments));
    study_index.records = {};
    for (std::size_t position = 0; position < numbers.size(); ++position) {
      IndexedCase& held = study_index.cases.at(numbers[position]);
      const CaseSums spilt = std::exchange(held.in_memory, {});
      held.locations = {{study_index.files.size() - 1, position}};
      held.case_summary =
          summary_of_case(*spilt.sums, layout.outputs(numbers[position], spilt.quanta));
      held_case_bytes -= case_bytes(spilt);
      held_cases.erase(numbers[position]);
    }
  }

  /// The resumed file is about to be replaced or outdated by a part. What is still needed of it is
  /// read in if that is little; otherwise the file becomes a part itself.
  void secure_resumed_file() {
    if (resumed_parts) {
      remove_leftovers(output.path());
      const std::vector<fs::path> paths = output.parts().take_over(*resumed_parts);
      for (std::size_t file = 0; file < paths.size(); ++file) {
        study_index.files[file].file = SavedFile(paths[file]);
        study_index.files[file].state.reset();
      }
      resumed_parts.reset();
    }
    if (!reads_resumed_file) return;
    IndexedFile& resumed = study_index.files.back();
    std::vector<std::uint64_t> numbers;
    std::uint64_t bytes = 0;
    for (const auto& [number, held] : study_index.cases) {
      if (held.locations.empty() || held.locations[0].file + 1 != study_index.files.size())
        continue;
      const SavedCase& saved = study_index.saved_case(held.locations[0], layout);
      numbers.push_back(number);
      bytes += case_bytes(saved.entries, saved.partial.size()) +
               chain_bytes(saved.chain.generations.count, saved.chain.sites.count);
    }
    for (const RecordSegment& segment : resumed.segments) {
      bytes += segment.rows.count * (sizeof(Record) + study.materials.size() * sizeof(float));
    }
    if (bytes > most_held_bytes) {
      resumed.file = SavedFile(output.parts().link(output.path()));
      resumed.state.reset();
    } else {
      read_in_resumed_file(numbers);
    }
    reads_resumed_file = false;
  }

  void read_in_resumed_file(const std::vector<std::uint64_t>& numbers) {
    for (const std::uint64_t number : numbers) {
      hold(number, study_index.read_case(number, layout, threads));
    }
    const IndexedFile& resumed = study_index.files.back();
    h5::TableReader table(resumed.file, record_table(study));
    std::vector<RecordBlock> blocks;
    blocks.reserve(resumed.segments.size());
    for (const RecordSegment& segment : resumed.segments)
      blocks.push_back(read_block(table, segment, study));
    for (RecordBlock& block : blocks) study_index.records.add(std::move(block));
    study_index.files.pop_back();
    last_loaded_file.reset();
  }

  /// Earlier work would be lost by a file that lacked a case which has been loaded.
  void check_nothing_is_missing() const {
    for (const std::uint64_t number : loaded) {
      if (!study_index.cases.contains(number)) throw std::logic_error("an open case was left out");
    }
  }

  template <class Write>
  void publish(const Effort& effort, const std::string& kept_folder, Write write) {
    check_nothing_is_missing();
    RunHeader now = header;
    now.add_effort(effort);
    now.parts = output.parts().list();
    const auto moved_to = publish_result(
        output.file(),
        [&](const fs::path& temporary) { write(temporary, now, study_index, layout, threads); },
        kept_folder);
    if (moved_to) moved_aside = moved_to;
    output.take_ownership();
    has_written = true;
  }

  /// Lists a case that was open in the index, with its progress but not yet its sums.
  IndexedCase& add_to_index(const CaseResult& result) {
    note_importance(study_index.importances, result.number, result.scenario);
    const auto [entry, is_new] = study_index.cases.try_emplace(
        result.number, IndexedCase{{result.sums.done, result.converged, result.next_check}});
    if (!is_new) throw std::logic_error("a case was run without its earlier sums");
    return entry->second;
  }

  void checkpoint(const std::vector<CaseResult>& open, const Effort& effort) {
    secure_resumed_file();
    TemporaryCases temporary{study_index.cases, {}};
    for (const CaseResult& result : open) {
      if (!has_begun(result.sums, result.chain)) continue;
      IndexedCase& entry = add_to_index(result);
      temporary.numbers.push_back(result.number);
      entry.in_memory = borrow(result.sums, result.chain, result.outputs);
    }
    // Parts that outlast a loss may hold records of lost cases, so no checkpoint can count them.
    if (has_lost_parts) return publish(effort, output.parts().list().folder, write_joined);
    publish(effort, output.parts().list().folder, write_checkpoint);
    output.parts().count_all();
  }

  /// The output has moved to a new folder of parts, which holds all that was in files.
  void note_move(const Losses& losses) {
    resumed_parts.reset();
    last_loaded_file.reset();
    reads_resumed_file = false;
    has_lost_parts = has_lost_parts || losses.files > 0;
    header.provenance.lost_records += losses.records;
  }

  const Scenario study;
  StudyLayout layout;
  /// It outlives the index, whose files must close before their folder goes.
  GuardedOutput output;
  int threads;
  std::uint64_t most_held_bytes;
  RunHeader header;        ///< It has the effort of earlier runs.
  StudyIndex study_index;  ///< It lists all but the open cases.
  std::optional<fs::path> moved_aside;

  bool has_written = false;
  bool has_lost_parts = false;

  std::set<std::uint64_t> held_cases;  ///< These have their sums in memory.
  std::uint64_t held_case_bytes = 0;
  std::set<std::uint64_t> loaded;  ///< Open cases that have earlier work in them.
  std::vector<bool> at_rest;       ///< Cases that were kept, or complete already.
  std::uint64_t cases_to_come;
  std::optional<std::size_t> last_loaded_file;

  // These are set from `resume` until the first write. The resumed file is the last of the index's
  // files.
  std::optional<PartList> resumed_parts;
  bool reads_resumed_file = false;
};

ResultStore::ResultStore(Scenario study, OutputFile output, int threads,
                         std::uint64_t most_held_bytes)
    : contents_(std::make_unique<Contents>(std::move(study), std::move(output), threads,
                                           most_held_bytes)) {}

ResultStore::~ResultStore() = default;

void ResultStore::protect(Safeguards safeguards) {
  contents_->output.protect(std::move(safeguards));
}

void ResultStore::resume() {
  Contents& store = *contents_;
  const SavedFile file(store.output.path());
  const RunHeader earlier = file.read(read_header);
  check_physics(file.path(), &store.study);
  store.study_index = StudyIndex(file, earlier, store.layout);
  file.read([&](hid_t root) { read_importances(root, store.study_index.importances); });
  std::vector<CaseSummary> case_summaries =
      file.read([&](hid_t root) { return read_case_summaries(root, store.layout); });
  for (auto& [number, held] : store.study_index.cases) {
    held.case_summary = std::move(case_summaries[number]);
    store.set_at_rest(number, is_complete(held.progress, number, store.layout));
  }
  store.header.add_effort(earlier);
  store.output.take_ownership();
  store.resumed_parts = earlier.parts;
  store.reads_resumed_file = true;
  store.output.pin_files();
}

CaseProgress ResultStore::progress(std::uint64_t number) const {
  const auto found = contents_->study_index.cases.find(number);
  return found == contents_->study_index.cases.end() ? CaseProgress{} : found->second.progress;
}

void ResultStore::load(CaseResult& result) {
  Contents& store = *contents_;
  store.set_at_rest(result.number, false);
  if (store.has_gone(result.number)) store.output.write_safely([] {});
  const auto found = store.study_index.cases.find(result.number);
  if (found == store.study_index.cases.end()) return;
  store.load(result, found->second);
  result.converged = found->second.progress.converged;
  result.next_check = found->second.progress.next_check;
  store.study_index.cases.erase(found);
  store.loaded.insert(result.number);
}

void ResultStore::keep(CaseResult result) {
  Contents& store = *contents_;
  store.set_at_rest(result.number, true);
  if (!has_begun(result.sums, result.chain)) return;
  store.add_to_index(result);
  store.loaded.erase(result.number);
  store.hold(result.number, take_sums(quanta_of(result.outputs), std::move(result.sums),
                                      std::move(result.chain), masses_of(result.outputs)));
  store.spill_if_full();
}

void ResultStore::keep(RecordBlock block) {
  if (!contents_->study.records) return;
  contents_->study_index.records.add(std::move(block));
  contents_->spill_if_full();
}

void ResultStore::checkpoint(const std::vector<CaseResult>& open, const Effort& effort) {
  contents_->output.write_safely([&] { contents_->checkpoint(open, effort); });
}

void ResultStore::finish(const Effort& effort) {
  Contents& store = *contents_;
  store.output.write_safely([&] {
    if (store.resumed_parts) remove_leftovers(store.output.path());
    store.publish(effort, {}, write_joined);
  });
  // A network disk removes a folder only once no file in it is open.
  store.study_index.files.clear();
  if (store.resumed_parts) remove_leftovers(store.output.path());
  store.output.parts().count_none();
  store.output.parts().drop_uncounted();
}

std::optional<fs::path> ResultStore::moved_aside() const { return contents_->moved_aside; }

const fs::path& ResultStore::path() const { return contents_->output.path(); }

bool ResultStore::has_written() const { return contents_->has_written; }

const std::string& ResultStore::failure_note() const { return contents_->output.failure_note(); }

}  // namespace mcsim
