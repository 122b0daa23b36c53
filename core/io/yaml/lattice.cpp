// A lattice: its rows of words, and where its cells lie.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/yaml/geometry.hpp"

namespace mcsim::scenario_io {
namespace {

using Row = std::vector<std::uint16_t>;
using Rows = std::vector<Row>;

constexpr std::size_t max_key_words = 65'535;

class RowReader {
 public:
  explicit RowReader(const Lattice& lattice) {
    for (const auto& [word, part] : lattice.key) {
      places_.emplace(word, words_.size());
      words_.emplace_back(word);
    }
  }

  /// Each row is also noted, for messages.
  Rows read(const Node& node) {
    Rows rows;
    const auto add = [&](Row row, const Node& from) {
      if (row.empty()) return;
      rows.push_back(std::move(row));
      nodes.push_back(&from);
    };
    if (node.kind == Node::Kind::scalar) {
      for (const std::string_view line : words_of(node.text, "\r\n"))
        add(read_words(line, node), node);
    } else {
      for (const Node& item : node.items()) add(read_row(item), item);
    }
    if (rows.empty()) node.fail("a lattice needs at least one row");
    return rows;
  }

  std::vector<const Node*> nodes;

 private:
  [[nodiscard]] Row read_row(const Node& node) const {
    if (node.kind != Node::Kind::list)
      return read_words(node.scalar("words with spaces between"), node);
    Row row;
    for (const Node& item : node.items())
      row.push_back(place_of(item.scalar("a word of 'key'"), item));
    return row;
  }

  /// Words of one letter need no spaces between them.
  [[nodiscard]] Row read_words(std::string_view text, const Node& node) const {
    Row row;
    for (const std::string_view word : words_of(text, " \t,")) {
      const auto is_word = [&](const char& letter) { return places_.contains({&letter, 1}); };
      if (places_.contains(word) || !std::ranges::all_of(word, is_word)) {
        row.push_back(place_of(word, node));
      } else {
        for (const char& letter : word) row.push_back(place_of({&letter, 1}, node));
      }
    }
    return row;
  }

  [[nodiscard]] std::uint16_t place_of(std::string_view word, const Node& node) const {
    const auto found = places_.find(word);
    if (found == places_.end())
      node.fail(unknown_word("word of the lattice's 'key':", word, words_));
    return found->second;
  }

