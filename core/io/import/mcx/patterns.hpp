// The patterns of an MCX source, in two dimensions or in three.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/io/import/mcx/array.hpp"

namespace mcsim::mcx {

using PatternShape = std::array<std::uint32_t, 3>;

/// `counts` are its pixels along each axis, as `where` gives them.
PatternShape pattern_shape(const std::array<double, 3>& counts, const Value& where);

/// One or more patterns of the same shape.
class Patterns {
 public:
  /// `source` is Optode.Source.
  Patterns(const Value& source, const PatternShape& shape);

  [[nodiscard]] std::size_t count() const { return count_; }
  /// The pixels of one, with the first axis fastest. They are not negative, and not all zero.
  [[nodiscard]] std::vector<double> pixels(std::size_t number) const;

 private:
  Value place_;
  std::size_t count_;
  Array values_;
};

}  // namespace mcsim::mcx
