// Finding the energies, their unit and the weights of a spectrum in a CSV file.
#include <algorithm>

#include "core/io/arrays/headed_table.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/yaml/source.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::HeadedTable;
using volume_io::Remark;

/// A spectrum's cells as the file has them, before the unit of the energies is known.
struct SpectrumCells {
  struct Row {
    int line;
    std::string energy, weight;
  };

  std::vector<Row> rows;
  Remark heading{};  ///< Of the energies, with any unit in the row below it.
  std::string weight_heading{};
  std::vector<Remark> remarks{};
  std::vector<Remark> doubts{};  ///< Warnings for the user.
};

/// The first run of letters in `heading` that is among `wanted`; empty if there is none.
std::string word_among(std::string_view heading, std::initializer_list<std::string_view> wanted) {
  std::string word;
  for (const char letter : lower_case(heading) + " ") {
    if (letter >= 'a' && letter <= 'z') {
      word += letter;
    } else if (std::ranges::count(wanted, word) > 0) {
      break;
    } else {
      word.clear();
    }
  }
  return word;
}

/// "eV", "keV", "MeV" or "GeV", or empty if `heading` has none of them in any letter case.
std::string energy_unit_in(std::string_view heading) {
  const std::string word = word_among(heading, {"ev", "kev", "mev", "gev"});
  const std::string lower = lower_case(heading);
  for (const std::string_view unit : {"keV", "MeV", "GeV", "eV"}) {
    const bool is_joined = word.empty() && unit.size() > 2 && lower.ends_with(lower_case(unit));
    if (is_joined || same_in_any_case(word, unit)) return std::string(unit);  // As in "EnergyMeV".
  }
  return "";
}

bool says_energy(std::string_view heading) {
  return !leading_number(heading) && (lower_case(heading).find("energ") != std::string::npos ||
                                      !word_among(heading, {"e"}).empty());
}

bool may_head_energies(std::string_view heading) {
  return says_energy(heading) || (!leading_number(heading) && !energy_unit_in(heading).empty());
}

/// The column of the energies. The first wins, so that "keV, energy fluence" is read the right way
/// round.
std::size_t energy_column(const std::vector<std::string>& headings) {
  auto heading = headings.begin();
  if (!may_head_energies(*heading) || heading->find('/') < lower_case(*heading).find("energ"))
    heading = std::ranges::find_if(headings, says_energy);
  if (heading == headings.end()) heading = std::ranges::find_if(headings, may_head_energies);
  return heading - headings.begin();
}

/// A title or a comment can pass for a header, but its words do not line up with the numbers, or
/// it has a clause such as ", in MeV".
bool heads_its_columns(const HeadedTable& table) {
  const std::size_t energies = energy_column(table.headings);
  const std::string& heading = table.headings[energies];
  if (energies > 0 && !says_energy(heading) && !word_among(heading, {"in"}).empty()) return false;
  return std::ranges::any_of(table.rows, [](const auto& row) { return !row.cells.back().empty(); });
}

/// Such as a row of units below the header.
bool has_no_numbers(const HeadedTable::Row& row) {
  return std::ranges::none_of(
      row.cells, [](const std::string& cell) { return leading_number(cell).has_value(); });
}

/// The columns' names, which are on the line above if the header is a row of units.
const std::vector<std::string>& column_names(const HeadedTable& table, std::size_t energies,
                                             const Node* column) {
  const auto is_named = [&](const std::string& name) {
    return same_in_any_case(name, column->text);
  };
  const bool is_above = !table.upper_headings.empty() && !says_energy(table.headings[energies]) &&
                        says_energy(table.upper_headings[energies]) &&
                        !(column && std::ranges::any_of(table.headings, is_named));
  return is_above ? table.upper_headings : table.headings;
}

