// The /state of format 1, which has one case and a row for every bin. All throw h5::Error.
#pragma once

#include "core/io/hdf5/state.hpp"

namespace mcsim::format_1 {

/// A partial batch's `scores.first` is its row.
std::vector<SavedCase> read_cases(hid_t root);

void add_moments(hid_t root, ZeroedArray<Moments>& moments);
void read_scores(hid_t root, std::uint64_t row, ZeroedArray<std::int64_t>& scores);

}  // namespace mcsim::format_1
