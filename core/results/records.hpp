// Detected histories, one by one.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/results/sums.hpp"

namespace mcsim {

/// A history as it leaves into one detector.
struct Record {
  std::uint64_t history;
  std::uint32_t detector;
  float weight, time;
  std::array<float, 3> position, direction;

  bool operator==(const Record&) const = default;
};

/// All the records of a range of one case's histories, by history and then by detector.
struct RecordBlock {
  std::uint64_t case_number = 0;
  HistoryRange range;
  std::vector<Record> records;
  std::vector<float> paths;  ///< By record and then by material.
};

}  // namespace mcsim
