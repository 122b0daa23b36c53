#include "core/io/result_store.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "core/io/hdf5/parts.hpp"
#include "core/io/hdf5/rescue.hpp"
#include "core/io/hdf5/write_file.hpp"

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

std::uint64_t case_bytes(const CaseSums& held) {
  std::uint64_t masses = 0;
  for (const auto& [tally, own] : held.masses) masses += own->size();
  return case_bytes(held.sums->moments.size(), held.sums->partial.size()) +
         masses * sizeof(double) + chain_bytes(held.chain->k.size(), held.chain->sites.size());
}

/// Leaves the pages of empty bins untouched.
template <class T>
void copy_occupied(const ZeroedArray<T>& from, ZeroedArray<T>& to) {
  for (std::size_t index = 0; index < from.size(); ++index) {
    if (from[index] != T{}) to[index] = from[index];
  }
}

void copy_into_empty(const Sums& from, Sums& to) {
  if (from.batch_size != to.batch_size || from.moments.size() != to.moments.size()) {
    throw std::logic_error("a case has changed since it was kept");
  }
  to.done = from.done;
  copy_occupied(from.moments, to.moments);
  for (const auto& [number, batch] : from.partial) {
    to.partial[number] = {batch.histories, ZeroedArray<std::int64_t>(from.bins)};
    copy_occupied(batch.scores, to.partial[number].scores);
  }
}

}  // namespace

