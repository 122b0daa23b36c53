#include "core/io/yaml/sweep_axes.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/overrides.hpp"
#include "core/io/yaml/sweep_table.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::scenario_io {
namespace {

/// Returns its count. It has only its first value until the whole sweep is known to be small
/// enough.
std::uint64_t read_range(const Node& node, GivenColumn& column) {
  const Fields fields(node, {"from", "to", "count", "scale"});
  const Node& from = fields.require("from");
  const Node* scale = fields.find("scale");
  column.range = {
      from, fields.require("to"),
      scale && read_choice(*scale, std::to_array<std::string_view>({"linear", "log"})) == 1};
  column.values.push_back({from.scalar("a number"), from.location});
  return read_count(fields.require("count"), 1, max_cases);
}

/// Returns its length.
std::uint64_t read_list(const Node& node, GivenColumn& column) {
  if (node.kind != Node::Kind::list || node.children.empty()) {
    node.fail_expecting("a list of numbers, or {from, to, count}");
  }
  refuse_decimal_commas(node.children);
  for (const Node& item : node.children) {
    if (item.kind != Node::Kind::scalar) {
      item.fail_expecting("a number", item.kind == Node::Kind::list
                                          ? "sweep one item of a list, such as " + node.key + ".0"
                                          : "");
    }
    column.values.push_back({item.text, item.location});
  }
  return column.values.size();
}

GivenAxis read_grid_axis(const Node& node) {
  GivenColumn column{{canonical_path(node.key), "", {}}, node.location};
  const std::uint64_t size =
      node.kind == Node::Kind::map ? read_range(node, column) : read_list(node, column);
  return {column.column.name, size, {std::move(column)}};
}

/// Drops rounding error, so that a range holds 0.3 as it would be typed.
double rounded(double value) { return parse_double(rough_text(value, 12)).value_or(value); }

double linear_value(double from, double to, double step, double steps) {
  const double value = from + (to - from) * step / steps;
  if (value == std::trunc(value)) return value;  // A count keeps all its digits.
  return std::abs(value) < 1e-13 * std::abs(to - from) ? 0 : rounded(value);
}

double logarithmic_value(double from, double to, double step, double steps) {
  return rounded(from * portable_exp(portable_log(to / from) * step / steps));
}

}  // namespace

std::vector<GivenAxis> read_sweep_axes(const Node& node, Document& document) {
  if (node.kind == Node::Kind::scalar) return {read_table_file(node, document)};
  if (node.kind != Node::Kind::map)
    node.fail_expecting("a map from key paths to their values, or the path of a CSV file");
  std::vector<GivenAxis> axes;
  bool has_table = false;
  for (const Node* entry : distinct_entries(node)) {
    if (entry->kind == Node::Kind::null && entry->location.line == 0)
      continue;  // Dropped by --set.
    const bool is_file = same_in_any_case(entry->key, "file");
    if (!is_file && !same_in_any_case(entry->key, "rows")) {
      axes.push_back(read_grid_axis(*entry));
    } else if (std::exchange(has_table, true)) {
      entry->fail("a sweep has at most one table, as 'file' or as 'rows'");
    } else {
      axes.push_back(is_file ? read_table_file(*entry, document) : read_table_rows(*entry));
    }
    if (axes.size() > max_sweep_axes)
      entry->fail("a sweep has at most " + std::to_string(max_sweep_axes) + " axes");
  }
  return axes;
}

void warn_of_remarked_unit(const GivenColumn& column, Dimension dimension, const LengthUnit& unit,
                           Context& context) {
  const std::string& key = column.column.name;
  for (const auto& [text, location] : column.remarked_units) {
    const std::optional<Conversion> conversion = find_conversion(text, dimension, unit);
    if (!conversion || (conversion->decades == 0 && conversion->factor == 1)) continue;
    return context.warn(location, "this line names the unit " + in_quotes(text) + ", but " +
                                      in_quotes(key) + " was read in " + own_unit(dimension, unit) +
                                      "; put its unit in its heading, as in '" + key + " (" + text +
                                      ")'");
  }
}

void fill_range(GivenColumn& column, Dimension dimension, const LengthUnit& unit) {
  const GivenRange& range = column.range.value();
  constexpr double largest = 1e18;  // The key's own range is checked at each point.
  const Range ends{range.logarithmic ? 1e-30 : -largest, largest};
  for (const Node* end : {&range.from, &range.to}) {
    if (range.logarithmic && read_quantity(*end, dimension, unit, {-largest, largest}) <= 0) {
      end->fail_expecting("above 0 on a log scale");
    }
  }
  const double from = read_quantity(range.from, dimension, unit, ends);
  const double to = read_quantity(range.to, dimension, unit, ends);
  const std::size_t steps = column.values.size() - 1;
  for (std::size_t step = 1; step < steps; ++step) {
    column.values[step].text = number_text((range.logarithmic ? logarithmic_value : linear_value)(
        from, to, static_cast<double>(step), static_cast<double>(steps)));
  }
  if (steps > 0) column.values.back() = {range.to.text, range.to.location};
}

}  // namespace mcsim::scenario_io
