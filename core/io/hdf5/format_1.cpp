#include "core/io/hdf5/format_1.hpp"

#include <algorithm>

namespace mcsim::format_1 {
namespace {

using h5::column;

// Both readers of bins skip zeros, to leave the pages of empty bins untouched.
constexpr std::uint64_t bins_per_read = 8 * ChunkGrid::max_elements;

}  // namespace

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

void add_moments(hid_t root, ZeroedArray<Moments>& moments) {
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

void read_scores(hid_t root, std::uint64_t row, ZeroedArray<std::int64_t>& scores) {
  const h5::Handle dataset = h5::open(root, "state/partial_scores");
  for (std::uint64_t first = 0; first < scores.size(); first += bins_per_read) {
    const std::uint64_t count = std::min<std::uint64_t>(bins_per_read, scores.size() - first);
    const auto piece = h5::read_numbers<std::int64_t>(dataset, {row, first}, {1, count});
    for (std::uint64_t index = 0; index < count; ++index) {
      if (piece[index] != 0) scores[first + index] = piece[index];
    }
  }
}

}  // namespace mcsim::format_1