struct ResultStore::Contents {
  Contents(Scenario scenario, OutputFile file, int thread_count, std::uint64_t most_bytes)
      : study(std::move(scenario)),
        layout(study),
        output(std::move(file)),
        threads(thread_count),
        most_held_bytes(most_bytes),
        head(head_of(study)),
        parts(std::make_unique<PartFolder>(output.path())),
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
    HeldCase& held = holdings.cases.at(number);
    held = {held.progress, std::move(sums)};
  }

  /// Whether the case is in a file that has since been removed or replaced.
  [[nodiscard]] bool has_gone(std::uint64_t number) const {
    const auto found = holdings.cases.find(number);
    return found != holdings.cases.end() && !found->second.places.empty() &&
           !holdings.files[found->second.places[0].file].file.is_in_place();
  }

  void load(CaseResult& result, const HeldCase& held) {
    if (held.in_memory.sums) {
      copy_into_empty(*held.in_memory.sums, result.sums);
      result.chain = *held.in_memory.chain;
      held_case_bytes -= case_bytes(held.in_memory);
      held_cases.erase(result.number);
      return;
    }
    const Place place = held.places.at(0);
    if (last_loaded_file && *last_loaded_file != place.file) {
      holdings.files[*last_loaded_file].state.reset();
    }
    last_loaded_file = place.file;
    const SavedCase& saved = holdings.saved_case(place, layout);
    HeldFile& from = holdings.files[place.file];
    check_addable(from.file, saved, result.sums.batch_size, quanta_of(result.outputs));
    from.state->add_to(result.sums, saved, threads);
    result.chain = from.state->read_chain(saved);
  }

  /// The last cases stay in memory, since the final file is the next to be written.
  void spill_if_full() {
    const bool with_cases = cases_to_come > 0 || would_hold_two_large_cases();
    if (holdings.records.bytes() + (with_cases ? held_case_bytes : 0) <= most_held_bytes) return;
    write_safely([&] { spill(with_cases); });
  }

  /// Whether the join would read a large case while another is held.
  [[nodiscard]] bool would_hold_two_large_cases() const {
    return held_cases.size() < holdings.cases.size() &&
           std::ranges::any_of(held_cases, [&](std::uint64_t number) {
             return case_bytes(holdings.cases.at(number).in_memory) > most_held_bytes;
           });
  }

  void spill(bool with_cases) {
    secure_resumed_file();
    std::vector<std::uint64_t> numbers;
    if (with_cases) numbers.assign(held_cases.begin(), held_cases.end());
    std::vector<Segment> segments;
    const fs::path part = parts->write([&](const fs::path& temporary) {
      segments = write_part(temporary, holdings, numbers, study, threads);
    });
    holdings.files.emplace_back(SavedFile(part), std::move(segments));
    holdings.records = {};
    for (std::size_t position = 0; position < numbers.size(); ++position) {
      HeldCase& held = holdings.cases.at(numbers[position]);
      const CaseSums spilt = std::exchange(held.in_memory, {});
      held.places = {{holdings.files.size() - 1, position}};
      held.brief = brief_of(*spilt.sums, layout.outputs(numbers[position], spilt.quanta));
      held_case_bytes -= case_bytes(spilt);
      held_cases.erase(numbers[position]);
    }
  }

  /// The resumed file is about to be replaced or outdated by a part. What is still needed of it is
  /// read in if that is little; otherwise the file becomes a part itself.
  void secure_resumed_file() {
    if (resumed_parts) {
      remove_leftovers(output.path());
      const std::vector<fs::path> paths = parts->take_over(*resumed_parts);
      for (std::size_t file = 0; file < paths.size(); ++file) {
        holdings.files[file].file = SavedFile(paths[file]);
        holdings.files[file].state.reset();
      }
      resumed_parts.reset();
    }
    if (!reads_resumed_file) return;
    HeldFile& resumed = holdings.files.back();
    std::vector<std::uint64_t> numbers;
    std::uint64_t bytes = 0;
    for (const auto& [number, held] : holdings.cases) {
      if (held.places.empty() || held.places[0].file + 1 != holdings.files.size()) continue;
      const SavedCase& saved = holdings.saved_case(held.places[0], layout);
      numbers.push_back(number);
      bytes += case_bytes(saved.entries, saved.partial.size()) +
               chain_bytes(saved.chain.generations.count, saved.chain.sites.count);
    }
    for (const Segment& segment : resumed.segments) {
      bytes += segment.rows.count * (sizeof(Record) + study.materials.size() * sizeof(float));
    }
    if (bytes > most_held_bytes) {
      resumed.file = SavedFile(parts->link(output.path()));
      resumed.state.reset();
    } else {
      read_in_resumed_file(numbers);
    }
    reads_resumed_file = false;
  }

  void read_in_resumed_file(const std::vector<std::uint64_t>& numbers) {
    for (const std::uint64_t number : numbers) {
      hold(number, holdings.read_case(number, layout, threads));
    }
    const HeldFile& resumed = holdings.files.back();
    h5::TableReader table(resumed.file, record_table(study));
    std::vector<RecordBlock> blocks;
    blocks.reserve(resumed.segments.size());
    for (const Segment& segment : resumed.segments)
      blocks.push_back(read_block(table, segment, study));
    for (RecordBlock& block : blocks) holdings.records.add(std::move(block));
    holdings.files.pop_back();
    last_loaded_file.reset();
  }

  /// Earlier work would be lost by a file that lacked a case which has been loaded.
  void check_nothing_is_missing() const {
    for (const std::uint64_t number : loaded) {
      if (!holdings.cases.contains(number)) throw std::logic_error("an open case was left out");
    }
  }

  template <class Write>
  void publish(const Effort& effort, const std::string& kept_folder, Write write) {
    check_nothing_is_missing();
    Head now = head;
    now.add_effort(effort);
    now.parts = parts->list();
    const auto moved_to = publish_result(
        output,
        [&](const fs::path& temporary) { write(temporary, now, holdings, layout, threads); },
        kept_folder);
    if (moved_to) moved_aside = moved_to;
    output = output.replacing();
    owns_output = has_written = true;
  }

  void checkpoint(const std::vector<CaseResult>& open, const Effort& effort);

  /// Calls `write`, and if that fails, moves to each refuge in turn and calls it again.
  void write_safely(const std::function<void()>& write) {
    if (!safeguards.claim) return write();
    try {
      secure_output();
      write();
    } catch (const std::runtime_error& error) {
      if (!write_in_refuge(write)) throw;
      note_mishap(error.what());
      safeguards.warn(error.what() + ("; this result goes to " + output.path().string()));
    }
    pin_files();
  }

  bool write_in_refuge(const std::function<void()>& write) {
    for (const fs::path& folder : safeguards.refuges) {
      try {
        move_to_substitute(folder);
        write();
        return true;
      } catch (const std::runtime_error&) {
        continue;  // The first failure is the one to report.
      }
    }
    return false;
  }

  /// Makes sure that no other run is writing the output, and that this run's files are still there.
  void secure_output() {
    if (!safeguards.claim->hold()) {
      const std::string cause =
          "another run (" + safeguards.claim->rival() + ") is writing " + output.path().string();
      parts->abandon();
      move_to_substitute(output.path().parent_path());
      return safeguards.warn(cause + "; this result goes to " + output.path().string());
    }
    std::error_code error;
    const bool was_replaced = owns_output && !output.replaces() && fs::exists(output.path(), error);
    if (was_replaced) parts->abandon();
    const auto is_in_place = [](const HeldFile& held) { return held.file.is_in_place(); };
    if (was_replaced || !std::ranges::all_of(holdings.files, is_in_place)) move_to(output);
  }

  void move_to_substitute(const fs::path& folder) {
    const OutputFile substitute(substitute_name(asked_path, folder), IfExists::move_aside);
    auto claim = std::make_shared<OutputClaim>(substitute.path());
    if (!claim->hold()) throw std::runtime_error(substitute.path().string() + " is taken");
    move_to(substitute);
    safeguards.claim = std::move(claim);
  }

  /// Goes on at `target`, with a new folder of parts that has all that was in files.
  void move_to(const OutputFile& target) {
    target.check_writable();
    auto new_parts = std::make_unique<PartFolder>(target.path());
    const Losses losses = carry_over(holdings, *new_parts);
    parts = std::move(new_parts);
    output = target;
    resumed_parts.reset();
    last_loaded_file.reset();
    reads_resumed_file = owns_output = false;
    if (losses.files == 0) return;
    has_lost_parts = true;
    head.provenance.lost_records += losses.records;
    note_mishap("parts that could no longer be read held " + std::to_string(losses.cases) +
                " cases, which --resume runs again, and " + std::to_string(losses.records) +
                " records of other cases");
  }

  void note_mishap(const std::string& text) { mishap += (mishap.empty() ? "" : "; ") + text; }

  void pin_files() {
    if (!safeguards.claim) return;
    for (HeldFile& held : holdings.files) held.file.pin();
  }

  const Scenario study;
  StudyLayout layout;
  OutputFile output;
  const fs::path asked_path = output.path();
  int threads;
  std::uint64_t most_held_bytes;
  Head head;  ///< With the effort of earlier sittings.
  std::unique_ptr<PartFolder> parts;
  Holdings holdings;  ///< All but the open cases.
  std::optional<fs::path> moved_aside;

  Safeguards safeguards;
  std::string mishap;
  bool has_written = false;
  bool owns_output = false;  ///< This run has written the file at the output's path, or resumed it.
  bool has_lost_parts = false;

  std::set<std::uint64_t> held_cases;  ///< Those in memory.
  std::uint64_t held_case_bytes = 0;
  std::set<std::uint64_t> loaded;  ///< Open cases that have earlier work in them.
  std::vector<bool> at_rest;       ///< Cases that were kept, or complete already.
  std::uint64_t cases_to_come;
  std::optional<std::size_t> last_loaded_file;

  // From `resume` until the first write. The resumed file is the last of the holdings' files.
  std::optional<PartList> resumed_parts;
  bool reads_resumed_file = false;
};

