#include "core/io/meshes/element_file.hpp"

#include <cmath>

#include "core/io/arrays/formats.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/meshes/tokens.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/key_rows.hpp"

namespace mcsim::mesh_io {
namespace {

namespace fs = std::filesystem;

NumberTable read_npy_table(const fs::path& file) {
  const volume_io::StoredArray array = volume_io::open_npy(file);
  if (array.sizes.empty() || array.sizes.size() > 2 || array.count() == 0)
    throw InputError(file.string(),
                     "it must be a table, but its shape is " + volume_io::sizes_text(array.sizes));
  require_memory(file.string(), 16 * array.count());
  NumberTable table{file.string(), array.sizes.size() == 2 ? array.sizes[1] : 1,
                    std::vector<double>(static_cast<std::size_t>(array.count()))};
  array.read(table.values);
  if (!array.first_index_fastest) return table;
  const std::vector<double> by_column = table.values;
  for (std::size_t place = 0; place < by_column.size(); ++place)
    table.values[place % table.rows() * table.columns + place / table.rows()] = by_column[place];
  return table;
}

void read_row(Tokens& tokens, std::vector<double>& values) {
  do {
    values.push_back(tokens.number());
  } while (!tokens.is_at_line_end());
}

/// MMC's files begin with a line of two numbers, and TetGen's with one of three or four. Both then
/// number their rows.
NumberTable read_numbered_table(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  Tokens tokens(file);
  NumberTable table{file.string()};
  read_row(tokens, table.values);
  const bool is_tetgen = extension == ".node" || extension == ".ele";
  const bool is_numbered = is_tetgen || table.values.size() == 2;
  const double announced = table.values[is_numbered && !is_tetgen ? 1 : 0];
  if (is_numbered) {
    table.values.clear();
    // No row is shorter than 8 bytes, and a mesh has fewer nodes than elements.
    const double rows = std::clamp(announced, 0.0, static_cast<double>(tokens.rest().size()) / 8);
    check_element_count(table.where, static_cast<std::size_t>(rows));
  }
  table.columns = table.values.size();
  for (std::int64_t row = 0; !tokens.is_at_end(); ++row) {
    if (is_numbered) {
      const std::int64_t number = tokens.whole();
      if (row == 0) table.first_number = number;
      // MMC goes by the order of the rows alone, and some of its own examples repeat a number.
      const bool is_repeated = !is_tetgen && number == table.first_number.value();
      if (number != table.first_number.value() + row && !is_repeated)
        tokens.fail("the rows must be numbered in order, but this one is " +
                    std::to_string(number));
    }
    const std::size_t before = table.values.size();
    read_row(tokens, table.values);
    if (table.columns == 0) table.columns = table.values.size();
    if (table.values.size() - before != table.columns)
      tokens.fail("this row has " + std::to_string(table.values.size() - before) +
                  " values, but the first has " + std::to_string(table.columns));
  }
  if (table.values.empty() || (is_numbered && static_cast<double>(table.rows()) != announced))
    tokens.fail("the file does not have the number of rows that its first line announces");
  return table;
}

/// Reads a table as a spreadsheet or a script saves it. A doubtful heading is refused, since a
/// skipped row would renumber all the rest.
NumberTable read_saved_table(const fs::path& file) {
  volume_io::TextTable table = volume_io::read_text_table(file, 11 * max_elements);
  if (table.doubtful_heading != 0)
    throw InputError(
        file.string() + ":" + std::to_string(table.doubtful_heading),
        "this may be a heading, or a row with a mistake; correct it, or put # before it");
  return {file.string(), table.columns, std::move(table.values)};
}

/// Unless a file or the user says, only the lowest or the highest node in use can tell.
std::int64_t base_of(const NumberTable& nodes, const NumberTable& elements,
                     std::optional<std::uint64_t> given) {
  if (given) return static_cast<std::int64_t>(*given);
  if (nodes.first_number) return *nodes.first_number;
  double least = infinity, most = 0;
  for (std::size_t place = 0; place < elements.values.size(); ++place) {
    if (place % elements.columns >= (elements.columns < 10 ? 4 : 10)) continue;
    least = std::min(least, elements.values[place]);
    most = std::max(most, elements.values[place]);
  }
  if (least <= 0) return 0;
  if (most >= static_cast<double>(nodes.rows())) return 1;
  throw InputError(elements.where,
                   "the elements use neither the first node nor the last, so they may count from 0 "
                   "or from 1; set 'base'");
}

/// A table may have the numbers of its nodes before x, y and z, as pandas writes it. Otherwise a
/// fourth column comes after them.
std::size_t first_coordinate_in(const NumberTable& nodes) {
  if (nodes.columns != 4 || nodes.first_number) return 0;
  for (std::size_t row = 0; row < nodes.rows(); ++row) {
    if (nodes.values[4 * row] != nodes.values[0] + static_cast<double>(row)) return 0;
  }
  return 1;
}

std::vector<Point> points_of(const NumberTable& nodes) {
  if (nodes.columns != 3 && nodes.columns != 4 && !(nodes.first_number && nodes.columns > 4))
    throw InputError(nodes.where, "each node must be a row of x, y and z, but the rows have " +
                                      std::to_string(nodes.columns) + " values");
  const std::size_t first = first_coordinate_in(nodes);
  std::vector<Point> points;
  points.reserve(nodes.rows());
  for (std::size_t row = 0; row < nodes.rows(); ++row) {
    const double* const values = &nodes.values[row * nodes.columns + first];
    points.push_back({values[0], values[1], values[2]});
    if (!(length_of(points.back()) <= keys::largest_magnitude))
      throw InputError(nodes.where,
                       "row " + std::to_string(row + 1) + " is " + place_text(points.back()));
  }
  return points;
}

/// Returns the other file of a pair.
fs::path renamed(const fs::path& file, const std::string& from, const std::string& to) {
  std::string name = file.filename().string();
  return file.parent_path() /
         name.replace(from.front() == '.' ? name.size() - from.size() : 0, from.size(), to);
}

}  // namespace

void check_element_count(const std::string& where, std::size_t count) {
  if (count > max_elements)
    throw InputError(where,
                     "a mesh can have at most " + std::to_string(max_elements) + " elements");
  constexpr double bytes_per_element = 200;
  if (const auto lack = lack_of_memory(bytes_per_element * static_cast<double>(count)))
    throw InputError(where, "this mesh " + *lack);
}

NumberTable read_table(const fs::path& file) {
  const auto is = [&](const char* extension) { return volume_io::has_extension(file, extension); };
  if (is(".npy")) return read_npy_table(file);
  return is(".dat") || is(".node") || is(".ele") ? read_numbered_table(file)
                                                 : read_saved_table(file);
}

ElementSoup soup_of(const NumberTable& nodes, const NumberTable& elements,
                    std::optional<std::uint64_t> base) {
  ElementSoup soup;
  soup.nodes = points_of(nodes);
  const std::size_t columns = elements.columns;
  if (columns != 4 && columns != 5 && columns != 10 && columns != 11) {
    throw InputError(
        elements.where,
        "each element must be a row of 4 nodes and perhaps a label, but the rows have " +
            std::to_string(columns) + " values");
  }
  check_element_count(elements.where, elements.rows());
  const auto first = static_cast<double>(base_of(nodes, elements, base));
  soup.corners.resize(elements.rows());
  soup.labels.assign(elements.rows(), 1);
  for (std::size_t row = 0; row < elements.rows(); ++row) {
    const double* const values = &elements.values[row * columns];
    const auto refuse = [&](const std::string& what) {
      throw InputError(elements.where, "row " + std::to_string(row + 1) + " has " + what);
    };
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const double node = values[corner] - first;
      if (!(node >= 0 && node < static_cast<double>(nodes.rows()) && node == std::floor(node)))
        refuse("a node that is not among the " + std::to_string(nodes.rows()) +
               ", which count from " + std::to_string(static_cast<int>(first)));
      soup.corners[row][corner] = static_cast<std::uint32_t>(node);
    }
    if (columns % 2 == 0) continue;
    const double label = values[columns - 1];
    if (!(std::abs(label) < 0x1p31 && label == std::floor(label)))
      refuse("a label that is no whole number of 32 bits");
    soup.labels[row] = static_cast<std::int32_t>(label);
  }
  return soup;
}

ElementSoup read_elements(const fs::path& file, std::optional<std::uint64_t> base) {
  const std::string name = lower_case(file.filename().string());
  const auto pair = [&](const fs::path& nodes, const fs::path& elements) {
    return soup_of(read_table(nodes), read_table(elements), base);
  };
  if (name.ends_with(".msh")) return read_gmsh(file);
  if (name.ends_with(".node")) return pair(file, renamed(file, ".node", ".ele"));
  if (name.ends_with(".ele")) return pair(renamed(file, ".ele", ".node"), file);
  if (name.starts_with("node_") && name.ends_with(".dat"))
    return pair(file, renamed(file, "node", "elem"));
  if (name.starts_with("elem_") && name.ends_with(".dat"))
    return pair(renamed(file, "elem", "node"), file);
  throw InputError(
      file.string(),
      "a mesh must be Gmsh's .msh, MMC's node_NAME.dat and elem_NAME.dat, or TetGen's .node and "
      ".ele. The Python package reads the others: use mcsim.run, or `mcsim mesh FILE -o mesh.msh`");
}

}  // namespace mcsim::mesh_io
