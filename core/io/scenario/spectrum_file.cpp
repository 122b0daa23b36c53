#include "core/io/scenario/spectrum_file.hpp"

#include <algorithm>

#include "core/io/volume/headed_table.hpp"
#include "core/io/volume/text_table.hpp"

namespace mcsim::scenario_io {
namespace {

using volume_io::HeadedTable;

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

std::string energy_unit_in(std::string_view heading) {
  std::string unit = word_among(heading, {"ev", "kev", "mev", "gev"});
  const std::string lower = lower_case(heading);
  for (const char* prefixed : {"kev", "mev"}) {  // Such as "EnergyMeV".
    if (unit.empty() && lower.ends_with(prefixed)) unit = prefixed;
  }
  return unit;
}

bool says_energy(std::string_view heading) {
  return !leading_number(heading) && (lower_case(heading).find("energ") != std::string::npos ||
                                      !word_among(heading, {"e"}).empty());
}

bool may_head_energies(std::string_view heading) {
  return says_energy(heading) || (!leading_number(heading) && !energy_unit_in(heading).empty());
}

/// A title or a comment can pass for a header, but its words do not line up with the numbers.
bool heads_its_columns(const HeadedTable& table) {
  return table.headings.size() > 1 &&
         std::ranges::any_of(table.rows, [](const auto& row) { return !row.cells.back().empty(); });
}

void add_spectrum_row(SpectrumRows& rows, const Location& place, const std::string& energy,
                      const std::string& unit, const std::string& weight) {
  const auto cell = [&](const char* name, const std::string& text) {
    Node node = scalar_node(place, name, text);
    if (text.empty()) node.kind = Node::Kind::null;
    return node;
  };
  if (rows.weights.size() == max_spectrum_bins)
    place.fail("a spectrum can have at most " + std::to_string(max_spectrum_bins) + " rows");
  const auto number = leading_number(energy);
  const bool takes_unit = number && number->rest.empty() && !unit.empty();
  rows.energies.push_back(read_quantity(cell("energy", takes_unit ? energy + " " + unit : energy),
                                        Dimension::photon_energy, {}, not_negative));
  rows.weights.push_back(read_number(cell("weight", weight), source_weights));
  rows.places.push_back(place);
}

/// Such as a row of units below the header.
bool has_no_numbers(const HeadedTable::Row& row) {
  return std::ranges::none_of(
      row.cells, [](const std::string& cell) { return leading_number(cell).has_value(); });
}

/// The last unit that stands above the numbers, where headings and columns do not line up.
std::string unit_above_numbers(const HeadedTable& table) {
  std::string unit;
  const auto search = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) line += cell + " ";
    if (std::string found = energy_unit_in(line); !found.empty()) unit = std::move(found);
  };
  search(table.headings);
  for (const HeadedTable::Row& row : table.rows) {
    if (leading_number(row.cells.front())) break;
    search(row.cells);
  }
  return unit;
}

std::size_t weight_column(const HeadedTable& table, std::size_t energies, const Node* column,
                          const Location& header) {
  std::vector<std::string_view> others(table.headings.begin(), table.headings.end());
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

SpectrumRows read_headed_spectrum(const std::string& file, const HeadedTable& table,
                                  const Node* column) {
  const Location header{file, table.header_line};
  // The first column wins, so that "keV, energy fluence" is read the right way round.
  auto heading = table.headings.begin();
  if (!may_head_energies(*heading) || heading->find('/') < lower_case(*heading).find("energ"))
    heading = std::ranges::find_if(table.headings, says_energy);
  if (heading == table.headings.end())
    heading = std::ranges::find_if(table.headings, may_head_energies);
  if (!word_among(*heading, {"lo", "low", "lower", "min", "hi", "high", "upper", "max", "edge"})
           .empty()) {
    header.fail(in_quotes(*heading) +
                " seems to hold the edges of bins, but a file gives their centres; write those, or "
                "use spectrum: {edges: [...], weights: [...]}");
  }
  const auto energies = static_cast<std::size_t>(heading - table.headings.begin());
  const std::size_t weights = weight_column(table, energies, column, header);
  std::string unit = energy_unit_in(*heading);
  SpectrumRows rows;
  for (const HeadedTable::Row& row : table.rows) {
    if (&row == table.rows.data() && table.rows.size() > 1 && has_no_numbers(row)) {
      if (unit.empty()) unit = energy_unit_in(row.cells[energies]);
    } else {
      add_spectrum_row(rows, {file, row.line}, row.cells[energies], unit, row.cells[weights]);
    }
  }
  return rows;
}

SpectrumRows read_bare_spectrum(const std::string& file, const std::string& unit,
                                const Node* column) {
  const volume_io::TextTable table = volume_io::read_text_table(file, 2 * max_spectrum_bins);
  if (table.columns != 2 || column) {
    Location{file, table.lines.front()}.fail(
        "a spectrum needs just two columns, energy and weight, unless a header names them all, the "
        "energies as 'energy' or by a unit such as keV");
  }
  if (table.doubtful_heading > 0)
    Location{file, table.doubtful_heading}.fail("this row must be two numbers, or two headings");
  SpectrumRows rows;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    add_spectrum_row(rows, {file, table.lines[row]}, number_text(table.values[2 * row]), unit,
                     number_text(table.values[2 * row + 1]));
  }
  return rows;
}

}  // namespace

SpectrumRows read_spectrum_file(const std::string& file, const Node* column) {
  const std::optional<HeadedTable> table = volume_io::find_headed_table(file, may_head_energies);
  if (table && heads_its_columns(*table)) return read_headed_spectrum(file, *table, column);
  return read_bare_spectrum(file, table ? unit_above_numbers(*table) : "", column);
}

}  // namespace mcsim::scenario_io
