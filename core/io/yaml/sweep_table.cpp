// The axis of a sweep that is the rows of a table, in a CSV file or in place.
#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/io/arrays/headed_table.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/yaml/sweep.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_columns = 4096;
constexpr std::string_view key_example = "such as materials.tissue.mua";

/// Splits "wavelength (nm)" or "wavelength [nm]".
SweepColumn name_and_units(std::string_view heading) {
  const std::size_t open = heading.ends_with(')')
                               ? heading.rfind('(')
                               : (heading.ends_with(']') ? heading.rfind('[') : 0);
  if (open == 0 || open == std::string_view::npos) return {std::string(heading), "", {}};
  const std::string units = without_blanks(heading.substr(open + 1, heading.size() - open - 2));
  return {std::string(heading.substr(0, heading.find_last_not_of(' ', open - 1) + 1)),
          units == "-" || units == "1" ? "" : units,
          {}};
}

/// Tells the header from titles above it, which may well hold a full stop.
bool marks_header(std::string_view heading) {
  const std::string name = name_and_units(heading).name;
  const std::string_view section = std::string_view(name).substr(0, name.find('.'));
  const bool is_sentence = name.ends_with('.') || name.find(". ") != std::string::npos;
  return names_key(name) && !is_sentence && find_in_any_case(section, keys::scenario().names());
}

/// Whether a result's group can hold an array of this name already.
bool belongs_to_results(std::string_view name) {
  for (const std::string_view ending : {"_errors", "_bounds", "_names"}) {
    if (name.ends_with(ending))
      return belongs_to_results(name.substr(0, name.size() - ending.size()));
  }
  constexpr auto others = std::to_array<std::string_view>(
      {"value", "source", "detector", "pair", "pair_source", "pair_detector", "energy", "group"});
  // A column may have the name of a later axis. In a tally with that axis it gets "sweep." in
  // front.
  const auto released_axes =
      std::span(words(AxisKind{})).first(static_cast<std::size_t>(AxisKind::region));
  return std::ranges::count(others, name) + std::ranges::count(released_axes, name) +
             std::ranges::count(describe_outputs(Scenario{}).summary, name, &Output::name) >
         0;
}

void check_label_name(const std::string& name, const Location& location) {
  constexpr auto likely_keys = std::to_array<std::string_view>(
      {"mua", "mus", "musp", "g", "n", "thickness", "radius", "na", "seed"});
  check_name(name, location);
  if (belongs_to_results(name)) {
    location.fail("results use the name " + in_quotes(name) +
                  " themselves; give this column another");
  }
  if (find_in_any_case(name, likely_keys) || find_in_any_case(name, keys::scenario().names())) {
    location.fail("the column " + in_quotes(name) +
                  " would only label the rows; to set a key give its whole path, " +
                  std::string(key_example) + ", and otherwise another name");
  }
}

/// "760", "760 nm" or "760nm", but not "1st" or a date.
std::optional<LeadingNumber> label_number(std::string_view text) {
  const auto number = leading_number(text);
  if (!number || number->rest.empty()) return number;
  const bool is_spaced = !is_digit(text[text.size() - number->rest.size() - 1]);
  const bool is_length = find_conversion(number->rest, Dimension::length, {}).has_value();
  return is_spaced || is_length ? number : std::nullopt;
}

/// Turns a label's texts into numbers. False for a column of words, which results leave out.
bool read_label(GivenColumn& label) {
  const std::vector<GivenValue> cells = std::exchange(label.values, {});
  const auto numbers = std::ranges::count_if(
      cells, [](const GivenValue& cell) { return label_number(cell.text).has_value(); });
  if (2 * numbers < std::ssize(cells)) return false;
  SweepColumn& column = label.column;
  check_label_name(column.name, label.location);
  for (const auto& [text, location] : cells) {
    const auto number = label_number(text);
    if (!number)
      location.fail(in_quotes(column.name) + " holds numbers, but this row has " +
                    (text.empty() ? "none" : in_quotes(text)));
    if (column.values.empty() && column.units.empty()) column.units = number->rest;
    if (!number->rest.empty() && number->rest != column.units) {
      location.fail(in_quotes(text) + " has another unit than the rest of " +
                    in_quotes(column.name) + "; labels are not converted");
    }
    column.values.push_back(number->value);
  }
  if (!is_utf8(column.units) || std::ranges::any_of(column.units, is_control)) {
    label.location.fail("the unit of " + in_quotes(column.name) +
                        " is not plain UTF-8 text; save the file as UTF-8");
  }
  if (column.units.empty()) column.units = "1";
  return true;
}

