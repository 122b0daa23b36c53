// Reads the bins of a result's tallies in blocks, so that a file of any size takes little memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace mcsim {

/// Neighbouring elements of a tally, which are numbered in C order over all its axes, those of a
/// study included.
struct TallyBlock {
  std::uint64_t first = 0;
  std::vector<double> values, errors;

  [[nodiscard]] std::uint64_t end() const { return first + values.size(); }
};

/// Calls `visit` with blocks in rising order. It returns the next element that it wants, at or past
/// the block's end; the next block holds that one, and may begin before it. Throws InputError if
/// the file is missing or damaged, or has no such tally.
void scan_tally(const std::filesystem::path& file, const std::string& name,
                const std::function<std::uint64_t(const TallyBlock&)>& visit);

}  // namespace mcsim
