#include "core/io/hdf5/write_file.hpp"

#include <algorithm>

#include "core/io/hdf5/groups/generations.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/io/hdf5/parts.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {
namespace {

/// Says whether the cases and records that lie in the index's files are copied into a new file.
enum class StoredWork { joined, left_out };

/// `write` must close all that it opens, or a failure to close the file would go unseen.
template <class Write>
void create_with_state(const std::filesystem::path& path, int threads, Write write) {
  h5::Handle file = h5::create_file(path);
  {
    h5::ChunkWriter chunks(threads);
    write(file, h5::create_nexus_group(file, "state", "NXcollection"), chunks);
  }
  file.close();
}

void fill_in_counts(RunHeader& header, const StudyIndex& study_index, const StudyLayout& layout) {
  const auto all_cases = [&](auto test) {
    return study_index.cases.size() == layout.cases() &&
           std::ranges::all_of(study_index.cases, test);
  };
  header.records = study_index.record_count();
  header.provenance.histories = study_index.histories();
  header.provenance.complete = all_cases(
      [&](auto& entry) { return is_complete(entry.second.progress, entry.first, layout); });
  if (layout.study().until) {
    header.provenance.converged =
        all_cases([](auto& entry) { return entry.second.progress.converged; });
  }
}

void write_progress(hid_t root, const StudyIndex& study_index, const StudyLayout& layout,
                    h5::ChunkWriter& chunks) {
  const Scenario& study = layout.study();
  if (!study.sweep && study.sources.empty() && !study.until) return;
  std::vector<std::uint64_t> histories(layout.cases());
  std::vector<int> converged(layout.cases());
  for (const auto& [number, held] : study_index.cases) {
    histories.at(number) = histories_in(held.progress.done);
    converged.at(number) = held.progress.converged ? 1 : 0;
  }
  write_case_group(root, study, histories, converged, chunks);
}

void write_cases(hid_t root, hid_t state_group, StudyIndex& study_index, StudyLayout& layout,
                 StoredWork stored, h5::ChunkWriter& chunks) {
  std::uint64_t wholes = 0, case_summaries = 0;
  std::vector<std::uint64_t> uses(study_index.files.size());
  for (const auto& [number, held] : study_index.cases) {
    for (const CaseLocation& location : held.locations) ++uses[location.file];
    if (held.progress.done.empty()) continue;  // It has no estimates yet.
    ++(stored == StoredWork::left_out && !held.in_memory.sums ? case_summaries : wholes);
  }
  EstimateWriter estimates(root, layout, wholes, case_summaries, chunks);
  StateWriter state(state_group, layout.study(), chunks);
  GenerationWriter generations;
  for (const auto& [number, held] : study_index.cases) {
    const bool has_estimates = !held.progress.done.empty();
    if (stored == StoredWork::left_out && !held.in_memory.sums) {
      if (has_estimates) estimates.add(number, held.case_summary);
      continue;
    }
    const auto [quanta, sums, chain, masses] =
        held.in_memory.sums ? held.in_memory
                            : study_index.read_case(number, layout, chunks.threads());
    for (const CaseLocation& location : held.locations) {
      if (--uses[location.file] == 0) study_index.files[location.file].state.reset();
    }
    const SumsOccupancy occupancy(*sums, chunks.threads());
    if (has_estimates)
      estimates.add(number, *sums, occupancy, layout.outputs(number, quanta, masses));
    state.add(number, held.progress, quanta, *sums, occupancy, *chain, masses);
    if (!chain->k.empty()) generations.add(number, *chain);
  }
  estimates.finish();
  state.finish();
  if (layout.study().eigenvalue) generations.write(root, layout, chunks);
}

std::vector<RecordSegment> write_records(hid_t root, hid_t state, const StudyIndex& study_index,
                                         const Scenario& study, StoredWork stored,
                                         h5::ChunkWriter& chunks) {
  if (!study.records) return {};
  struct Piece {
    std::pair<std::uint64_t, std::uint64_t> start;  ///< Case and history.
    const RecordBlock* block;
    std::size_t file;
    const RecordSegment* segment;
  };
  std::vector<Piece> pieces;
  for (const auto& [start, block] : study_index.records.blocks()) {
    pieces.push_back({start, &block, 0, nullptr});
  }
  for (std::size_t file = 0; stored == StoredWork::joined && file < study_index.files.size();
       ++file) {
    for (const RecordSegment& segment : study_index.files[file].segments) {
      pieces.push_back({{segment.case_number, segment.range.first}, nullptr, file, &segment});
    }
  }
  std::ranges::sort(pieces, {}, &Piece::start);

  RecordWriter writer(root, state, study, chunks);
  const h5::Table table = record_table(study);
  std::map<std::size_t, h5::TableReader> readers;
  for (const Piece& piece : pieces) {
    if (piece.block != nullptr) {
      writer.add(*piece.block);
      continue;
    }
    const IndexedFile& from = study_index.files[piece.file];
    writer.add(readers.try_emplace(piece.file, from.file, table).first->second, *piece.segment);
    if (piece.segment == &from.segments.back()) readers.erase(piece.file);
  }
  return writer.finish();
}

void write_result_file(const std::filesystem::path& path, RunHeader& header,
                       StudyIndex& study_index, StudyLayout& layout, StoredWork stored,
                       int threads) {
  fill_in_counts(header, study_index, layout);
  create_with_state(path, threads, [&](hid_t root, hid_t state, h5::ChunkWriter& chunks) {
    write_header(root, state, header, chunks);
    write_cases(root, state, study_index, layout, stored, chunks);
    write_progress(root, study_index, layout, chunks);
    write_records(root, state, study_index, layout.study(), stored, chunks);
    write_importances(root, study_index.importances, layout.study(), chunks);
    write_materials(root, layout.study(), chunks);
    write_xray_settings(root, layout.study(), chunks);
    write_probe(root, layout.study(), study_index.files, chunks);
    write_mesh(root, layout.study(), study_index.files, chunks);
    write_geometry(root, layout.study(), study_index.files, chunks);
    write_bin_maps(root, layout.study(), study_index.files, chunks);
  });
}

}  // namespace

