#include "core/io/hdf5/state/state.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/steering.hpp"

/// The /state of format 1 has one case, and a row for every bin. These readers throw h5::Error.
namespace mcsim::format_1 {
namespace {

using h5::column;

// Both readers of bins skip zeros, to leave the pages of empty bins untouched.
constexpr std::uint64_t bins_per_read = 8 * ChunkGrid::max_elements;

/// A partial batch's `scores.first` is its row.
std::vector<SavedCase> read_cases(hid_t root) {
  SavedCase saved;
  saved.batch_size = h5::get_number<std::uint64_t>(h5::open(root, "state"), "batch_size");
  saved.entries = h5::only(h5::shape_of(h5::open(root, "state/bin")));
  saved.quanta = h5::read_numbers<double>(h5::open(root, "state/quantum"));
  saved.moments = {0, saved.entries};
  const h5::Rows ranges =
      h5::read_rows(root, {"state", "range", {column("done_first"), column("done_end")}});
  for (std::uint64_t row = 0; row < ranges.size(); ++row) {
    saved.progress.done.push_back({ranges.cells(0)[row], ranges.cells(1)[row]});
  }
  const h5::Rows batches = h5::read_rows(
      root, {"state", "partial", {column("partial_batch"), column("partial_histories")}});
  for (std::uint64_t row = 0; row < batches.size(); ++row) {
    saved.partial.push_back({batches.cells(0)[row], batches.cells(1)[row], {row, 1}});
  }
  return {saved};
}

void add_moments(hid_t root, BinArray<Moments>& moments) {
  const h5::Table table{"state",
                        "bin",
                        {column("sum_low"), column("squares_low"), column("squares_middle"),
                         column("sum_high"), column("squares_high")}};
  for (std::uint64_t first = 0; first < moments.size(); first += bins_per_read) {
    const h5::Rows rows = h5::read_rows(
        root, table, first, std::min<std::uint64_t>(bins_per_read, moments.size() - first));
    for (std::uint64_t row = 0; row < rows.size(); ++row) {
      const Moments read{rows.cells(0)[row], rows.cells(1)[row], rows.cells(2)[row],
                         static_cast<std::int32_t>(rows.cells(3)[row]),
                         static_cast<std::uint32_t>(rows.cells(4)[row])};
      if (read != Moments{}) moments[first + row].add(read);
    }
  }
}

void read_scores(hid_t root, std::uint64_t row, BinArray<std::int64_t>& scores) {
  const h5::Handle dataset = h5::open(root, "state/partial_scores");
  for (std::uint64_t first = 0; first < scores.size(); first += bins_per_read) {
    const std::uint64_t count = std::min<std::uint64_t>(bins_per_read, scores.size() - first);
    const auto piece = h5::read_numbers<std::int64_t>(dataset, {row, first}, {1, count});
    for (std::uint64_t index = 0; index < count; ++index) {
      if (piece[index] != 0) scores[first + index] = piece[index];
    }
  }
}

}  // namespace
}  // namespace mcsim::format_1