  std::vector<std::string_view> words_;
  std::map<std::string_view, std::uint16_t> places_;
};

void read_key(const Node& node, const FindPart& find_part, Lattice& lattice) {
  for (const Node* entry : distinct_entries(node)) {
    if (words_of(entry->key, " \t\r\n,") != std::vector<std::string_view>{entry->key})
      entry->fail("a word of a lattice's 'key' cannot be empty, or hold a space or a comma");
    if (lattice.key.size() == max_key_words)
      entry->fail("'key' has more than " + std::to_string(max_key_words) + " words");
    lattice.key.emplace_back(entry->key,
                             entry->kind == Node::Kind::null ? nullptr : find_part(*entry));
  }
}

/// All layers have rows of the same lengths. Those of hexagons may differ from row to row.
void read_layers(const Node& node, Lattice& lattice) {
  RowReader reader(lattice);
  if (lattice.has_layers && node.items().empty()) node.fail("a lattice needs at least one layer");
  for (const Node& layer : lattice.has_layers ? std::span(node.items()) : std::span(&node, 1)) {
    reader.nodes.clear();
    lattice.layers.push_back(reader.read(layer));
    const Rows &rows = lattice.layers.back(), &first = lattice.layers.front();
    if (rows.size() != first.size())
      layer.fail("this layer has " + std::to_string(rows.size()) + " rows, but the first has " +
                 std::to_string(first.size()));
    const bool is_centred = lattice.type == LatticeType::hexagonal && first.size() > 1 &&
                            (first[0].size() + first[1].size()) % 2 == 1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::size_t size = rows[row].size(), wanted = first[is_centred ? row : 0].size();
      const std::string has = "row " + std::to_string(row + 1) + " of the lattice has " +
                              std::to_string(size) + " cells";
      if (size != wanted)
        reader.nodes[row]->fail(has + ", but the first has " + std::to_string(wanted));
      if (is_centred && row > 0 && (size + rows[row - 1].size()) % 2 == 0) {
        reader.nodes[row]->fail(has +
                                ". Rows of hexagons are all of one length, or else are centred and "
                                "have an odd and an even number by turns");
      }
    }
  }
}

std::vector<double> read_lengths(const Node* node, const keys::Type& type, const LengthUnit& unit) {
  if (node == nullptr) return {};
  check_length(*node, type, "lengths");
  return read_items(*node, type, unit);
}

void read_pitch(const Node& node, const LengthUnit& unit, Lattice& lattice) {
  const std::vector<double>& given = lattice.given_pitch =
      node.kind == Node::Kind::list
          ? read_lengths(&node, keys::lattice()["pitch"].type.parts.front(), unit)
          : std::vector{read_quantity(node, Dimension::length, unit, positive)};
  const bool is_hexagonal = lattice.type == LatticeType::hexagonal;
  const bool has_height =
      given.size() == 3 || (is_hexagonal && given.size() == 2 && lattice.has_layers);
  if (has_height && !lattice.has_layers)
    node.fail("only a lattice with layers has a 'pitch' along z");
  if (lattice.has_layers && !has_height && (given.size() > 1 || is_hexagonal))
    node.fail("a lattice with layers needs a 'pitch' along z too");
  const double along_y = given[given.size() - (has_height ? 2 : 1)];
  if (is_hexagonal && along_y != given[0])
    node.fail("hexagons have one 'pitch' across z, from a cell to any neighbour");
  lattice.pitch = {given[0], along_y * (is_hexagonal ? std::sqrt(0.75) : 1),
                   lattice.has_layers ? given.back() : 0};
}

void check_cell_counts(const Node& node, LatticeType type,
                       const std::array<std::size_t, 3>& counts) {
  if (std::ranges::max(counts) > max_lattice_width)
    node.fail("a lattice has at most " + std::to_string(max_lattice_width) +
              " cells along each axis");
  if (type != LatticeType::hexagonal) return;
  // Each hexagon is listed, in rows that slant.
  const auto [columns, rows, layers] = counts;
  const std::size_t listed = (columns + rows / 2) * rows * layers;
  if (listed > max_hexagons)
    node.fail("this is more than the " + std::to_string(max_hexagons) +
              " hexagons that one lattice can have; nest lattices");
  if (const auto lack = lack_of_memory(static_cast<double>(listed * sizeof(Row::value_type))))
    node.fail("this lattice " + *lack);
}

/// Sets the cells, the centre of the first and the bounds. `widths` are the rows', from the lowest.
void lay_out(Lattice& lattice, const std::vector<std::size_t>& widths, std::size_t layers) {
  const bool is_hexagonal = lattice.type == LatticeType::hexagonal;
  const auto widest = static_cast<std::int64_t>(std::ranges::max(widths));
  const bool is_staggered = is_hexagonal && widths.size() > 1 && widths[0] == widths[1];
  // In half cells: how far a row starts from the lattice's side, and then from where the lowest
  // does.
  const auto indent = [&](std::size_t row) {
    return is_staggered ? static_cast<std::int64_t>(row % 2)
                        : widest - static_cast<std::int64_t>(widths[row]);
  };
  std::vector<std::int64_t> starts(widths.size());
  for (std::size_t row = 0; row < widths.size() && is_hexagonal; ++row)
    starts[row] = (indent(row) - indent(0) - static_cast<std::int64_t>(row)) / 2;
  const std::int64_t least = std::ranges::min(starts);
  std::size_t columns = 0;
  for (std::size_t row = 0; row < widths.size(); ++row)
    columns = std::max(columns, starts[row] - least + widths[row]);
  lattice.counts = {static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(widths.size()),
                    static_cast<std::uint32_t>(layers)};

  const Point& pitch = lattice.pitch;
  const Point half = lattice.half_cell();
  const Point size{pitch[0] * (static_cast<double>(widest) + (is_staggered ? 0.5 : 0)),
                   pitch[1] * static_cast<double>(widths.size() - 1) + 2 * half[1],
                   pitch[2] * static_cast<double>(layers)};
  Point corner{};
  std::ranges::copy(lattice.center.empty() ? lattice.origin : lattice.center, corner.begin());
  if (!lattice.center.empty()) corner = corner - size * 0.5;
  lattice.first = corner + Point{half[0] * static_cast<double>(1 + indent(0) + 2 * least), half[1],
                                 pitch[2] / 2};
  lattice.bounds = {corner, corner + size};
  if (!lattice.has_layers) {
    Box held = no_space;
    for (const auto& [word, part] : lattice.key)
      held = hull_of(held, part ? part->bounds : no_space);
    lattice.bounds.min[2] = corner[2] + held.min[2];
    lattice.bounds.max[2] = corner[2] + held.max[2];
  }

  if (lattice.layers.empty() && !is_hexagonal) return;
  lattice.cells.resize(columns * widths.size() * layers);
  for (std::size_t line = 0; line < widths.size() * layers; ++line) {
    const std::size_t row = line % widths.size();
    for (std::size_t cell = 0; cell < widths[row]; ++cell) {
      lattice.cells[line * columns + (starts[row] - least) + cell] =
          lattice.layers.empty()
              ? 1
              : 1 + lattice.layers[line / widths.size()][widths.size() - 1 - row][cell];
    }
  }
}

std::string rows_text(const Rows& rows, const Lattice& lattice) {
  std::string text;
  for (const Row& row : rows) {
    std::string words;
    for (const std::uint16_t place : row)
      words.append(words.empty() ? "" : " ").append(lattice.key[place].first);
    text.append(text.empty() ? "[" : ", ").append(yaml_string(words));
  }
  return text + "]";
}

}  // namespace