std::size_t weight_column(const std::vector<std::string>& names, std::size_t energies,
                          const Node* column, const Location& header) {
  std::vector<std::string_view> others(names.begin(), names.end());
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(energies));
  std::optional<std::size_t> index = 0;
  if (column) {
    const auto exact = std::ranges::find(others, column->scalar("a column's heading"));
    index = exact != others.end() ? exact - others.begin() : find_in_any_case(column->text, others);
    if (!index) header.fail(unknown_word("column", column->text, others));
  } else if (others.size() > 1) {
    header.fail("several columns could hold the weights (" + joined(others) +
                "); choose one with spectrum: {file: ..., column: ...}");
  }
  return *index + (*index >= energies ? 1 : 0);
}

SpectrumCells headed_cells(const std::string& file, const HeadedTable& table, const Node* column) {
  const Location header{file, table.header_line};
  const std::size_t energies = energy_column(table.headings);
  const std::vector<std::string>& names = column_names(table, energies, column);
  if (!word_among(names[energies],
                  {"lo", "low", "lower", "min", "hi", "high", "upper", "max", "edge"})
           .empty()) {
    header.fail(in_quotes(names[energies]) +
                " seems to hold the edges of bins, but a file gives their centres; write those, or "
                "use spectrum: {edges: [...], weights: [...]}");
  }
  const std::size_t weights = weight_column(names, energies, column, header);
  SpectrumCells cells{
      {}, {table.header_line, table.headings[energies]}, table.headings[weights], table.remarks};
  cells.remarks.push_back({table.header_line, cells.weight_heading});
  cells.doubts = table.doubts;
  if (energies > 0 && !column && !says_energy(names[energies])) {
    cells.doubts.push_back(
        {table.header_line, "this line was read as a header, with the energies under " +
                                in_quotes(names[energies]) +
                                "; head them 'energy', or add a header if this is a title"});
  }
  for (const HeadedTable::Row& row : table.rows) {
    if (&row == table.rows.data() && table.rows.size() > 1 && has_no_numbers(row)) {
      cells.heading.text += " " + row.cells[energies];
      cells.weight_heading += " " + row.cells[weights];
    } else {
      cells.rows.push_back({row.line, row.cells[energies], row.cells[weights]});
    }
  }
  return cells;
}

SpectrumCells bare_cells(const std::string& file, const Node* column) {
  const volume_io::TextTable table = volume_io::read_text_table(file, 2 * max_spectrum_bins);
  if (table.columns != 2 || column) {
    Location{file, table.lines.front()}.fail(
        "a spectrum needs just two columns, energy and weight, unless a header names them all, the "
        "energies as 'energy' or by a unit such as keV");
  }
  if (table.doubtful_heading > 0)
    Location{file, table.doubtful_heading}.fail("this row must be two numbers, or two headings");
  SpectrumCells cells;
  cells.remarks = table.remarks;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    cells.rows.push_back({table.lines[row], number_text(table.values[2 * row]),
                          number_text(table.values[2 * row + 1])});
  }
  return cells;
}

/// The highest of the energies that have no unit of their own, if there are any.
std::optional<double> highest_plain_energy(const SpectrumCells& cells) {
  std::optional<double> highest;
  for (const SpectrumCells::Row& row : cells.rows) {
    const auto number = leading_number(row.energy);
    if (number && number->rest.empty()) highest = std::max(highest.value_or(0), number->value);
  }
  return highest;
}

/// A unit that a title or a comment names.
struct RemarkedUnit {
  int line;
  std::string unit;
  bool follows_number;  ///< As in "6 MeV beam", which says little about the column.
  bool of_energies;     ///< As in "energies in MeV".
};

std::vector<RemarkedUnit> remarked_energy_units(const std::vector<Remark>& remarks) {
  std::vector<RemarkedUnit> units;
  for (const auto& [line, text] : remarks) {
    bool after_number = false;
    for (const std::string_view word : words_of(text, " \t,;|\"")) {
      const bool is_number = leading_number(word).has_value();
      if (std::string unit = energy_unit_in(word); !unit.empty())
        units.push_back({line, std::move(unit), is_number || after_number, says_energy(text)});
      after_number = is_number;
    }
  }
  return units;
}