ResultStore::ResultStore(Scenario study, OutputFile output, int threads,
                         std::uint64_t most_held_bytes)
    : contents_(std::make_unique<Contents>(std::move(study), std::move(output), threads,
                                           most_held_bytes)) {}

ResultStore::~ResultStore() = default;

void ResultStore::protect(Safeguards safeguards) { contents_->safeguards = std::move(safeguards); }

void ResultStore::resume() {
  Contents& store = *contents_;
  const SavedFile file(store.output.path());
  const Head earlier = file.read(read_head);
  check_physics(file.path(), &store.study);
  store.holdings = Holdings(file, earlier, store.layout);
  std::vector<Brief> briefs =
      file.read([&](hid_t root) { return read_briefs(root, store.layout); });
  for (auto& [number, held] : store.holdings.cases) {
    held.brief = std::move(briefs[number]);
    store.set_at_rest(number, is_complete(held.progress, number, store.layout));
  }
  store.head.add_effort(earlier);
  store.output = store.output.replacing();
  store.resumed_parts = earlier.parts;
  store.reads_resumed_file = store.owns_output = true;
  store.pin_files();
}

CaseProgress ResultStore::progress(std::uint64_t number) const {
  const auto found = contents_->holdings.cases.find(number);
  return found == contents_->holdings.cases.end() ? CaseProgress{} : found->second.progress;
}

