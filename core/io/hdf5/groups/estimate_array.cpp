#include "core/io/hdf5/groups/estimate_array.hpp"

#include <algorithm>
#include <limits>

#include "core/results/statistics.hpp"

namespace mcsim {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool has_errors(const Sums& sums) { return sums.whole_batches() + sums.partial.size() >= 2; }

}  // namespace

EstimateArray::EstimateArray(hid_t group, const std::string& name, Extents leading,
                             const Extents& slab, bool gaps, h5::ChunkWriter& chunks, bool is_exact)
    : chunks_(chunks),
      leading_(std::move(leading)),
      slab_axes_(slab.size()),
      slab_size_(element_count(slab)),
      gaps_(gaps),
      chunked_(element_count(leading_) * slab_size_ >= h5::min_compressed_elements) {
  Extents chunk;
  if (slab_size_ > ChunkGrid::max_elements / 2) {
    grid_.emplace(slab);
    chunk = joined(Extents(leading_.size(), 1), grid_->chunk_shape());
  } else {
    chunk = joined(share_chunks(), slab);
  }
  const h5::Storage storage{.chunk = chunked_ ? chunk : Extents{}, .absent_is_nan = gaps};
  for (const std::string& each : {name, name + "_errors"}) {
    datasets_.push_back(
        h5::create_dataset(group, each, h5::type_of<double>(), joined(leading_, slab), storage));
    if (is_exact) break;
  }
}

/// Returns a chunk's leading sides, which are such that its slabs are consecutive.
Extents EstimateArray::share_chunks() {
  Extents sides(leading_.size(), 1);
  for (std::size_t axis = leading_.size(); axis-- > 0 && slabs_per_chunk_ == period_;) {
    const std::uint64_t room = ChunkGrid::max_elements / (slab_size_ * slabs_per_chunk_);
    const std::uint64_t pieces = (leading_[axis] + room - 1) / room;
    sides[axis] = (leading_[axis] + pieces - 1) / pieces;
    slabs_per_chunk_ *= sides[axis];
    period_ *= leading_[axis];
  }
  return sides;
}

template <class FillSlab>
void EstimateArray::put_small(std::uint64_t slab, FillSlab fill) {
  const std::uint64_t place = slab % period_ % slabs_per_chunk_;
  const std::uint64_t first = slab - place;
  const auto [found, is_new] = open_.try_emplace(first);
  SharedChunk& chunk = found->second;
  if (is_new) {
    chunk.end = std::min(first + slabs_per_chunk_, first - first % period_ + period_);
    for (auto& numbers : chunk.numbers) {
      numbers.assign(slabs_per_chunk_ * slab_size_, gaps_ ? not_a_number : 0);
    }
  }
  fill(std::span(chunk.numbers[0]).subspan(place * slab_size_, slab_size_),
       std::span(chunk.numbers[1]).subspan(place * slab_size_, slab_size_));
  if (++chunk.filled == chunk.end - first) store(found);
}

/// A slab that has chunks of its own, and the sums that it comes from.
struct EstimateArray::LargeSlab {
  const Sums& sums;
  const SumsOccupancy& occupancy;
  const Output& output;
  std::uint64_t first;  ///< Among the output's bins.
  Extents place;

  /// How many bins at the start of the run have no score.
  [[nodiscard]] std::uint64_t empty_start(const ChunkGrid::Run& run) const {
    const std::uint64_t bin = output.first_bin + first + run.in_array;
    return output.primary ? 0 : occupancy.next(bin, bin + run.length) - bin;
  }
  [[nodiscard]] bool is_empty(const ChunkGrid::Run& run) const {
    return empty_start(run) == run.length;
  }
};