namespace mcsim {
namespace {

using h5::column;
using Uint64 = std::uint64_t;

// A row of the first table counts the rows that its case has in the others.
h5::Table case_table() {
  return {"state",
          "case",
          {column("case_number"), column("case_batch_size"), column("case_entries"),
           column("case_converged"), column("case_outputs"), column("case_ranges"),
           column("case_partials"), column("case_moments")}};
}
// Only a steered run with `until` has this one, with a row for each case.
h5::Table check_table() { return {"state", "check", {column("next_check")}}; }
h5::Table quantum_table() { return {"state", "output", {column<double>("quantum")}}; }
h5::Table range_table() { return {"state", "range", {column("done_first"), column("done_end")}}; }
h5::Table batch_table() {
  return {"state",
          "partial",
          {column("partial_batch"), column("partial_histories"), column("partial_scores")}};
}

// A gap is the number of empty entries before a row's own. Like the high words, it is nearly always
// zero in a full tally, and then takes neither space nor time.
h5::Table moment_table() {
  return {"state",
          "moment",
          {column("moment_gap"), column("sum_low"), column<std::int32_t>("sum_high"),
           column("squares_low"), column("squares_middle"), column<std::uint32_t>("squares_high")}};
}
h5::Table score_table() {
  return {"state", "score", {column("score_gap"), column<std::int64_t>("score_sum")}};
}

void set_row(h5::Rows& rows, Uint64 row, const Moments& moments) {
  rows.cells(1)[row] = moments.sum_low;
  rows.cells<std::int32_t>(2)[row] = moments.sum_high;
  rows.cells(3)[row] = moments.squares_low;
  rows.cells(4)[row] = moments.squares_middle;
  rows.cells<std::uint32_t>(5)[row] = moments.squares_high;
}
void set_row(h5::Rows& rows, Uint64 row, std::int64_t score) {
  rows.cells<std::int64_t>(1)[row] = score;
}

void add_row(const h5::Rows& rows, Uint64 row, Moments& moments) {
  moments.add({.sum_low = rows.cells(1)[row],
               .squares_low = rows.cells(3)[row],
               .squares_middle = rows.cells(4)[row],
               .sum_high = rows.cells<std::int32_t>(2)[row],
               .squares_high = rows.cells<std::uint32_t>(5)[row]});
}
void add_row(const h5::Rows& rows, Uint64 row, std::int64_t& score) {
  score = rows.cells<std::int64_t>(1)[row];  // Always into a new batch.
}

template <class T>
void write_entries(h5::TableWriter& table, const BinArray<T>& entries, const Occupancy& occupancy) {
  table.append(occupancy.count(), [&](Uint64 first, Uint64 count, h5::Rows& rows, Uint64 at) {
    Uint64 after_last = first == 0 ? 0 : occupancy.select(first - 1) + 1;
    for (Uint64 row = at; row < at + count; ++row) {
      const Uint64 index = occupancy.next(after_last, entries.size());
      rows.cells(0)[row] = index - after_last;
      set_row(rows, row, entries[index]);
      after_last = index + 1;
    }
  });
}

/// Adds the rows `span` of a table to `entries`. The file's numbers skip the entries `lacking`.
template <class T>
void add_entries(const SavedFile& file, h5::TableReader& table, RowSpan span, BinArray<T>& entries,
                 int threads, RowSpan lacking = {}) {
  Uint64 next = 0;
  std::vector<Uint64> indices;
  table.read(span.first, span.count, [&](const h5::Rows& rows, Uint64 first, Uint64 count) {
    indices.clear();
    for (const Uint64 gap : std::span(rows.cells(0) + first, count)) {
      if (gap >= entries.size() - lacking.count - next)
        throw file.damage("/state has a bin that is out of range");
      indices.push_back(next + gap + (next + gap >= lacking.first ? lacking.count : 0));
      next += gap + 1;
    }
    // The first write to each page takes most of the time, so the threads share these too.
    constexpr Uint64 job_rows = 8192;
    parallel_for((count + job_rows - 1) / job_rows, threads, [&](Uint64 job) {
      for (Uint64 row = job * job_rows; row < std::min(count, (job + 1) * job_rows); ++row) {
        add_row(rows, first + row, entries[indices[row]]);
      }
    });
  });
}

/// Adds what only some runs have: the next checks of `until`, fission chains, and masses.
void read_optional_tables(hid_t root, std::vector<SavedCase>& all) {
  if (h5::has_child(h5::open(root, "state"), "check")) {
    const h5::Rows checks = h5::read_rows(root, check_table());
    if (checks.size() != all.size()) throw h5::Error("/state has no check for some case");
    for (Uint64 index = 0; index < all.size(); ++index)
      all[index].progress.next_check = checks.cells(0)[index];
  }
  if (has_chains(root)) {
    const std::vector<SavedChain> chains = read_saved_chains(root, all.size());
    for (Uint64 index = 0; index < all.size(); ++index) all[index].chain = chains[index];
  }
  std::map<Uint64, SavedMasses> masses = read_saved_masses(root);
  for (SavedCase& saved : all) {
    saved.masses = std::move(masses[saved.number]);
    for (const auto& [tally, rows] : saved.masses) saved.entries -= rows.count;
  }
}

std::vector<SavedCase> read_cases(hid_t root) {
  const h5::Rows cases = h5::read_rows(root, case_table());
  const h5::Rows quanta = h5::read_rows(root, quantum_table());
  const h5::Rows ranges = h5::read_rows(root, range_table());
  const h5::Rows batches = h5::read_rows(root, batch_table());
  RowCursor quantum_rows(quanta.size()), range_rows(ranges.size()), batch_rows(batches.size());
  RowCursor moment_rows(h5::count_rows(root, moment_table()));
  RowCursor score_rows(h5::count_rows(root, score_table()));

  std::vector<SavedCase> all(cases.size());
  for (Uint64 index = 0; index < all.size(); ++index) {
    SavedCase& saved = all[index];
    saved.number = cases.cells(0)[index];
    saved.batch_size = cases.cells(1)[index];
    saved.entries = cases.cells(2)[index];
    saved.progress.converged = cases.cells(3)[index] != 0;
    RowSpan span = quantum_rows.take(cases.cells(4)[index]);
    const double* own_quanta = quanta.cells<double>(0) + span.first;
    saved.quanta.assign(own_quanta, own_quanta + span.count);
    span = range_rows.take(cases.cells(5)[index]);
    for (Uint64 row = span.first; row < span.first + span.count; ++row) {
      saved.progress.done.push_back({ranges.cells(0)[row], ranges.cells(1)[row]});
    }
    span = batch_rows.take(cases.cells(6)[index]);
    for (Uint64 row = span.first; row < span.first + span.count; ++row) {
      saved.partial.push_back(
          {batches.cells(0)[row], batches.cells(1)[row], score_rows.take(batches.cells(2)[row])});
    }
    saved.moments = moment_rows.take(cases.cells(7)[index]);
    if (index > 0 && saved.number <= all[index - 1].number) {
      throw h5::Error("the cases in /state are out of order");
    }
  }
  for (const RowCursor& rows : {quantum_rows, range_rows, batch_rows, moment_rows, score_rows}) {
    rows.check_exhausted();
  }
  read_optional_tables(root, all);
  return all;
}

bool has_sound_ranges(const SavedCase& saved) {
  if (saved.batch_size == 0 || saved.batch_size > max_batch_size) return false;
  const std::vector<HistoryRange>& done = saved.progress.done;
  for (std::size_t index = 0; index < done.size(); ++index) {
    if (done[index].first >= done[index].end || done[index].end > max_histories) return false;
    if (index > 0 && done[index].first <= done[index - 1].end) return false;
  }
  Uint64 least_number = 0;
  for (const SavedBatch& batch : saved.partial) {
    if (batch.number < least_number || batch.number > max_histories / saved.batch_size)
      return false;
    least_number = batch.number + 1;
    const Uint64 missing = histories_in(
        missing_from(done, {batch.number * saved.batch_size, least_number * saved.batch_size}));
    if (missing == 0 || batch.histories == 0 || batch.histories != saved.batch_size - missing) {
      return false;
    }
  }
  return true;
}

/// A generation is a batch, and the sums hold only whole ones that the chain has been through.
bool has_sound_chain(const SavedCase& saved) {
  const Uint64 generations = saved.chain.generations.count, sites = saved.chain.sites.count;
  if (generations > max_generations || sites > max_generation_size) return false;
  if (sites != 0 && (sites != saved.batch_size || generations == 0)) return false;
  return saved.partial.empty() &&
         histories_in(saved.progress.done) <= generations * saved.batch_size;
}

/// Format 2 had no `detector_moments`. They are ratios of sums of their own, so they are right for
/// whatever histories are added later. Their quanta are left at 0, which goes with any.
void add_empty_moments(SavedCase& saved, StudyLayout& layout) {
  if (saved.number >= layout.cases()) return;
  const Outputs& outputs = layout.outputs(saved.number);
  const Output* const moments = find_tally(outputs, "detector_moments");
  if (moments == nullptr || layout.study().detectors.empty()) return;
  saved.lacking = {moments->first_bin, outputs.bins - moments->first_bin};
  saved.entries += saved.lacking.count;
  for (const Ratio& ratio : outputs.ratios)
    saved.entries += ratio.first_bin >= moments->first_bin ? ratio.bins : 0;
  saved.quanta.resize(saved.quanta.size() + 1 + moments->companions.size());
}

bool fits(const SavedCase& saved, StudyLayout& layout) {
  if (saved.number >= layout.cases()) return false;
  const Outputs& outputs = layout.outputs(saved.number);
  Uint64 entries = outputs.bins;
  for (const Ratio& ratio : outputs.ratios) entries += ratio.bins;
  return saved.entries == entries && masses_fit(saved.masses, outputs) &&
         saved.quanta.size() == quanta_of(outputs).size() &&
         std::ranges::all_of(saved.quanta, [](double quantum) { return std::isfinite(quantum); });
}

}  // namespace

StateWriter::StateWriter(hid_t group, const Scenario& study, h5::ChunkWriter& chunks)
    : cases_(group, case_table(), chunks),
      quanta_(group, quantum_table(), chunks),
      ranges_(group, range_table(), chunks),
      batches_(group, batch_table(), chunks),
      moments_(group, moment_table(), chunks),
      scores_(group, score_table(), chunks),
      masses_(group, chunks) {
  if (study.eigenvalue) chains_.emplace(group, study, chunks);
  if (is_steered(study) && study.until) checks_.emplace(group, check_table(), chunks);
}

void StateWriter::add(Uint64 number, const CaseProgress& progress,
                      const std::vector<double>& quanta, const Sums& sums,
                      const SumsOccupancy& occupancy, const FissionChain& chain,
                      const CaseArrays& masses) {
  // Masses count as entries. So a version that does not know of them finds that the state does not
  // fit, where it would otherwise merge energies and call them doses.
  Uint64 entries = sums.moments.size();
  for (const auto& [tally, own] : masses) entries += own->size();
  cases_.add(number, sums.batch_size, entries, Uint64{progress.converged}, Uint64{quanta.size()},
             Uint64{sums.done.size()}, Uint64{sums.partial.size()}, occupancy.moments.count());
  for (const double quantum : quanta) quanta_.add(quantum);
  for (const HistoryRange& range : sums.done) ranges_.add(range.first, range.end);
  write_entries(moments_, sums.moments, occupancy.moments);
  auto scored = occupancy.partial.begin();
  for (const auto& [batch_number, batch] : sums.partial) {
    batches_.add(batch_number, batch.histories, scored->count());
    write_entries(scores_, batch.scores, *scored++);
  }
  if (checks_) checks_->add(progress.next_check);
  if (chains_) chains_->add(chain);
  masses_.add(number, masses);
}

void StateWriter::finish() {
  for (auto* table : {&cases_, &quanta_, &ranges_, &batches_, &moments_, &scores_}) table->finish();
  if (checks_) checks_->finish();
  if (chains_) chains_->finish();
  masses_.finish();
}

StateReader::StateReader(const SavedFile& file, StudyLayout& layout)
    : file_(file),
      cases_(file.read(file.format() == 1 ? format_1::read_cases : read_cases)),
      moments_(file, moment_table()),
      scores_(file, score_table()),
      chains_(file, layout.study()),
      masses_(file) {
  const bool chained = layout.study().eigenvalue || file.read(has_chains);
  for (SavedCase& saved : cases_) {
    if (file.format() == 2) add_empty_moments(saved, layout);
    if (!has_sound_ranges(saved)) throw file.damage("/state has impossible ranges of histories");
    if (!fits(saved, layout)) throw file.damage("/state does not fit the scenario");
    if (chained && !has_sound_chain(saved)) {
      throw file.damage("/state has a fission chain that does not fit its batches");
    }
  }
}

void StateReader::add_to(Sums& sums, const SavedCase& saved, int threads) {
  const bool dense = file_.format() == 1;
  if (dense) {
    file_.read([&](hid_t root) { format_1::add_moments(root, sums.moments); });
  } else {
    add_entries(file_, moments_, saved.moments, sums.moments, threads, saved.lacking);
  }
  for (const HistoryRange& range : saved.progress.done) sums.mark_done(range);
  for (const SavedBatch& batch : saved.partial) {
    BinArray<std::int64_t> scores = sums.empty_scores();
    if (dense) {
      file_.read([&](hid_t root) { format_1::read_scores(root, batch.scores.first, scores); });
    } else {
      add_entries(file_, scores_, batch.scores, scores, threads);
    }
    sums.add_to_batch(batch.number, {batch.histories, std::move(scores)});
  }
}

}  // namespace mcsim
