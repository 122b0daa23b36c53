#include "core/io/import/openmc/lattices.hpp"

#include <algorithm>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::openmc {
namespace {

/// For each row from the highest down, the places of its tiles in a layer's list of universes.
using Rows = std::vector<std::vector<std::size_t>>;

Rows rows_in_order(const std::vector<std::size_t>& widths) {
  Rows rows;
  std::size_t next = 0;
  for (const std::size_t width : widths) {
    rows.emplace_back();
    while (rows.back().size() < width) rows.back().push_back(next++);
  }
  return rows;
}

/// The list goes down a picture of the lattice in steps of half a pitch, and each line has the
/// tiles of every other column. Transposed, the columns are rows.
Rows transposed_hexagons(std::int64_t rings) {
  const std::int64_t reach = rings - 1;
  Rows rows(2 * reach + 1);
  std::size_t next = 0;
  for (std::int64_t height = 2 * reach; height >= -2 * reach; --height) {
    for (std::int64_t column = -reach; column <= reach; ++column) {
      if ((height + column) % 2 == 0 && std::abs(height) + std::abs(column) <= 2 * reach)
        rows[reach - column].push_back(next++);
    }
  }
  for (std::vector<std::size_t>& row : rows) std::ranges::reverse(row);
  return rows;
}

/// Checks the count before anything of that size is made.
std::vector<Id> read_tiles(const Element& lattice, double count) {
  const Element& list = lattice.require("universes");
  std::vector<Id> tiles = ids_in(list);
  if (static_cast<double>(tiles.size()) != count || tiles.empty())
    list.fail("the lattice has " + yaml_number(count) + " tiles, and 'universes' lists " +
              std::to_string(tiles.size()));
  return tiles;
}

std::string tiles_text(const std::vector<Id>& tiles, const Rows& rows, std::size_t layers,
                       bool is_stacked) {
  std::string key;
  for (const Id id : std::set(tiles.begin(), tiles.end()))
    key += (key.empty() ? "" : ", ") + std::to_string(id) + ": " + std::to_string(id);
  std::vector<std::string> stack;
  for (std::size_t first = 0; first < tiles.size(); first += tiles.size() / layers) {
    std::vector<std::string> lines;
    for (const std::vector<std::size_t>& row : rows) {
      std::string& line = lines.emplace_back();
      for (const std::size_t place : row)
        line.append(line.empty() ? "" : " ").append(std::to_string(tiles[first + place]));
    }
    stack.push_back(yaml_words(lines));
  }
  return "key: {" + key + "}, " +
         (is_stacked ? "layers: " + yaml_words(stack) : "rows: " + stack.front());
}

std::string rectangles_text(const Element& lattice) {
  allow_only(lattice, {"id", "name", "dimension", "lower_left", "pitch", "outer", "universes"});
  const std::size_t axes = numbers_in(lattice.require("dimension"), 2, 3).size();
  std::vector<Id> counts = ids_in(lattice.require("dimension"));
  counts.resize(3, 1);
  double count = 1;
  for (const Id one : counts) count *= static_cast<double>(one);
  const std::vector<Id> tiles = read_tiles(lattice, count);
  return "lattice: {pitch: " + yaml_list(numbers_in(lattice.require("pitch"), axes, axes)) +
         ", origin: " + yaml_list(numbers_in(lattice.require("lower_left"), axes, axes)) + ", " +
         tiles_text(tiles, rows_in_order(std::vector<std::size_t>(counts[1], counts[0])), counts[2],
                    axes == 3) +
         "}";
}

std::string hexagons_text(const Element& lattice) {
  allow_only(lattice, {"id", "name", "n_rings", "n_axial", "orientation", "center", "pitch",
                       "outer", "universes"});
  const std::string orientation = lower_case(lattice.text_of("orientation", "y"));
  if (orientation != "x" && orientation != "y")
    lattice.fail("the orientation must be x or y, and is " + scenario_io::in_quotes(orientation));
  const Element* const axial = lattice.find("n_axial");
  const Id rings = id_in(lattice.require("n_rings")), layers = axial ? id_in(*axial) : 1;
  const auto size = static_cast<double>(rings);
  const std::vector<Id> tiles = read_tiles(
      lattice, rings == 0 ? 0 : (3 * size * (size - 1) + 1) * static_cast<double>(layers));
  const std::size_t pitches = axial ? 2 : 1;
  const std::vector<double> pitch = numbers_in(lattice.require("pitch"), pitches, pitches);
  std::vector<double> centre = numbers_in(lattice.require("center"), pitches + 1, pitches + 1);
  std::vector<std::size_t> widths;
  for (std::size_t row = 0; row + 1 < 2 * rings; ++row)
    widths.push_back(rings + std::min<std::size_t>(row, 2 * rings - 2 - row));
  const bool is_transposed = orientation == "y";
  const Rows rows =
      is_transposed ? transposed_hexagons(static_cast<std::int64_t>(rings)) : rows_in_order(widths);
  if (is_transposed) std::swap(centre[0], centre[1]);
  return "lattice: {type: hexagonal, pitch: " + (axial ? yaml_list(pitch) : yaml_number(pitch[0])) +
         ", center: " + yaml_list(centre) + ", " +
         tiles_text(tiles, rows, layers, axial != nullptr) +
         (is_transposed ? "}, transpose: true" : "}");
}

}  // namespace

std::set<Id> universes_in(const Element& lattice) {
  const std::vector<Id> tiles = ids_in(lattice.require("universes"));
  std::set<Id> ids(tiles.begin(), tiles.end());
  if (const Element* outer = lattice.find("outer")) ids.insert(id_in(*outer));
  return ids;
}

std::string lattice_text(const Element& lattice) {
  const Element* const outer = lattice.find("outer");
  return (lattice.name == "lattice" ? rectangles_text(lattice) : hexagons_text(lattice)) +
         (outer != nullptr ? ", outer: " + std::to_string(id_in(*outer)) : "");
}

}  // namespace mcsim::openmc