void EstimateArray::put_chunk(const LargeSlab& slab, std::uint64_t number) {
  const ChunkGrid& grid = grid_.value();
  const std::array<double, 2> of_empty_bin{0, has_errors(slab.sums) ? 0 : not_a_number};
  const std::uint64_t size = element_count(grid.chunk_shape());
  thread_local std::array<std::vector<double>, 2> chunk;
  bool empty = true;
  for (const ChunkGrid::Run& run :
       slab.is_empty(grid.bounds(number)) ? std::vector<ChunkGrid::Run>{} : grid.runs(number)) {
    const std::uint64_t skipped = slab.empty_start(run);
    if (skipped == run.length) continue;
    if (std::exchange(empty, false)) {
      for (const std::size_t array : {0, 1}) chunk[array].assign(size, of_empty_bin[array]);
    }
    estimate_bins(slab.sums, slab.output, slab.first + run.in_array + skipped,
                  std::span(chunk[0]).subspan(run.in_chunk + skipped, run.length - skipped),
                  std::span(chunk[1]).subspan(run.in_chunk + skipped, run.length - skipped));
  }
  const Extents corner = joined(slab.place, grid.corner(number));
  for (const std::size_t array : {0, 1}) {
    if (empty) {
      chunks_.store_uniform(target(array), corner,
                            std::as_bytes(std::span(&of_empty_bin[array], 1)), size);
    } else {
      chunks_.store(target(array), corner, std::as_bytes(std::span(chunk[array])));
    }
  }
}

void EstimateArray::put(const std::vector<std::uint64_t>& slabs, const Sums& sums,
                        const SumsOccupancy& occupancy, const Output& output) {
  std::vector<LargeSlab> large;
  for (std::uint64_t first = 0; const std::uint64_t slab : slabs) {
    if (grid_) {
      large.push_back({sums, occupancy, output, first, coordinates_of(slab, leading_)});
      // Chunks that are left out then read as they should.
      if (!gaps_ && has_errors(sums) && large.back().is_empty({0, 0, slab_size_})) large.pop_back();
    } else {
      put_small(slab, [&](std::span<double> values, std::span<double> errors) {
        estimate_bins(sums, output, first, values, errors);
      });
    }
    first += slab_size_;
  }
  const std::uint64_t each = grid_ ? grid_->chunks() : 1;
  parallel_for(large.size() * each, chunks_.threads(),
               [&](std::uint64_t job) { put_chunk(large[job / each], job % each); });
}

void EstimateArray::put(std::uint64_t slab, const double* values, const double* errors) {
  put_small(slab, [&](std::span<double> slab_values, std::span<double> slab_errors) {
    std::copy_n(values, slab_size_, slab_values.begin());
    std::copy_n(errors, slab_size_, slab_errors.begin());
  });
}

void EstimateArray::put_exact(std::uint64_t slab, const std::vector<double>& values) {
  if (!grid_) return put(slab, values.data(), values.data());
  const Extents place = coordinates_of(slab, leading_);
  parallel_for(grid_->chunks(), chunks_.threads(), [&](std::uint64_t number) {
    std::vector<double> chunk(element_count(grid_->chunk_shape()));
    for (const ChunkGrid::Run& run : grid_->runs(number))
      std::copy_n(&values[run.in_array], run.length, &chunk[run.in_chunk]);
    chunks_.store(target(0), joined(place, grid_->corner(number)), std::as_bytes(std::span(chunk)));
  });
}

void EstimateArray::close_before(std::uint64_t slab) {
  while (!open_.empty() && open_.begin()->second.end <= slab) store(open_.begin());
}

void EstimateArray::finish() { close_before(element_count(leading_)); }

void EstimateArray::store(SharedChunks::iterator chunk) {
  const Extents corner = joined(coordinates_of(chunk->first, leading_), Extents(slab_axes_));
  for (std::size_t array = 0; array < datasets_.size(); ++array) {
    const std::span<const double> numbers = chunk->second.numbers[array];
    if (chunked_) {
      chunks_.queue(target(array), corner, std::as_bytes(numbers));
    } else {
      h5::write_whole(datasets_[array], h5::type_of<double>(), numbers.data());
    }
  }
  open_.erase(chunk);
}

h5::ChunkedDataset EstimateArray::target(std::size_t array) const {
  return {datasets_[array], sizeof(double), gaps_};
}

}  // namespace mcsim
