#include "core/io/import/mcx/patterns.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/scenario.hpp"

namespace mcsim::mcx {
namespace {

std::uint64_t pixel_count(const PatternShape& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

/// SrcNum, or else the first size of an embedded array that holds that many patterns.
std::size_t pattern_count(const Value& source, std::uint64_t pixels) {
  const std::optional<Value> given = source.find("SrcNum");
  if (given && given->number() > 1) return given->whole_number(1, max_sources);
  const std::optional<Value> sizes = source.require("Pattern").find("_ArraySize_");
  if (!sizes || !sizes->is_list()) return 1;
  const std::vector<double> all = sizes->all_numbers();
  double rest = 1;
  for (std::size_t axis = 1; axis < all.size(); ++axis) rest *= all[axis];
  return all.size() > 2 && rest == static_cast<double>(pixels)
             ? sizes->items()[0].whole_number(1, max_sources)
             : 1;
}

Array read_values(const Value& pattern, std::uint64_t count) {
  pattern.ignore({"Nx", "Ny", "Nz", "_ArraySize_"});
  if (pattern.find("_ArrayType_")) return read_embedded_array(pattern, count);
  const Value data = pattern.require("Data");
  return data.is_text() ? read_raw_array(data, element_type("single", data), count)
                        : read_listed_array(data, count);
}

}  // namespace

PatternShape pattern_shape(const std::array<double, 3>& counts, const Value& where) {
  const auto is_count = [](double count) { return count >= 1 && count == std::floor(count); };
  if (!std::ranges::all_of(counts, is_count)) {
    where.fail(
        "a pattern's pixels are counted by the fourth number of Param1 and of Param2, or for "
        "pattern3d by the first three of Param1");
  }
  if (counts[0] * counts[1] * counts[2] > (counts[2] > 1 ? max_emitting_voxels : max_pixels)) {
    where.fail("a pattern has at most " + std::to_string(max_pixels) + " pixels, or " +
               std::to_string(max_emitting_voxels) + " voxels");
  }
  return {static_cast<std::uint32_t>(counts[0]), static_cast<std::uint32_t>(counts[1]),
          static_cast<std::uint32_t>(counts[2])};
}

Patterns::Patterns(const Value& source, const PatternShape& shape)
    : place_(source.require("Pattern")),
      count_(pattern_count(source, pixel_count(shape))),
      values_(read_values(place_, count_ * pixel_count(shape))) {}

std::vector<double> Patterns::pixels(std::size_t number) const {
  const std::string name = count_ > 1 ? "pattern " + std::to_string(number + 1) : "the pattern";
  std::vector<double> pixels(values_.size() / count_);
  for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
    // A pixel's values in all the patterns lie together.
    pixels[pixel] = values_[pixel * count_ + number];
    if (!(pixels[pixel] >= 0 && pixels[pixel] < 1e38)) {
      place_.fail(name +
                  " has a pixel that is negative or no finite number; run its positive and "
                  "negative parts apart, and subtract");
    }
  }
  if (std::ranges::max(pixels) == 0) place_.fail(name + " needs at least one pixel above 0");
  return pixels;
}

}  // namespace mcsim::mcx
