// The /state group of a result, both ways.
#pragma once

#include "core/io/result/hdf5.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {

void write_state_group(hid_t group, const Sums& sums, const Outputs& outputs, int threads);
ResultState read_state_group(hid_t group);

}  // namespace mcsim
