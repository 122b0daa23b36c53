#include "core/io/result/datasets.hpp"

#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <new>

namespace mcsim::h5 {
namespace {

/// Below this, a chunk index takes more space than compression saves.
constexpr std::uint64_t min_compressed_elements = 512;
constexpr std::size_t element_bytes = 8;

/// HDF5's shuffle and gzip filters. Inside HDF5 they would run on one thread.
class Compressor {
 public:
  /// The result is valid until the next call.
  std::span<const Bytef> operator()(std::span<const std::byte> chunk) {
    shuffle(chunk);
    uLongf size = compressBound(chunk.size());
    packed_.resize(size);
    if (compress2(packed_.data(), &size, shuffled_.data(), chunk.size(), gzip_level) != Z_OK) {
      throw std::bad_alloc();
    }
    return {packed_.data(), size};
  }

 private:
  void shuffle(std::span<const std::byte> chunk) {
    shuffled_.resize(chunk.size());
    Bytef* next = shuffled_.data();
    for (std::size_t place = 0; place < element_bytes; ++place) {
      for (std::size_t byte = place; byte < chunk.size(); byte += element_bytes) {
        *next++ = static_cast<Bytef>(chunk[byte]);
      }
    }
  }

  std::vector<Bytef> shuffled_, packed_;
};

/// The same piece of each of several arrays.
template <class T>
class Pieces {
  static_assert(sizeof(T) == element_bytes);

 public:
  Pieces(std::size_t arrays, std::size_t elements)
      : elements_(elements), data_(arrays * elements), runs_(arrays) {}

  void load(const Fill<T>& fill, const std::vector<ChunkGrid::Run>& runs) {
    std::ranges::fill(data_, T{});
    for (const ChunkGrid::Run& run : runs) {
      for (std::size_t array = 0; array < runs_.size(); ++array) {
        runs_[array] = (*this)[array].subspan(run.in_chunk, run.length);
      }
      fill(run.in_array, runs_);
    }
  }

  std::span<T> operator[](std::size_t array) { return {&data_[array * elements_], elements_}; }

 private:
  std::size_t elements_;
  std::vector<T> data_;
  std::vector<std::span<T>> runs_;
};

/// Runs `work` on `threads` threads, the caller's among them, and passes on an exception.
void run_on_threads(std::uint64_t threads, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

template <class T>
void write_whole(const std::vector<Handle>& datasets, std::uint64_t elements, const Fill<T>& fill) {
  if (elements == 0) return;
  Pieces<T> pieces(datasets.size(), elements);
  pieces.load(fill, {{0, 0, elements}});
  for (std::size_t array = 0; array < datasets.size(); ++array) {
    check(H5Dwrite(datasets[array], type_of<T>(), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                   pieces[array].data()));
  }
}

template <class T>
void write_chunks(const std::vector<Handle>& datasets, const ChunkGrid& grid, const Fill<T>& fill,
                  int threads) {
  std::atomic<std::uint64_t> next_chunk = 0;
  std::mutex hdf5_mutex;
  bool failed = false;  // Guarded by the mutex. HDF5 is not safe to write to after a failure.

  const auto store = [&](hid_t dataset, std::uint64_t chunk, std::span<const Bytef> packed) {
    const std::scoped_lock lock(hdf5_mutex);
    if (failed) return;
    prepare_thread();
    const herr_t status = H5Dwrite_chunk(
        dataset, H5P_DEFAULT, 0, to_sizes(grid.corner(chunk)).data(), packed.size(), packed.data());
    failed = status < 0;
    if (failed) next_chunk = grid.chunks();
    check(status);
  };

  run_on_threads(std::min<std::uint64_t>(threads, grid.chunks()), [&] {
    Pieces<T> pieces(datasets.size(), element_count(grid.chunk_shape()));
    Compressor compressor;
    for (std::uint64_t chunk = next_chunk++; chunk < grid.chunks(); chunk = next_chunk++) {
      pieces.load(fill, grid.runs(chunk));
      for (std::size_t array = 0; array < datasets.size(); ++array) {
        // An absent chunk reads as zeros.
        if (std::ranges::all_of(pieces[array], [](T value) { return value == 0; })) continue;
        store(datasets[array], chunk, compressor(std::as_bytes(pieces[array])));
      }
    }
  });
}

}  // namespace

template <class T>
std::vector<Handle> write_datasets(hid_t group, const std::vector<std::string>& names,
                                   const Extents& shape, const Fill<T>& fill, int threads) {
  std::vector<Handle> datasets;
  const auto create_all = [&](const Extents& chunk) {
    for (const std::string& name : names) {
      datasets.push_back(create_dataset(group, name, type_of<T>(), shape, chunk));
    }
  };
  if (element_count(shape) < min_compressed_elements) {
    create_all({});
    write_whole(datasets, element_count(shape), fill);
  } else {
    const ChunkGrid grid(shape);
    create_all(grid.chunk_shape());
    write_chunks(datasets, grid, fill, threads);
  }
  return datasets;
}

template std::vector<Handle> write_datasets(hid_t, const std::vector<std::string>&, const Extents&,
                                            const Fill<double>&, int);
template std::vector<Handle> write_datasets(hid_t, const std::vector<std::string>&, const Extents&,
                                            const Fill<std::int64_t>&, int);
template std::vector<Handle> write_datasets(hid_t, const std::vector<std::string>&, const Extents&,
                                            const Fill<std::uint64_t>&, int);

}  // namespace mcsim::h5
