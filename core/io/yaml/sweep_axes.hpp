// The axes of a sweep as they are written, before the scenario says what their values mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/yaml/document.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {

struct GivenValue {
  std::string text;
  Location location;
};

/// {from, to, count}, whose values can be worked out once their key's dimension is known.
struct GivenRange {
  Node from, to;
  bool logarithmic = false;
};

struct GivenColumn {
  SweepColumn column;  ///< A label's is whole; a key's has only its name, the key's path.
  Location location;
  std::vector<GivenValue> values{};  ///< Of a key. At first, a range's are all its `from`.
  std::optional<GivenRange> range{};
  /// If a table gives this key plain numbers with no unit: the units that its titles and comments
  /// name, one of which may be meant.
  std::vector<GivenValue> remarked_units{};

  [[nodiscard]] bool is_key() const { return !values.empty(); }
};

struct GivenAxis {
  std::string name;
  std::uint64_t size = 0;
  std::vector<GivenColumn> columns;
};

/// Of the value of `sweep`. There may be none, after --set has dropped them.
std::vector<GivenAxis> read_sweep_axes(const Node& node, Document& document);

/// Warns if the column's plain numbers were read in another unit than one that its file names.
void warn_of_remarked_unit(const GivenColumn& column, Dimension dimension, const LengthUnit& unit,
                           Context& context);

/// Works out the values of a column's range.
void fill_range(GivenColumn& column, Dimension dimension, const LengthUnit& unit);

}  // namespace mcsim::scenario_io
