#include "core/io/yaml/phase.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "core/io/arrays/text_table.hpp"
#include "core/io/yaml/files.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr Range peaked_anisotropies{-0.999, 0.999};
constexpr Range table_values{0, 1e100};  // On any scale.
constexpr std::size_t max_table_rows = 100'000;
constexpr double end_tolerance = 1e-4;  // For angles that were converted from radians.

/// Throws, at the place of a row.
using RefuseRow = std::function<void(std::size_t row, const std::string& cause)>;

/// For angles that do not cover 0 to 180, what they seem to be instead.
std::string unit_advice(const std::vector<double>& angles) {
  const auto [least, most] = std::ranges::minmax(angles);
  if (std::abs(most - std::numbers::pi) < 0.01) return "; convert them from radians";
  return least < -0.99 && most <= 1 ? "; convert them from cosines" : "";
}

/// Checks rows that run in either direction, and makes them rise.
PhaseTable checked_table(PhaseTable table, const RefuseRow& refuse) {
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
    if (angles.size() < 2 || std::abs(angles[row] - end) > end_tolerance || neighbour <= 0 ||
        neighbour >= 180) {
      refuse(row, "the angles must cover 0 to 180 degrees, not " + covered + unit_advice(angles));
    }
    angles[row] = end;
  }
  if (falling) {
    std::ranges::reverse(angles);
    std::ranges::reverse(table.values);
  }
  if (!std::isfinite(phase_steps(table).mean_cosine()))
    refuse(0, "a phase function cannot be zero at every angle");
  return table;
}

PhaseTable read_table_file(const std::filesystem::path& file) {
  const volume_io::TextTable text = volume_io::read_text_table(file, 2 * max_table_rows);
  const RefuseRow refuse = [&](std::size_t row, const std::string& cause) {
    Location{file.native(), text.lines[row]}.fail(cause);
  };
  if (text.columns != 2) {
    refuse(0, "a phase function has two columns, the angle in degrees and the value, not " +
                  std::to_string(text.columns));
  }
  const double first_angle = text.values.front();
  if (text.doubtful_heading > 0 && end_tolerance < first_angle &&
      first_angle < 180 - end_tolerance) {
    Location{file.native(), text.doubtful_heading}.fail(
        "this row is not two plain numbers, and the rows after it do not cover 0 to 180 degrees");
  }
  PhaseTable table;
  for (std::size_t row = 0; row < text.lines.size(); ++row) {
    table.angles.push_back(text.values[2 * row]);
    table.values.push_back(text.values[2 * row + 1]);
  }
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

PhaseTable read_table(const Node& node, Context& context) {
  const Fields fields(node, {"type", "file", "angles", "values"});
  const Node& rows = fields.require_one_of(std::to_array<std::string_view>({"file", "angles"}));
  if (same_in_any_case(rows.key, "file")) {
    fields.refuse_both("file", "values");
    const std::filesystem::path file = read_path(rows, context.folder());
    PhaseTable table = reading_file(rows, [&] { return read_table_file(file); });
    warn_of_other_forms(table, {file.native()}, context);
    return table;
  }
  const Node& values = fields.require("values");
  PhaseTable table{read_quantities(rows, Dimension::angle, {}),
                   read_quantities(values, Dimension::none, {}, table_values)};
  if (table.angles.size() < 2 || table.angles.size() > max_table_rows) {
    rows.fail_expecting("a list of 2 to " + std::to_string(max_table_rows) + " angles");
  }
  if (table.values.size() != table.angles.size()) {
    values.fail_expecting("a list of " + std::to_string(table.angles.size()) +
                          ", one for each angle");
  }
  return checked_table(std::move(table), [&](std::size_t row, const std::string& cause) {
    rows.children[row].fail(cause);
  });
}

TwoTerm read_two_term(const Node& node) {
  const Fields fields(node, {"type", "g1", "g2", "fraction"});
  return {read_number(fields.require("g1"), peaked_anisotropies),
          read_number(fields.require("g2"), peaked_anisotropies),
          read_number(fields.require("fraction"), {0, 1})};
}

Gegenbauer read_gegenbauer(const Node& node) {
  constexpr Range alphas{-0.5, 20};
  const Fields fields(node, {"type", "g", "alpha"});
  const Node& alpha = fields.require("alpha");
  const Gegenbauer phase{read_number(fields.require("g"), peaked_anisotropies),
                         read_number(alpha, alphas)};
  if (phase.alpha == alphas.least) alpha.fail_expecting("above -0.5");
  return phase;
}

}  // namespace

Phase read_phase(const Node& node, Context& context) {
  const bool is_map = node.kind == Node::Kind::map;
  const Node* type_node = &node;
  if (is_map) {
    const Fields any_type(
        node, {"type", "g1", "g2", "fraction", "g", "alpha", "file", "angles", "values"});
    type_node = &any_type.require("type");
  }
  const std::string_view type = phase_types[read_choice(*type_node, phase_types)];
  if (type == "henyey_greenstein" || type == "rayleigh") {
    if (is_map) {
      const Fields no_parameters(node, {"type"});
    }
    return type == "rayleigh" ? Phase{Rayleigh{}} : Phase{HenyeyGreenstein{}};
  }
  if (!is_map)
    node.fail("this phase function has parameters; write {type: " + std::string(type) + ", ...}");
  if (type == "two_term") return read_two_term(node);
  if (type == "gegenbauer") return read_gegenbauer(node);
  return read_table(node, context);
}

}  // namespace mcsim::scenario_io
