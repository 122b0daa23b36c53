// A phase function as a table, in a file or in place, with or without its scattering matrix.
#include <algorithm>
#include <cmath>
#include <locale>
#include <numbers>
#include <utility>

#include "core/io/arrays/text_table.hpp"
#include "core/io/yaml/phase.hpp"

namespace mcsim::scenario_io {
namespace {

/// An element of the scattering matrix.
struct MatrixColumn {
  std::string_view key, indices;
  std::vector<double> PhaseTable::*values;
};

constexpr std::array<MatrixColumn, 6> matrix_columns{{{"values", "11", &PhaseTable::values},
                                                      {"s12", "12", &PhaseTable::s12},
                                                      {"s22", "22", &PhaseTable::s22},
                                                      {"s33", "33", &PhaseTable::s33},
                                                      {"s34", "34", &PhaseTable::s34},
                                                      {"s44", "44", &PhaseTable::s44}}};

/// How far the first and last angles of a table may be from 0 and 180 degrees.
double end_tolerance() { return -keys::phase()["angles"].type.item().range.least; }

/// Throws an InputError at the place of a row.
using RefuseRow = std::function<void(std::size_t row, const std::string& cause)>;

/// Says what angles that do not cover 0 to 180 degrees seem to be instead.
std::string unit_advice(const std::vector<double>& angles) {
  const auto [least, most] = std::ranges::minmax(angles);
  if (std::abs(most - std::numbers::pi) < 0.01) return "; convert them from radians";
  return least < -0.99 && most <= 1 ? "; convert them from cosines" : "";
}

void check_matrix(const PhaseTable& table, const RefuseRow& refuse) {
  constexpr double rounding = 0.03;  // Enough for elements that have three digits.
  for (std::size_t row = 0; row < table.s12.size(); ++row) {
    const auto is_zero = [&](const MatrixColumn& column) {
      return (table.*column.values).empty() || (table.*column.values)[row] == 0;
    };
    if (table.values[row] > 0 ? ratios_in_row(table, row).is_physical(rounding)
                              : std::ranges::all_of(matrix_columns, is_zero))
      continue;
    refuse(row, "at " + number_text(table.angles[row]) +
                    " degrees the matrix of this 'phase' could make light more than fully "
                    "polarised; its elements must be on the scale of S11, and not divided by it");
  }
}

/// Checks rows that run in either direction, and makes them rise.
PhaseTable checked_table(PhaseTable table, const RefuseRow& refuse) {
  const Range& table_values = keys::phase()["values"].type.item().range;
  std::vector<double>& angles = table.angles;
  const bool falling = angles.front() > angles.back();
  for (std::size_t row = 0; row < angles.size(); ++row) {
    if (row > 0 && (falling ? angles[row] >= angles[row - 1] : angles[row] <= angles[row - 1])) {
      refuse(row, "the angles come first, and must all rise or all fall, but " +
                      number_text(angles[row]) + " follows " + number_text(angles[row - 1]));
    }
    if (table.values[row] < table_values.least || table.values[row] > table_values.most) {
      refuse(row, "a phase function must be from 0 to " + number_text(table_values.most) +
                      ", not " + number_text(table.values[row]));
    }
  }
  const std::string covered = number_text(angles.front()) + " to " + number_text(angles.back());
  for (const std::size_t row : {std::size_t{0}, angles.size() - 1}) {
    const double end = (row == 0) == falling ? 180 : 0;
    const double neighbour = angles.size() > 2 ? angles[row == 0 ? 1 : row - 1] : 90;
    if (angles.size() < 2 || std::abs(angles[row] - end) > end_tolerance() || neighbour <= 0 ||
        neighbour >= 180) {
      refuse(row, "the angles must cover 0 to 180 degrees, not " + covered + unit_advice(angles));
    }
    angles[row] = end;
  }
  check_matrix(table, refuse);
  if (falling) {
    std::ranges::reverse(angles);
    for (const MatrixColumn& column : matrix_columns) std::ranges::reverse(table.*column.values);
  }
  if (!std::isfinite(phase_steps(table).mean_cosine()))
    refuse(0, "a phase function cannot be zero at every angle");
  return table;
}

/// A column of a file that holds an element, perhaps as in "-F12/F11".
struct FileColumn {
  std::size_t place;
  std::string indices;
  bool is_negated = false, is_ratio = false;
};

/// Removes a name such as "s12" or "f_12" from the start of `text`, and returns its two indices.
/// They are empty if the text starts with no such name.
std::string take_element(std::string_view& text) {
  if (text.find_first_of("sfpm") != 0) return "";
  std::string_view rest = text.substr(1);
  take_prefix(rest, "_");
  const std::string_view indices = rest.substr(0, rest.find_first_not_of("0123456789"));
  if (indices.size() != 2 || indices.find_first_not_of("1234") != std::string_view::npos) return "";
  text = rest.substr(2);
  return std::string(indices);
}

/// Removes a divisor such as "/s11" from the start of `text`, and returns whether there was one.
bool take_divisor(std::string_view& text) {
  std::string_view rest = text;
  take_prefix(rest, " ");
  if (!take_prefix(rest, "/")) return false;
  take_prefix(rest, " ");
  if (take_element(rest) != "11") return false;
  text = rest;
  return true;
}

/// The elements that a text names, placed in their order from the second column on.
std::vector<FileColumn> elements_named(std::string_view text) {
  const std::string lower = " " + lower_case(text.substr(0, 1000));
  std::vector<FileColumn> found;
  for (std::string_view rest = std::string_view(lower).substr(1); !rest.empty();) {
    const std::string_view before(lower.data(), lower.size() - rest.size());
    const bool is_in_word =
        std::isalnum(before.back(), std::locale::classic()) || before.back() == '_';
    if (const std::string indices = is_in_word ? "" : take_element(rest); indices.empty()) {
      rest.remove_prefix(1);
    } else {
      const bool is_negated = before.ends_with('-') || before.ends_with("\u2212");
      found.push_back({found.size() + 1, indices, is_negated, take_divisor(rest)});
    }
  }
  return found;
}

/// What a line above the rows says of the columns; nothing if it is no heading of a matrix.
std::vector<FileColumn> columns_headed(const Location& place, std::string_view line,
                                       std::size_t count) {
  line.remove_prefix(std::min(line.find_first_not_of("#%,; \t"), line.size()));
  std::vector<FileColumn> named = elements_named(line), placed;
  if (named.empty() || named.size() + 1 == count) return named;
  const std::vector<std::string_view> cells = volume_io::cells_of(line);
  if (cells.size() != count) {
    place.fail("this line names " + std::to_string(named.size()) +
               " elements of a matrix, but the rows have " + std::to_string(count - 1) +
               " numbers after the angle; give each column one heading");
  }
  for (std::size_t column = 1; column < count; ++column) {
    named = elements_named(cells[column]);
    if (named.size() == 1) placed.emplace_back(named.front()).place = column;
  }
  return placed;
}

std::vector<FileColumn> columns_of_file(const volume_io::TextTable& text, const std::string& file) {
  if (text.columns == 2) return elements_named("S11");
  for (auto remark = text.remarks.rbegin(); remark != text.remarks.rend(); ++remark) {
    if (remark->line >= text.lines.front()) continue;
    const Location place{file, remark->line};
    const std::vector<FileColumn> found = columns_headed(place, remark->text, text.columns);
    if (found.empty()) continue;
    for (const MatrixColumn& column : matrix_columns) {
      const auto count = std::ranges::count(found, column.indices, &FileColumn::indices);
      const bool is_needed = column.key == "values" || column.key == "s12" || column.key == "s33";
      if (count > 1 || (count == 0 && is_needed)) {
        place.fail(
            "a scattering matrix needs one column each of S11, S12 and S33, and no element "
            "twice, but these headings have " +
            std::to_string(count) + " of S" + std::string(column.indices));
      }
    }
    return found;
  }
  if (text.columns == 5) return elements_named("S11 S12 S33 S34");
  if (text.columns == 7) return elements_named("S11 S12 S22 S33 S34 S44");
  Location{file, text.lines.front()}.fail(
      "a phase function has two columns, the angle in degrees and the value, not " +
      std::to_string(text.columns) +
      "; with a scattering matrix it has 5 or 7, or headings such as S11, S12 and S33");
}

PhaseTable table_of_columns(const volume_io::TextTable& text, const std::vector<FileColumn>& held) {
  PhaseTable table;
  for (std::size_t row = 0; row < text.lines.size(); ++row) {
    const double* const cells = &text.values[row * text.columns];
    table.angles.push_back(cells[0]);
    for (const auto& [key, indices, values] : matrix_columns) {
      const auto found = std::ranges::find(held, indices, &FileColumn::indices);
      if (found == held.end()) continue;
      const double scale = found->is_ratio && key != "values" ? table.values[row] : 1;
      (table.*values).push_back(cells[found->place] * (found->is_negated ? -scale : scale));
    }
  }
  return table;
}

/// A file may list the whole matrix. Kernels have only the two blocks on its diagonal.
void check_other_elements(const volume_io::TextTable& text, const std::vector<FileColumn>& held,
                          const PhaseTable& table, const RefuseRow& refuse) {
  for (const FileColumn& column : held) {
    if ((column.indices[0] < '3') == (column.indices[1] < '3')) continue;
    for (std::size_t row = 0; row < text.lines.size(); ++row) {
      const double value = text.values[row * text.columns + column.place];
      if (std::abs(value) > 0.05 * (column.is_ratio ? 1 : table.values[row]))
        refuse(row, "S" + column.indices +
                        " is not 0, so these scatterers are aligned or chiral, which mcsim cannot "
                        "follow; remove that column to do without it");
    }
  }
}

PhaseTable read_phase_file(const std::filesystem::path& file) {
  const volume_io::TextTable text =
      volume_io::read_text_table(file, 8 * keys::phase()["angles"].type.most);
  const RefuseRow refuse = [&](std::size_t row, const std::string& cause) {
    Location{file.native(), text.lines[row]}.fail(cause);
  };
  if (const std::size_t most = keys::phase()["angles"].type.most; text.lines.size() > most)
    refuse(most, "a phase function has at most " + std::to_string(most) + " rows");
  const std::vector<FileColumn> held = columns_of_file(text, file.native());
  const double first_angle = text.values.front();
  if (text.doubtful_heading > 0 && end_tolerance() < first_angle &&
      first_angle < 180 - end_tolerance()) {
    Location{file.native(), text.doubtful_heading}.fail(
        "this row is not " + (text.columns == 2 ? "two" : std::to_string(text.columns)) +
        " plain numbers, and the rows after it do not cover 0 to 180 degrees");
  }
  PhaseTable table = table_of_columns(text, held);
  check_other_elements(text, held, table, refuse);
  return checked_table(std::move(table), refuse);
}

/// Tables are also published per angle and as cumulative sums, and both of those start at zero.
void warn_of_other_forms(const PhaseTable& table, const Location& file, Context& context) {
  const std::vector<double>& values = table.values;
  const double negligible = 1e-9 * std::ranges::max(values);  // The sine of pi is not quite zero.
  if (values.front() > negligible || values.size() < 3) return;
  const std::string read_as = "the values of this phase 'file' were read as per solid angle, but ";
  if (values.back() <= negligible) {
    context.warn(
        file, read_as + "they are 0 at both ends; if they are per angle, divide them by its sine");
  } else if (std::ranges::is_sorted(values)) {
    context.warn(
        file,
        read_as +
            "they only rise from 0; if they are cumulative, give their slope against the cosine");
  }
}

}  // namespace

PhaseTable read_phase_table(const Fields& fields, Context& context) {
  const Node& rows = fields.require_choice();
  for (const MatrixColumn& column : std::span(matrix_columns).subspan(1))
    fields.check_needs(column.key);
  if (same_in_any_case(rows.key, "file")) {
    fields.refuse_conflicts();
    const std::filesystem::path file = read_path(rows, context.folder());
    PhaseTable table = reading_file(rows, [&] { return read_phase_file(file); });
    warn_of_other_forms(table, {file.native()}, context);
    return table;
  }
  PhaseTable table{read_quantities(rows, Dimension::angle, {}), {}};
  check_length(rows, fields.type_of("angles"), "angles");
  for (const auto& [key, indices, values] : matrix_columns) {
    const Node* const column = key == "values" ? &fields.require(key) : fields.find(key);
    if (!column) continue;
    table.*values = read_items(*column, fields.type_of(key));
    if ((table.*values).size() != table.angles.size()) {
      column->fail_expecting("a list of " + std::to_string(table.angles.size()) +
                             ", one for each angle");
    }
  }
  return checked_table(std::move(table), [&](std::size_t row, const std::string& cause) {
    rows.children[row].fail(cause);
  });
}

void put_phase_table(MapWriter& out, const PhaseTable& table) {
  out.put("angles", list_text(table.angles));
  for (const auto& [key, indices, values] : matrix_columns) {
    if (!(table.*values).empty()) out.put(key, list_text(table.*values));
  }
}

}  // namespace mcsim::scenario_io
