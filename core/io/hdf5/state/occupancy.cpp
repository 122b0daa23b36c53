#include "core/io/hdf5/state/occupancy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/scenario/parallel.hpp"

namespace mcsim {
namespace {

/// A bit for each of up to 64 entries.
template <class T>
std::uint64_t occupied_bits(std::span<const T> entries) {
  static constexpr std::array<T, 64> zeros{};
  if (std::memcmp(entries.data(), zeros.data(), entries.size_bytes()) == 0) return 0;
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    bits |= std::uint64_t{entries[index] != T{}} << index;
  }
  return bits;
}

}  // namespace

template <class T>
Occupancy::Occupancy(const BinArray<T>& entries, int threads)
    : words_((entries.size() + 63) / 64),
      before_block_((words_.size() + block_words - 1) / block_words + 1) {
  // Each job spans a few huge pages, so that threads do not wait on each other's faults.
  constexpr std::uint64_t job_entries = 16 * block_words * 64;
  const auto note = [&](std::uint64_t first, std::span<const T> run) {
    for (std::uint64_t at = first; at < first + run.size(); at += 64) {
      const auto rest = run.subspan(at - first);
      const std::uint64_t bits = occupied_bits(rest.first(std::min<std::size_t>(64, rest.size())));
      if (bits == 0) continue;
      words_[at / 64] |= bits << at % 64;  // No page of a sparse array spans two words.
      before_block_[at / 64 / block_words + 1] += std::popcount(bits);
    }
  };
  parallel_for((entries.size() + job_entries - 1) / job_entries, threads, [&](std::uint64_t job) {
    entries.for_each_run(job * job_entries,
                         std::min<std::uint64_t>((job + 1) * job_entries, entries.size()), note);
  });
  std::partial_sum(before_block_.begin(), before_block_.end(), before_block_.begin());
}

template Occupancy::Occupancy(const BinArray<Moments>&, int);
template Occupancy::Occupancy(const BinArray<std::int64_t>&, int);

std::uint64_t Occupancy::next(std::uint64_t first, std::uint64_t end) const {
  for (; first < end; first = (first | 63) + 1) {
    const std::uint64_t block = first / 64 / block_words;
    if (before_block_[block] == before_block_[block + 1]) {
      first = (block + 1) * block_words * 64 - 1;
      continue;
    }
    const std::uint64_t bits = words_[first / 64] >> first % 64;
    if (bits != 0) return std::min(first + std::countr_zero(bits), end);
  }
  return end;
}

std::uint64_t Occupancy::select(std::uint64_t rank) const {
  const auto block = std::ranges::upper_bound(before_block_, rank) - 1;
  rank -= *block;
  std::uint64_t word = (block - before_block_.begin()) * block_words;
  for (; rank >= static_cast<std::uint64_t>(std::popcount(words_[word])); ++word) {
    rank -= std::popcount(words_[word]);
  }
  std::uint64_t bits = words_[word];
  for (; rank > 0; --rank) bits &= bits - 1;
  return word * 64 + std::countr_zero(bits);
}

SumsOccupancy::SumsOccupancy(const Sums& sums, int threads) : moments(sums.moments, threads) {
  for (const auto& [number, batch] : sums.partial) partial.emplace_back(batch.scores, threads);
}

std::uint64_t SumsOccupancy::next(std::uint64_t first, std::uint64_t end) const {
  end = moments.next(first, end);
  for (const Occupancy& batch : partial) end = batch.next(first, end);
  return end;
}

}  // namespace mcsim
