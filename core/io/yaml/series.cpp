// Series of values, as lists or as {from, to, count}: for sweeps, wavelengths and frequencies.
#include <cmath>
#include <set>

#include "core/io/yaml/sweep.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::scenario_io {
namespace {

/// The values of a range are rounded to this many digits, so that it holds 0.3 as it would be
/// typed.
constexpr int range_digits = 12;

double linear_value(double from, double to, double step, double steps) {
  const double value = from + (to - from) * step / steps;
  if (value == std::trunc(value)) return value;  // A count keeps all its digits.
  return std::abs(value) < 1e-13 * std::abs(to - from) ? 0 : round_to_digits(value, range_digits);
}

double logarithmic_value(double from, double to, double step, double steps) {
  return round_to_digits(from * portable_exp(portable_log(to / from) * step / steps), range_digits);
}

}  // namespace

std::uint64_t read_range(const Node& node, GivenColumn& column) {
  const Fields fields(node, keys::sweep_range());
  const Node& from = fields.require("from");
  column.range = {from, fields.require("to"), fields.whole("scale") == 1};
  column.values.push_back({from.scalar("a number"), from.location});
  return fields.whole("count");
}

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

std::vector<double> read_series(const Node& node, const keys::Type& type, const LengthUnit& unit) {
  const keys::Type& list = type.parts.front();
  GivenColumn column{{}, node.location};
  if (node.kind == Node::Kind::map) {
    const std::uint64_t count = read_range(node, column);
    if (count > list.most)
      node.fail(node.label() + " has at most " + std::to_string(list.most) + " values");
    column.values.resize(count, column.values.front());
    fill_range(column, list.item().dimension, unit);
  } else if (node.kind == Node::Kind::scalar) {
    column.values.push_back({node.text, node.location});
  } else {
    read_list(node, column);
    check_length(node, list, "values");
  }
  std::vector<double> values;
  std::set<double> seen;
  for (const auto& [text, location] : column.values) {
    values.push_back(read_quantity(scalar_node(location, node.key, text), list.item().dimension,
                                   unit, list.item().range));
    if (!seen.insert(values.back()).second) location.fail(node.label() + " has " + text + " twice");
  }
  return values;
}

}  // namespace mcsim::scenario_io