Lattice read_lattice(const Node& node, const Scenario& scenario, const FindPart& find_part) {
  const Fields fields(node, keys::lattice());
  Lattice lattice;
  fields.read_plain(lattice, scenario);
  const Node& cells = fields.require_choice();
  std::vector<std::size_t> widths;
  std::size_t layers = 1;
  if (same_in_any_case(cells.key, "shape")) {
    check_length(cells, fields.type_of("shape"), "counts");
    for (const Node& item : cells.items())
      lattice.given_shape.push_back(static_cast<double>(read_count(item, 1, max_lattice_width)));
    const Node& fill = fields.require("fill");
    lattice.key = {{"", find_part(fill)}};
    lattice.has_layers = lattice.given_shape.size() == 3;
    widths.assign(static_cast<std::size_t>(lattice.given_shape[1]),
                  static_cast<std::size_t>(lattice.given_shape[0]));
    if (lattice.has_layers) layers = static_cast<std::size_t>(lattice.given_shape[2]);
  } else {
    read_key(fields.require("key"), find_part, lattice);
    lattice.has_layers = same_in_any_case(cells.key, "layers");
    read_layers(cells, lattice);
    layers = lattice.layers.size();
    for (const Row& row : lattice.layers.front()) widths.push_back(row.size());
    std::ranges::reverse(widths);
  }
  check_cell_counts(cells, lattice.type, {std::ranges::max(widths), widths.size(), layers});
  read_pitch(fields.require("pitch"), scenario.length_unit, lattice);
  lattice.origin =
      read_lengths(fields.find("origin"), fields.type_of("origin"), scenario.length_unit);
  lattice.center =
      read_lengths(fields.find("center"), fields.type_of("center"), scenario.length_unit);
  lay_out(lattice, widths, layers);
  return lattice;
}

std::string lattice_text(const Lattice& lattice, const Scenario& scenario) {
  MapWriter out(keys::lattice(), lattice, scenario);
  const std::vector<double>& pitch = lattice.given_pitch;
  out.put("pitch", pitch.size() == 1 ? number_text(pitch[0]) : list_text(pitch));
  if (!lattice.origin.empty()) out.put("origin", list_text(lattice.origin));
  if (!lattice.center.empty()) out.put("center", list_text(lattice.center));
  if (lattice.layers.empty()) {
    out.put("shape", list_text(lattice.given_shape));
    out.put("fill", yaml_string(lattice.key.front().second->name));
    return out.flow();
  }
  std::string key, layers;
  for (const auto& [word, part] : lattice.key)
    key.append(key.empty() ? "{" : ", ")
        .append(yaml_string(word) + ": " + (part ? yaml_string(part->name) : "null"));
  out.put("key", key + "}");
  for (const Rows& rows : lattice.layers)
    layers.append(layers.empty() ? "" : ", ").append(rows_text(rows, lattice));
  out.put(lattice.has_layers ? "layers" : "rows", lattice.has_layers ? "[" + layers + "]" : layers);
  return out.flow();
}

}  // namespace mcsim::scenario_io
