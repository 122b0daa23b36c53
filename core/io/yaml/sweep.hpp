// Sweeps: grids of values, and tables whose columns set keys or label the rows.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/yaml/document.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {

/// Checks every point of the document's `sweep` and `wavelengths`. With neither, it is a plain
/// scenario.
Scenario read_study(const std::shared_ptr<Document>& document);

/// The value of `sweep` in the resolved text.
std::string sweep_text(const Scenario& study);

/// The values of a key whose type is a `keys::series`. None is there twice.
std::vector<double> read_series(const Node& node, const keys::Type& type, const LengthUnit& unit);

// The axes of a sweep as they are written, before the scenario says what their values mean.

struct GivenValue {
  std::string text;
  Location location;
};

/// {from, to, count}, whose values can be worked out once their key's dimension is known.
struct GivenRange {
  Node from, to;
  bool logarithmic = false;
};

/// The values of one key, or a column of a table that only labels its rows.
struct GivenColumn {
  /// For a label this is complete. For a key it has only a name so far, which is the key's path.
  SweepColumn column;
  Location location;
  /// Only a key has these. Those of a range all start as its `from`.
  std::vector<GivenValue> values{};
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

// In sweep_points.cpp.

/// Checks every point, and returns the first one with its Sweep. Any wavelengths are a last axis.
Scenario read_sweep_points(const std::shared_ptr<Document>& document, std::vector<GivenAxis> axes,
                           std::vector<double> wavelengths, const Location& location);

// Lists and ranges, in series.cpp.

/// Reads a range, and returns its count. The column gets only the first value, since the whole
/// sweep is not yet known to be small enough.
std::uint64_t read_range(const Node& node, GivenColumn& column);

/// Reads a list, and returns its length.
std::uint64_t read_list(const Node& node, GivenColumn& column);

/// Works out the values of a column's range.
void fill_range(GivenColumn& column, Dimension dimension, const LengthUnit& unit);

// Tables, in sweep_table.cpp.

/// Whether a column of this name sets a key.
bool names_key(std::string_view heading);

/// `node` names a CSV file.
GivenAxis read_table_file(const Node& node, Document& document);

/// `node` is a list of maps.
GivenAxis read_table_rows(const Node& node);

}  // namespace mcsim::scenario_io
