#include "app/commands/result_text.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "app/text.hpp"

namespace mcsim::app {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t most_cases = 20;
constexpr std::size_t most_readings = 32;

/// Returns the value, with a blank in place of a plus sign, and the error. The value has the digits
/// that its error supports. An error below `least_plain_error` may get an exponent.
std::pair<std::string, std::string> digits_of(const Estimate& estimate, double least_plain_error) {
  const auto [value, error] = estimate;
  if (std::isnan(error)) return {fmt::format("{: .6g}", value), "unknown"};
  if (error >= least_plain_error && error < 100) {
    const int decimals = 1 - static_cast<int>(std::floor(std::log10(error)));  // Two of its digits.
    return {fmt::format("{: .{}f}", value, decimals), fmt::format("{:.{}f}", error, decimals)};
  }
  const double supported =
      value != 0 && error > 0 ? 2 + std::floor(std::log10(std::abs(value) / error)) : 9;
  return {fmt::format("{: .{}g}", value, static_cast<int>(std::clamp(supported, 2.0, 9.0))),
          fmt::format("{:.2g}", error)};
}

std::string format_estimate(const Estimate& estimate) {
  if (std::isnan(estimate.value)) return "not run";
  const auto [value, error] = digits_of(estimate, 1e-8);
  return fmt::format("{:<15} +/- {}", value, error);
}

/// A table has no room for nine digits of a value that only rounding disturbs.
std::string format_cell(const Estimate& estimate) {
  const auto [value, error] = estimate;
  if (std::isnan(value)) return "-";
  if (std::isnan(error) || error <= 1e-7 * std::abs(value)) return fmt::format("{:.6g}", value);
  const auto [shown, uncertainty] = digits_of(estimate, 1e-7);
  return shown.substr(shown.starts_with(' ') ? 1 : 0) + " +/- " + uncertainty;
}

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// The first row is the heading. A last line counts the rows, of `total`, that were left out.
std::string format_table(const std::vector<Row>& rows, std::uint64_t total, const char* noun) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      text += row[i] + std::string(widths[i] + 2 - characters_in(row[i]), ' ');
    }
    text += row.back() + '\n';
  }
  const std::uint64_t rest = total - (rows.size() - 1);
  if (rest == 0) return text;
  return text +
         fmt::format("... and {} more {}{}\n", format_count(rest), noun, rest == 1 ? "" : "s");
}

/// A table of many keys would push the results off the screen.
std::span<const SweepColumn> shown_columns(const AxisEntry& axis) {
  return std::span(axis.columns).first(axis.columns.size() > 2 ? 0 : axis.columns.size());
}

Row case_heading(const ResultOverview& overview) {
  Row row;
  for (const AxisEntry& axis : overview.case_axes) {
    row.push_back(axis.name);
    for (const SweepColumn& column : shown_columns(axis)) row.push_back(column.name);
  }
  return row;
}

Row case_cells(const ResultOverview& overview, std::uint64_t number) {
  Row row;
  std::uint64_t stride = overview.cases.size();
  for (const AxisEntry& axis : overview.case_axes) {
    stride /= axis.count;
    const std::uint64_t index = number / stride % axis.count;
    row.push_back(axis.labels.empty() ? fmt::format("{:g}", axis.values.at(index))
                                      : axis.labels[index]);
    for (const SweepColumn& column : shown_columns(axis)) {
      row.push_back(fmt::format("{:g}", column.values[index]));
    }
  }
  return row;
}

