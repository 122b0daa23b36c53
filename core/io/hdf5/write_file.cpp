#include "core/io/hdf5/write_file.hpp"

#include <algorithm>

#include "core/io/hdf5/generations.hpp"

namespace mcsim {
namespace {

/// Whether what lies in other files is copied in.
enum class Others { joined, left_out };

/// `write` must close all that it opens, or a failure to close the file would go unseen.
template <class Write>
void create(const std::filesystem::path& path, int threads, Write write) {
  h5::Handle file = h5::create_file(path);
  {
    h5::ChunkWriter chunks(threads);
    write(file, h5::create_nexus_group(file, "state", "NXcollection"), chunks);
  }
  file.close();
}

void fill_in_counts(Head& head, const Holdings& holdings, const StudyLayout& layout) {
  const auto all_cases = [&](auto test) {
    return holdings.cases.size() == layout.cases() && std::ranges::all_of(holdings.cases, test);
  };
  head.records = holdings.record_count();
  head.provenance.histories = holdings.histories();
  head.provenance.complete = all_cases(
      [&](auto& entry) { return is_complete(entry.second.progress, entry.first, layout); });
  if (layout.study().until) {
    head.provenance.converged =
        all_cases([](auto& entry) { return entry.second.progress.converged; });
  }
}

void write_progress(hid_t root, const Holdings& holdings, const StudyLayout& layout,
                    h5::ChunkWriter& chunks) {
  const Scenario& study = layout.study();
  if (!study.sweep && study.sources.empty() && !study.until) return;
  std::vector<std::uint64_t> histories(layout.cases());
  std::vector<int> converged(layout.cases());
  for (const auto& [number, held] : holdings.cases) {
    histories.at(number) = histories_in(held.progress.done);
    converged.at(number) = held.progress.converged ? 1 : 0;
  }
  write_case_group(root, study, histories, converged, chunks);
}

void write_cases(hid_t root, hid_t state_group, Holdings& holdings, StudyLayout& layout,
                 Others others, h5::ChunkWriter& chunks) {
  std::uint64_t wholes = 0, briefs = 0;
  std::vector<std::uint64_t> uses(holdings.files.size());
  for (const auto& [number, held] : holdings.cases) {
    for (const Place& place : held.places) ++uses[place.file];
    if (held.progress.done.empty()) continue;  // It has no estimates yet.
    ++(others == Others::left_out && !held.in_memory.sums ? briefs : wholes);
  }
  EstimateWriter estimates(root, layout, wholes, briefs, chunks);
  StateWriter state(state_group, layout.study(), chunks);
  GenerationWriter generations;
  for (const auto& [number, held] : holdings.cases) {
    const bool has_estimates = !held.progress.done.empty();
    if (others == Others::left_out && !held.in_memory.sums) {
      if (has_estimates) estimates.add(number, held.brief);
      continue;
    }
    const auto [quanta, sums, chain, masses] =
        held.in_memory.sums ? held.in_memory : holdings.read_case(number, layout, chunks.threads());
    for (const Place& place : held.places) {
      if (--uses[place.file] == 0) holdings.files[place.file].state.reset();
    }
    const SumsOccupancy occupancy(*sums, chunks.threads());
    if (has_estimates)
      estimates.add(number, *sums, occupancy, layout.outputs(number, quanta, masses));
    state.add(number, held.progress.converged, quanta, *sums, occupancy, *chain, masses);
    if (!chain->k.empty()) generations.add(number, *chain);
  }
  estimates.finish();
  state.finish();
  if (layout.study().eigenvalue) generations.write(root, layout, chunks);
}

std::vector<Segment> write_records(hid_t root, hid_t state, const Holdings& holdings,
                                   const Scenario& study, Others others, h5::ChunkWriter& chunks) {
  if (!study.records) return {};
  struct Piece {
    std::pair<std::uint64_t, std::uint64_t> start;  ///< Case and history.
    const RecordBlock* block;
    std::size_t file;
    const Segment* segment;
  };
  std::vector<Piece> pieces;
  for (const auto& [start, block] : holdings.records.blocks()) {
    pieces.push_back({start, &block, 0, nullptr});
  }
  for (std::size_t file = 0; others == Others::joined && file < holdings.files.size(); ++file) {
    for (const Segment& segment : holdings.files[file].segments) {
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
    const HeldFile& from = holdings.files[piece.file];
    writer.add(readers.try_emplace(piece.file, from.file, table).first->second, *piece.segment);
    if (piece.segment == &from.segments.back()) readers.erase(piece.file);
  }
  return writer.finish();
}

void write_result_file(const std::filesystem::path& path, Head& head, Holdings& holdings,
                       StudyLayout& layout, Others others, int threads) {
  fill_in_counts(head, holdings, layout);
  create(path, threads, [&](hid_t root, hid_t state, h5::ChunkWriter& chunks) {
    write_head(root, state, head, chunks);
    write_cases(root, state, holdings, layout, others, chunks);
    write_progress(root, holdings, layout, chunks);
    write_records(root, state, holdings, layout.study(), others, chunks);
  });
}

}  // namespace

void write_joined(const std::filesystem::path& path, Head head, Holdings& holdings,
                  StudyLayout& layout, int threads) {
  head.parts = {};
  write_result_file(path, head, holdings, layout, Others::joined, threads);
}

void write_checkpoint(const std::filesystem::path& path, Head head, Holdings& holdings,
                      StudyLayout& layout, int threads) {
  write_result_file(path, head, holdings, layout, Others::left_out, threads);
}

std::vector<Segment> write_part(const std::filesystem::path& path, const Holdings& holdings,
                                const std::vector<std::uint64_t>& numbers, const Scenario& study,
                                int threads) {
  std::vector<Segment> segments;
  create(path, threads, [&](hid_t root, hid_t state_group, h5::ChunkWriter& chunks) {
    write_versions(root);
    StateWriter state(state_group, study, chunks);
    for (const std::uint64_t number : numbers) {
      const HeldCase& held = holdings.cases.at(number);
      const auto& [quanta, sums, chain, masses] = held.in_memory;
      state.add(number, held.progress.converged, quanta, *sums, {*sums, threads}, *chain, masses);
    }
    state.finish();
    segments = write_records(root, state_group, holdings, study, Others::left_out, chunks);
  });
  return segments;
}

}  // namespace mcsim
