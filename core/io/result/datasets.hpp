// Numeric datasets of any size. Large ones are made, compressed and stored chunk by chunk on
// several threads, so that none is ever in memory whole.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/io/result/hdf5.hpp"

namespace mcsim::h5 {

/// Fills one run for each of several arrays with its elements from number `first` on, in C order.
/// The runs are equally long and arrive zeroed. Threads call it at the same time.
template <class T>
using Fill = std::function<void(std::uint64_t first, std::span<const std::span<T>> runs)>;

/// `T` is double, std::int64_t or std::uint64_t.
template <class T>
std::vector<Handle> write_datasets(hid_t group, const std::vector<std::string>& names,
                                   const Extents& shape, const Fill<T>& fill, int threads);

}  // namespace mcsim::h5
