#pragma once

#include <cstdint>

#include "core/results/sums.hpp"

namespace mcsim {

/// Part `index` of `count` equal parts of every case's histories.
struct Shard {
  std::uint64_t index = 0, count = 1;

  [[nodiscard]] HistoryRange of(std::uint64_t histories) const {
    const auto cut = [&](std::uint64_t part) {
      return static_cast<std::uint64_t>(Uint128{histories} * part / count);
    };
    return {cut(index), cut(index + 1)};
  }
};

}  // namespace mcsim