void read_key(GivenColumn& key) {
  key.column.name = canonical_path(key.column.name);
  for (auto& [text, location] : key.values) {
    if (text.empty()) location.fail("this row has no value for " + in_quotes(key.column.name));
    if (is_plain_number(text) && !key.column.units.empty()) text += " " + key.column.units;
  }
}

/// The unit in a cell of a row of units: without brackets, and empty for a pure number.
std::string unit_in_cell(std::string_view cell) {
  constexpr auto no_units = std::to_array<std::string_view>(
      {"-", "--", "\u2013", "\u2014", "1", "none", "unitless", "dimensionless"});
  if ((cell.starts_with('(') && cell.ends_with(')')) ||
      (cell.starts_with('[') && cell.ends_with(']')))
    cell = cell.substr(1, cell.size() - 2);
  const std::string unit = without_blanks(cell);
  return find_in_any_case(unit, no_units) ? "" : unit;
}

/// Whether the first row gives the columns' units. "1/cm" is a value too, and "-" may be a missing
/// one, so some unit must stand above a plain number, and no key's cell may be anything but a unit.
bool starts_with_units(const std::vector<GivenColumn>& columns) {
  bool differs = false;
  for (const GivenColumn& column : columns) {
    if (column.values.size() < 2) return false;
    const std::string &cell = column.values[0].text, unit = unit_in_cell(cell);
    if (!unit.empty() && !is_unit(unit) && names_key(column.column.name)) return false;
    if (leading_number(unit) && !unit.starts_with("1/")) return false;
    differs = differs || (!unit.empty() && is_plain_number(column.values[1].text));
  }
  return differs;
}

/// Moves the first row into the columns' units.
void take_row_of_units(std::vector<GivenColumn>& columns, Context& context) {
  const auto could_be_value = [](const GivenColumn& column) {
    return !is_plain_number(column.values[1].text) || leading_number(column.values[0].text);
  };
  if (std::ranges::all_of(columns, could_be_value)) {
    context.warn(
        columns[0].values[0].location,
        "this row was read as the columns' units; if it holds values, write '1/' as '1 /', "
        "and if not, move the units into the headings, in brackets");
  }
  for (GivenColumn& column : columns) {
    const std::string unit = unit_in_cell(column.values[0].text);
    std::string& units = column.column.units;
    if (!unit.empty() && !units.empty() && unit != units) {
      column.values[0].location.fail("this row gives " + in_quotes(column.column.name) +
                                     " the unit " + in_quotes(unit) + ", but its heading has " +
                                     in_quotes(units));
    }
    if (units.empty()) units = unit;
    column.values.erase(column.values.begin());
  }
}

/// Gives each key that has plain numbers the units that `remarks` name. A unit that follows a
/// number, or that some column has, is taken to be about something else.
void note_remarked_units(const std::vector<volume_io::Remark>& remarks, std::string_view file,
                         std::vector<GivenColumn>& columns) {
  std::set<std::string> seen;
  for (const GivenColumn& column : columns) seen.insert(lower_case(column.column.units));
  std::vector<GivenValue> units;
  for (const auto& [line, text] : remarks) {
    bool follows_number = false;
    for (const std::string_view word : words_of(text, " \t,;:.|=#\"()[]")) {
      if (!follows_number && word.size() > 1 && is_unit(word) &&
          seen.insert(lower_case(word)).second)
        units.push_back({std::string(word), {file, line}});
      follows_number = is_plain_number(word);
    }
  }
  for (GivenColumn& column : columns) {
    if (column.column.units.empty() && is_plain_number(column.values.back().text))
      column.remarked_units = units;
  }
}