/// The unit of energies whose heading has none: the last that a remark names, or else keV. One that
/// follows a number counts only if the energies, which reach `highest`, are of its size.
std::string unit_by_default(const std::string& file, const SpectrumCells& cells, double highest,
                            Context& context) {
  constexpr double most_in_mev = 25, least_likely_in_kev = 10;
  const std::vector<RemarkedUnit> named = remarked_energy_units(cells.remarks);
  const RemarkedUnit* chosen = nullptr;
  for (const RemarkedUnit& each : named) {
    const bool fits = (each.unit == "MeV" && highest <= most_in_mev) ||
                      (each.unit == "eV" && highest > highest_xray_energy);
    if (!each.follows_number || (fits && (!chosen || chosen->follows_number))) chosen = &each;
  }
  std::string unit = chosen ? chosen->unit : "keV";
  const auto other =
      std::ranges::find_if(named, [&](const auto& each) { return each.unit != unit; });
  const auto warn = [&](int line, const std::string& reason) {
    context.warn({file, line}, "the energies were read in " + unit + ", " + reason +
                                   "; put their unit in their heading, or write spectrum: {file: "
                                   "..., unit: " +
                                   unit + "}");
  };
  if (other != named.end()) {
    warn(other->line, "although this line has " + other->unit);
  } else if (chosen && unit != "keV" && (chosen->follows_number || !chosen->of_energies)) {
    warn(chosen->line, "because this line has that unit");
  } else if (named.empty() && highest < least_likely_in_kev) {
    warn(0, "since the file names no unit, but they are small enough to be in MeV");
  }
  return unit;
}

std::string energy_unit(const std::string& file, const SpectrumCells& cells,
                        const std::string& given, Context& context) {
  std::string headed = energy_unit_in(cells.heading.text);
  if (!given.empty() && !headed.empty() && given != headed) {
    Location{file, cells.heading.line}.fail("this gives the energies in " + headed +
                                            ", but the spectrum's 'unit' is " + given);
  }
  if (!headed.empty()) return headed;
  const std::optional<double> highest = highest_plain_energy(cells);
  return given.empty() && highest ? unit_by_default(file, cells, *highest, context) : given;
}

void add_spectrum_row(SpectrumRows& rows, const Location& place, const SpectrumCells::Row& row,
                      const std::string& unit) {
  const auto cell = [&](const char* name, const std::string& text) {
    Node node = scalar_node(place, name, text);
    if (text.empty()) node.kind = Node::Kind::null;
    return node;
  };
  if (rows.weights.size() == max_spectrum_bins)
    place.fail("a spectrum can have at most " + std::to_string(max_spectrum_bins) + " rows");
  const auto number = leading_number(row.energy);
  const bool takes_unit = number && number->rest.empty();
  rows.energies.push_back(
      read_quantity(cell("energy", takes_unit ? row.energy + " " + unit : row.energy),
                    Dimension::photon_energy, {}, not_negative));
  rows.weights.push_back(read_number(cell("weight", row.weight), keys::any_scale));
  rows.places.push_back(place);
}

}  // namespace

SpectrumRows read_spectrum_file(const std::string& file, const SpectrumColumns& columns,
                                Context& context) {
  const std::optional<HeadedTable> table = volume_io::find_headed_table(file, may_head_energies, 2);
  const bool is_headed = table && heads_its_columns(*table);
  const SpectrumCells cells =
      is_headed ? headed_cells(file, *table, columns.weights) : bare_cells(file, columns.weights);
  for (const auto& [line, doubt] : cells.doubts) context.warn({file, line}, doubt);
  const std::string unit = energy_unit(file, cells, columns.unit, context);
  SpectrumRows rows;
  for (const SpectrumCells::Row& row : cells.rows)
    add_spectrum_row(rows, {file, row.line}, row, unit);
  rows.are_per_energy = !energy_unit_in(cells.weight_heading).empty();
  return rows;
}

}  // namespace mcsim::scenario_io