void ResultStore::load(CaseResult& result) {
  Contents& store = *contents_;
  store.set_at_rest(result.number, false);
  if (store.has_gone(result.number)) store.write_safely([] {});
  const auto found = store.holdings.cases.find(result.number);
  if (found == store.holdings.cases.end()) return;
  store.load(result, found->second);
  result.converged = found->second.progress.converged;
  store.holdings.cases.erase(found);
  store.loaded.insert(result.number);
}

void ResultStore::keep(CaseResult result) {
  Contents& store = *contents_;
  store.set_at_rest(result.number, true);
  if (!has_begun(result.sums, result.chain)) return;
  const CaseProgress progress{result.sums.done, result.converged};
  if (!store.holdings.cases.try_emplace(result.number, HeldCase{progress}).second) {
    throw std::logic_error("a case was run without its earlier sums");
  }
  store.loaded.erase(result.number);
  store.hold(result.number, take_sums(quanta_of(result.outputs), std::move(result.sums),
                                      std::move(result.chain), masses_of(result.outputs)));
  store.spill_if_full();
}

void ResultStore::keep(RecordBlock block) {
  if (!contents_->study.records) return;
  contents_->holdings.records.add(std::move(block));
  contents_->spill_if_full();
}

void ResultStore::Contents::checkpoint(const std::vector<CaseResult>& open, const Effort& effort) {
  secure_resumed_file();

  // The open cases are among the holdings for this write only.
  struct Guests {
    std::map<std::uint64_t, HeldCase>& cases;
    std::vector<std::uint64_t> numbers;
    ~Guests() {
      for (const std::uint64_t number : numbers) cases.erase(number);
    }
  } guests{holdings.cases, {}};
  for (const CaseResult& result : open) {
    if (!has_begun(result.sums, result.chain)) continue;
    HeldCase held{{result.sums.done, result.converged},
                  borrow(result.sums, result.chain, result.outputs)};
    if (!guests.cases.try_emplace(result.number, std::move(held)).second) {
      throw std::logic_error("a case was run without its earlier sums");
    }
    guests.numbers.push_back(result.number);
  }
  // The parts that outlast a loss may hold records of lost cases, so no checkpoint can count them.
  if (has_lost_parts) return publish(effort, parts->list().folder, write_joined);
  publish(effort, parts->list().folder, write_checkpoint);
  parts->count_all();
}

void ResultStore::checkpoint(const std::vector<CaseResult>& open, const Effort& effort) {
  contents_->write_safely([&] { contents_->checkpoint(open, effort); });
}

void ResultStore::finish(const Effort& effort) {
  Contents& store = *contents_;
  store.write_safely([&] {
    if (store.resumed_parts) remove_leftovers(store.output.path());
    store.publish(effort, {}, write_joined);
  });
  // A network disk removes a folder only once no file in it is open.
  store.holdings.files.clear();
  if (store.resumed_parts) remove_leftovers(store.output.path());
  store.parts->count_none();
  store.parts->drop_uncounted();
}

std::optional<fs::path> ResultStore::moved_aside() const { return contents_->moved_aside; }

const fs::path& ResultStore::path() const { return contents_->output.path(); }

bool ResultStore::has_written() const { return contents_->has_written; }

const std::string& ResultStore::mishap() const { return contents_->mishap; }

}  // namespace mcsim