/// Each of `columns` has its heading, and the text of each row.
GivenAxis table_axis(std::vector<GivenColumn> columns, const Location& location) {
  if (columns.size() > max_columns)
    location.fail("a table has at most " + std::to_string(max_columns) + " columns");
  GivenAxis axis;
  for (GivenColumn& column : columns) {
    if (names_key(column.column.name)) {
      read_key(column);
      axis.size = column.values.size();
    } else if (!read_label(column)) {
      continue;
    } else if (axis.name.empty()) {
      axis.name = column.column.name;
    }
    if (std::ranges::any_of(axis.columns, [&](const GivenColumn& other) {
          return other.column.name == column.column.name;
        })) {
      column.location.fail("the column " + in_quotes(column.column.name) + " is repeated");
    }
    axis.columns.push_back(std::move(column));
  }
  if (axis.size == 0)
    location.fail("the table changes nothing, since no column is named by a key path, " +
                  std::string(key_example));
  if (axis.name.empty()) axis.name = "row";
  return axis;
}

}  // namespace

bool names_key(std::string_view heading) {
  if (heading.find('.') != std::string_view::npos) return true;
  const auto index = find_in_any_case(heading, keys::scenario().names());
  if (!index) return false;
  const keys::Type& type = keys::scenario().rows()[*index].type;
  const keys::Type::Kind kind =
      type.kind == keys::Type::Kind::either ? type.parts.front().kind : type.kind;
  return kind == keys::Type::Kind::number || kind == keys::Type::Kind::count;
}

GivenAxis read_table_file(const Node& node, Document& document) {
  const std::filesystem::path file = read_path(node, document.context.folder());
  const volume_io::HeadedTable table = reading_file(node, [&] {
    return volume_io::read_headed_table(file, marks_header,
                                        "a key path, " + std::string(key_example));
  });
  const std::string& name = document.file_names.emplace_back(file.string());
  const Location header{name, table.header_line};
  std::vector<GivenColumn> columns;
  for (std::size_t index = 0; index < table.headings.size(); ++index) {
    GivenColumn column{name_and_units(table.headings[index]), header};
    for (const auto& [line, cells] : table.rows)
      column.values.push_back({cells[index], {name, line}});
    columns.push_back(std::move(column));
  }
  for (const auto& [line, doubt] : table.doubts) document.context.warn({name, line}, doubt);
  if (starts_with_units(columns)) take_row_of_units(columns, document.context);
  note_remarked_units(table.remarks, name, columns);
  return table_axis(std::move(columns), header);
}

GivenAxis read_table_rows(const Node& node) {
  if (node.kind != Node::Kind::list || node.children.empty())
    node.fail_expecting("a list of rows, each {key: value, ...}");
  std::vector<GivenColumn> columns;
  std::vector<std::string_view> headings;
  for (const Node* entry : distinct_entries(node.children.front())) {
    columns.push_back({{entry->key, "", {}}, entry->location});
    headings.push_back(entry->key);
  }
  std::size_t rows = 0;
  for (const Node& row : node.children) {
    for (const Node* entry : distinct_entries(row)) {
      refuse_split_value(*entry);
      const auto heading = std::ranges::find(headings, entry->key);
      if (heading == headings.end())
        entry->fail(unknown_word("column", entry->key, headings) +
                    " Every row has the keys of the first.");
      columns[heading - headings.begin()].values.push_back(
          {entry->scalar("a single value"), entry->location});
    }
    ++rows;
    for (const GivenColumn& column : columns) {
      if (column.values.size() < rows)
        row.fail("this row has no value for " + in_quotes(column.column.name));
    }
  }
  return table_axis(std::move(columns), node.location);
}

}  // namespace mcsim::scenario_io