/// Values that are zero in every case get a line in place of a column.
std::string format_cases(const ResultOverview& overview) {
  const std::vector<CaseEntry>& cases = overview.cases;
  std::vector<Row> rows{case_heading(overview)};
  for (std::size_t number = 0; number < std::min(cases.size(), most_cases); ++number) {
    rows.push_back(case_cells(overview, number));
  }
  const auto add_column = [&](const std::string& name, auto cell) {
    rows[0].push_back(name);
    for (std::size_t row = 1; row < rows.size(); ++row) rows[row].push_back(cell(cases[row - 1]));
  };
  if (overview.provenance.converged || !overview.provenance.complete) {
    add_column("histories", [](auto& entry) { return format_count(entry.histories); });
  }
  if (overview.provenance.converged) {
    add_column("converged", [](auto& entry) { return entry.converged ? "yes" : "no"; });
  }
  Row zeros;
  for (std::size_t index = 0; index < overview.summary.size(); ++index) {
    const std::string& name = overview.summary[index].name;
    if (std::ranges::any_of(
            cases, [&](auto& entry) { return std::abs(entry.summary[index].value) > 0; })) {
      add_column(name, [&](auto& entry) { return format_cell(entry.summary[index]); });
    } else if (overview.provenance.histories > 0) {
      zeros.push_back(name);
    }
  }
  return format_table(rows, cases.size(), "case") +
         (zeros.empty() ? "" : "0 in every case: " + join(zeros, ", ") + "\n");
}

std::string format_detectors(const ResultOverview& overview) {
  const std::size_t detectors = overview.detector_names.size();
  const std::uint64_t total = overview.cases.size() * detectors;
  const std::string& units = overview.reading_units;
  std::vector<Row> rows{case_heading(overview)};
  rows[0].insert(rows[0].end(), {"detector", units == "1" ? "reading" : "reading [" + units + "]",
                                 "mean path [" + overview.path_units + "]"});
  for (std::uint64_t index = 0; index < std::min<std::uint64_t>(total, most_readings); ++index) {
    const auto& [reading, path] = overview.cases[index / detectors].detectors[index % detectors];
    Row& row = rows.emplace_back(case_cells(overview, index / detectors));
    row.insert(row.end(), {overview.detector_names[index % detectors], format_cell(reading),
                           path > 0 ? fmt::format("{:.4g}", path) : "-"});
  }
  return format_table(rows, total, "reading");
}

std::string format_convergence(const ResultOverview& overview) {
  const std::string otherwise =
      overview.provenance.complete ? "reached the cap on histories" : "not finished";
  if (overview.case_axes.empty()) {
    return overview.cases[0].converged
               ? "converged after " + format_count(overview.provenance.histories) + " histories"
               : "not converged; " + otherwise;
  }
  const std::uint64_t converged = std::ranges::count(overview.cases, true, &CaseEntry::converged);
  std::string count = fmt::format("{} of {} cases converged", format_count(converged),
                                  format_count(overview.cases.size()));
  if (converged == overview.cases.size()) return count;
  return count + (overview.provenance.complete ? "; the rest " : "; ") + otherwise;
}

std::string format_generations(const GenerationsEntry& generations, bool of_study) {
  const char* most = of_study ? "up to " : "";
  const std::string planned =
      generations.run < generations.planned ? " of " + format_count(generations.planned) : "";
  return fmt::format("{}{}{} run, {}{} inactive", most, format_count(generations.run), planned,
                     most, format_count(generations.inactive));
}

}  // namespace

std::string format_summary(const std::vector<SummaryEntry>& summary) {
  std::size_t width = 0;
  for (const SummaryEntry& entry : summary) width = std::max(width, entry.name.size());
  std::string text;
  for (const SummaryEntry& entry : summary) {
    text += fmt::format("{:<{}} {}\n", entry.name, width, format_estimate(entry.estimate));
  }
  return text;
}

std::string format_results(const ResultOverview& overview) {
  std::string text =
      overview.case_axes.empty() ? format_summary(overview.summary) : format_cases(overview);
  if (!overview.detector_names.empty()) text += "\n" + format_detectors(overview);
  std::string notes;
  if (overview.generations) {
    notes +=
        "generations: " + format_generations(*overview.generations, !overview.case_axes.empty()) +
        "\n";
  }
  if (overview.records) notes += "records: " + format_count(*overview.records) + "\n";
  if (overview.provenance.converged) notes += "until: " + format_convergence(overview) + "\n";
  return notes.empty() ? text : text + "\n" + notes;
}

}  // namespace mcsim::app