void write_joined(const std::filesystem::path& path, RunHeader header, StudyIndex& study_index,
                  StudyLayout& layout, int threads) {
  header.parts = {};
  write_result_file(path, header, study_index, layout, StoredWork::joined, threads);
}

void write_checkpoint(const std::filesystem::path& path, RunHeader header, StudyIndex& study_index,
                      StudyLayout& layout, int threads) {
  write_result_file(path, header, study_index, layout, StoredWork::left_out, threads);
}

std::vector<RecordSegment> write_part(const std::filesystem::path& path,
                                      const StudyIndex& study_index,
                                      const std::vector<std::uint64_t>& numbers,
                                      const Scenario& study, int threads) {
  std::vector<RecordSegment> segments;
  create_with_state(path, threads, [&](hid_t root, hid_t state_group, h5::ChunkWriter& chunks) {
    write_versions(root);
    StateWriter state(state_group, study, chunks);
    for (const std::uint64_t number : numbers) {
      const IndexedCase& held = study_index.cases.at(number);
      const auto& [quanta, sums, chain, masses] = held.in_memory;
      state.add(number, held.progress, quanta, *sums, {*sums, threads}, *chain, masses);
    }
    state.finish();
    segments = write_records(root, state_group, study_index, study, StoredWork::left_out, chunks);
  });
  return segments;
}

namespace {

RecordBlock records_in(const Result& result, HistoryRange range) {
  const std::vector<Record>& all = result.records.records;
  const auto first = std::ranges::lower_bound(all, range.first, {}, &Record::history);
  const auto end = std::ranges::lower_bound(all, range.end, {}, &Record::history);
  const auto rows_of = [&](const std::vector<float>& cells) {
    const std::ptrdiff_t width = all.empty() ? 0 : std::ssize(cells) / std::ssize(all);
    return std::vector<float>(cells.begin() + (first - all.begin()) * width,
                              cells.begin() + (end - all.begin()) * width);
  };
  return {result.scenario.source_number,
          range,
          {first, end},
          rows_of(result.records.paths),
          rows_of(result.records.scatterings)};
}

}  // namespace

std::optional<std::filesystem::path> write_result(const Result& result, const OutputFile& output,
                                                  int threads) {
  StudyLayout layout(result.scenario);
  StudyIndex study_index;
  if (has_begun(result.sums, result.chain)) {
    study_index.cases[result.scenario.source_number] = {
        {result.sums.done, result.converged}, borrow(result.sums, result.chain, result.outputs)};
  }
  note_importance(study_index.importances, result.scenario.source_number, result.scenario);
  if (result.scenario.records) {
    for (const HistoryRange& range : result.sums.done)
      study_index.records.add(records_in(result, range));
  }
  RunHeader header = header_of(result.scenario);
  header.add_effort(Effort{result.hardware, result.transport_seconds});
  return publish_result(output, [&](const std::filesystem::path& temporary) {
    write_joined(temporary, header, study_index, layout, threads);
  });
}

}  // namespace mcsim
