#include "core/io/result/state.hpp"

#include <algorithm>
#include <array>

#include "core/io/result/arrays.hpp"

namespace mcsim {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// Each word has an array of its own, so that the high ones, nearly always zero, take no space.
constexpr std::array moment_words{"sum_low", "sum_high", "squares_low", "squares_middle",
                                  "squares_high"};
using MomentWords = std::array<std::uint64_t, moment_words.size()>;

MomentWords to_words(const Moments& moments) {
  return {moments.sum_low, static_cast<std::uint64_t>(moments.sum_high), moments.squares_low,
          moments.squares_middle, moments.squares_high};
}

Moments from_words(const MomentWords& words) {
  return {.sum_low = words[0],
          .squares_low = words[2],
          .squares_middle = words[3],
          .sum_high = static_cast<std::int32_t>(words[1]),
          .squares_high = static_cast<std::uint32_t>(words[4])};
}

void write_layout(const h5::ArrayWriter& writer, const Outputs& outputs) {
  Numbers first_bins;
  std::vector<double> quanta;
  for (const auto* list : {&outputs.summary, &outputs.tallies}) {
    for (const Output& output : *list) {
      first_bins.push_back(output.first_bin);
      quanta.push_back(output.quantum);
    }
  }
  const h5::Dimension output = writer.dimension("output", quanta.size());
  writer.list("first_bin", output, first_bins);
  writer.list("quantum", output, quanta);
}

void write_done(const h5::ArrayWriter& writer, const Sums& sums) {
  Numbers firsts, ends;
  for (const HistoryRange& range : sums.done) {
    firsts.push_back(range.first);
    ends.push_back(range.end);
  }
  const h5::Dimension range = writer.dimension("range", sums.done.size());
  writer.list("done_first", range, firsts);
  writer.list("done_end", range, ends);
}

void write_moments(const h5::ArrayWriter& writer, const Sums& sums, const h5::Dimension& bin) {
  const auto fill = [&](std::uint64_t first, std::span<const std::span<std::uint64_t>> runs) {
    for (std::size_t index = 0; index < runs[0].size(); ++index) {
      const MomentWords words = to_words(sums.moments[first + index]);
      for (std::size_t word = 0; word < words.size(); ++word) runs[word][index] = words[word];
    }
  };
  writer.arrays<std::uint64_t>({moment_words.begin(), moment_words.end()}, h5::dimensionless,
                               {&bin}, fill);
}

void write_partial_batches(const h5::ArrayWriter& writer, const Sums& sums,
                           const h5::Dimension& bin) {
  Numbers numbers, histories;
  std::vector<const std::int64_t*> scores;
  for (const auto& [number, batch] : sums.partial) {
    numbers.push_back(number);
    histories.push_back(batch.histories);
    scores.push_back(batch.scores.data());
  }
  const h5::Dimension partial = writer.dimension("partial", numbers.size());
  writer.list("partial_batch", partial, numbers);
  writer.list("partial_histories", partial, histories);
  const auto fill = [&](std::uint64_t first, std::span<const std::span<std::int64_t>> runs) {
    for (std::span<std::int64_t> rest = runs[0]; !rest.empty();) {
      const std::uint64_t length =
          std::min<std::uint64_t>(rest.size(), bin.size - first % bin.size);
      std::copy_n(scores[first / bin.size] + first % bin.size, length, rest.begin());
      rest = rest.subspan(length);
      first += length;
    }
  };
  writer.arrays<std::int64_t>({"partial_scores"}, h5::dimensionless, {&partial, &bin}, fill);
}

std::uint64_t dimension_size(hid_t group, const std::string& name) {
  return h5::only(h5::shape_of(h5::open(group, name)));
}

template <class T = std::uint64_t>
std::vector<T> read_list(hid_t group, const std::string& name, const std::string& dimension) {
  return h5::read_numbers<T>(h5::open(group, name), {0}, {dimension_size(group, dimension)});
}

// Both readers of bins skip zeros, to leave the pages of empty bins untouched.
constexpr std::uint64_t bins_per_read = 8 * ChunkGrid::max_elements;

void read_moments(hid_t group, ZeroedArray<Moments>& moments) {
  std::vector<h5::Handle> datasets;
  datasets.reserve(moment_words.size());
  for (const char* name : moment_words) datasets.push_back(h5::open(group, name));
  for (std::uint64_t first = 0; first < moments.size(); first += bins_per_read) {
    const std::uint64_t count = std::min<std::uint64_t>(bins_per_read, moments.size() - first);
    std::vector<Numbers> columns;
    columns.reserve(datasets.size());
    for (const h5::Handle& dataset : datasets) {
      columns.push_back(h5::read_numbers<std::uint64_t>(dataset, {first}, {count}));
    }
    for (std::uint64_t index = 0; index < count; ++index) {
      MomentWords words{};
      for (std::size_t word = 0; word < words.size(); ++word) words[word] = columns[word][index];
      if (words != MomentWords{}) moments[first + index] = from_words(words);
    }
  }
}

ZeroedArray<std::int64_t> read_scores(hid_t dataset, std::uint64_t row, std::uint64_t bins) {
  ZeroedArray<std::int64_t> scores(bins);
  for (std::uint64_t first = 0; first < bins; first += bins_per_read) {
    const std::uint64_t count = std::min(bins_per_read, bins - first);
    const auto piece = h5::read_numbers<std::int64_t>(dataset, {row, first}, {1, count});
    for (std::uint64_t index = 0; index < count; ++index) {
      if (piece[index] != 0) scores[first + index] = piece[index];
    }
  }
  return scores;
}

Sums read_sums(hid_t group) {
  const std::uint64_t bins = dimension_size(group, "bin");
  Sums sums(bins, h5::get_number<std::uint64_t>(group, "batch_size"));
  read_moments(group, sums.moments);

  const Numbers firsts = read_list(group, "done_first", "range");
  const Numbers ends = read_list(group, "done_end", "range");
  for (std::size_t row = 0; row < firsts.size(); ++row)
    sums.done.push_back({firsts[row], ends[row]});

  const Numbers numbers = read_list(group, "partial_batch", "partial");
  const Numbers histories = read_list(group, "partial_histories", "partial");
  const h5::Handle scores = h5::open(group, "partial_scores");
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    sums.partial[numbers[row]] = {histories[row], read_scores(scores, row, bins)};
  }
  return sums;
}

}  // namespace

void write_state_group(hid_t group, const Sums& sums, const Outputs& outputs, int threads) {
  h5::set_number(group, "batch_size", sums.batch_size);
  const h5::ArrayWriter writer(group, threads);
  write_layout(writer, outputs);
  write_done(writer, sums);
  const h5::Dimension bin = writer.dimension("bin", sums.moments.size());
  write_moments(writer, sums, bin);
  write_partial_batches(writer, sums, bin);
}

ResultState read_state_group(hid_t group) {
  return {read_sums(group), read_list(group, "first_bin", "output"),
          read_list<double>(group, "quantum", "output")};
}

}  // namespace mcsim
