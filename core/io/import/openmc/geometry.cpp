#include "core/io/import/openmc/geometry.hpp"

#include <algorithm>
#include <numbers>

#include "core/io/common/reading.hpp"
#include "core/io/import/openmc/lattices.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;

/// A matrix is kept as its rows.
using Matrix = std::array<Point, 3>;

/// The matrix turns a universe's own axes to those of the cell that it fills.
Matrix read_rotation(const Element& rotation) {
  const std::vector<double> given = numbers_in(rotation);
  if (given.size() != 3 && given.size() != 9)
    rotation.fail("'rotation' needs 3 angles or the 9 numbers of a matrix");
  Matrix matrix{};
  for (std::size_t column = 0; column < 3; ++column) {
    Point turned{};
    turned[column] = 1;
    // The turns are about the universe's own axes, so that about z is the first to act on a point.
    for (std::size_t axis = 3; given.size() == 3 && axis-- > 0;) {
      Rotation step{{}, given[axis]};
      step.axis[axis] = 1;
      turned = Motion{step}.pose().outer_vector(turned);
    }
    // A matrix is given the other way round, from the cell's axes to the universe's.
    for (std::size_t row = 0; row < 3; ++row)
      matrix[row][column] = given.size() == 3 ? turned[row] : given[3 * column + row];
  }
  for (std::size_t row = 0; row < 3; ++row) {
    const Point error = cross(matrix[(row + 1) % 3], matrix[(row + 2) % 3]) - matrix[row];
    if (!(dot(error, error) < 1e-8) || dot(matrix[row], matrix[row]) < 0.5)
      refuse(rotation, "a matrix that mirrors or stretches its universe");
  }
  return matrix;
}

/// Finds the axis and the angle from the largest part of the matrix's quaternion, which is as
/// precise at a half turn as at none.
std::string rotation_text(const Matrix& m) {
  const std::array<std::array<double, 4>, 4> products{
      {{1 + m[0][0] + m[1][1] + m[2][2], m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
       {m[2][1] - m[1][2], 1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0]},
       {m[0][2] - m[2][0], m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1]},
       {m[1][0] - m[0][1], m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2]}}};
  std::size_t largest = 0;
  for (std::size_t part = 1; part < 4; ++part)
    largest = products[part][part] > products[largest][largest] ? part : largest;
  const auto& [w, x, y, z] = products[largest];
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0) return "";
  return ", rotate: {axis: " + yaml_point(Point{x, y, z} * (1 / length)) +
         ", angle: " + yaml_number(portable_angle(length, w) * 360 / std::numbers::pi) + "}";
}

/// OpenMC needs no space before a sign, and allows zeros before an id.
std::string region_text(const Element& region) {
  std::string text;
  bool is_in_number = false;
  for (std::size_t place = 0; place < region.text.size(); ++place) {
    const char letter = region.text[place], next = region.text[place + 1];
    if (letter == '0' && !is_in_number && next >= '0' && next <= '9') continue;
    if (is_in_number && (letter == '+' || letter == '-')) text += ' ';
    is_in_number = letter >= '0' && letter <= '9';
    if (!is_control(letter) && letter != ' ') {
      text += letter;
    } else if (!text.ends_with(' ')) {
      text += ' ';
    }
  }
  return scenario_io::yaml_string(text);
}

std::string boundary_of(const Element& surface) {
  std::string given = lower_case(surface.text_of("boundary", "transmission"));
  if (given == "transmission" || given == "transmit" || given.empty()) return "";
  if (const Element* albedo = surface.find("albedo"); albedo && number_in(*albedo) != 1)
    refuse(*albedo, "a boundary with an 'albedo'");
  if (given == "reflective" || given == "reflect" || given == "reflecting") return "mirror";
  if (given != "vacuum" && given != "white" && given != "periodic")
    refuse(surface, "the boundary condition " + in_quotes(given));
  return given;
}

class GeometryTranslator {
 public:
  GeometryTranslator(const Element& geometry, const std::map<Id, const Element*>& tallied,
                     Materials& materials)
      : geometry_(geometry), tallied_(tallied), materials_(materials) {
    allow_only(geometry, {"surface", "cell", "lattice", "hex_lattice"});
    surfaces_.add_all(geometry, "surface");
    cells_.add_all(geometry, "cell");
    lattices_.add_all(geometry, "lattice");
    lattices_.add_all(geometry, "hex_lattice");
    if (cells_.all().empty()) geometry.fail("the geometry has no <cell>");
    for (const Element* cell : geometry.all("cell")) {
      const Element* const universe = cell->find("universe");
      universes_[universe != nullptr ? id_in(*universe) : 0].push_back(cell);
    }
    for (const auto& [id, lattice] : lattices_.all()) {
      if (universes_.contains(id))
        lattice->fail("a universe also has the id " + std::to_string(id));
    }
  }

  void translate(Output& out) {
    const Id root = find_root();
    std::vector<Id> order{root};
    std::set<Id> reached{root};
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const Id inner : fills_of(order[next])) {
        if (reached.insert(inner).second) order.push_back(inner);
      }
    }
    refuse_nested_regions();
    for (const Id id : order) add_universe(id, id == root, order.size() > 1);
    materials_.translate(out);
    out.add(geometry_, "geometry:");
    translate_surfaces(out);
    for (const auto& [element, line] : lines_) out.add(*element, line);
  }

 private:
  /// The universes and lattices that are directly within one.
  [[nodiscard]] std::set<Id> fills_of(Id id) const {
    std::set<Id> fills;
    const auto add = [&](Id inner, const Element& user) {
      if (!universes_.contains(inner) && (!lattices_.has(inner) || lattices_.has(id)))
        user.fail("there is no universe with the id " + std::to_string(inner));
      fills.insert(inner);
    };
    if (lattices_.has(id)) {
      const Element& lattice = lattices_.at(id, geometry_);
      for (const Id inner : universes_in(lattice)) add(inner, lattice);
      return fills;
    }
    for (const Element* cell : universes_.at(id)) {
      if (const Element* fill = cell->find("fill")) add(id_in(*fill), *fill);
    }
    return fills;
  }

  [[nodiscard]] Id find_root() const {
    std::set<Id> roots;
    for (const auto& [id, cells] : universes_) roots.insert(id);
    const auto drop_fills = [&](const auto& holders) {
      for (const auto& holder : holders) {
        for (const Id inner : fills_of(holder.first)) roots.erase(inner);
      }
    };
    drop_fills(universes_);
    drop_fills(lattices_.all());
    if (roots.empty()) geometry_.fail("every universe fills another, so none is the root");
    if (roots.size() > 1)
      universes_.at(*roots.rbegin())
          .front()
          ->fail("neither this cell's universe " + std::to_string(*roots.rbegin()) +
                 " nor the universe " + std::to_string(*roots.begin()) +
                 " fills anything, and only one can be the root");
    return *roots.begin();
  }

  /// A point is in one region only, so the outer of two such cells would miss the inner.
  void refuse_nested_regions() const {
    std::vector<std::pair<Id, Id>> waiting;  // A universe or a lattice, and the cell around it.
    std::set<Id> seen;
    for (const auto& [id, filter] : tallied_) {
      if (const Element* fill = cells_.at(id, *filter).find("fill"))
        waiting.emplace_back(id_in(*fill), id);
    }
    while (!waiting.empty()) {
      const auto [holder, outer] = waiting.back();
      waiting.pop_back();
      if (!seen.insert(holder).second) continue;
      for (const Id inner : fills_of(holder)) waiting.emplace_back(inner, outer);
      if (lattices_.has(holder)) continue;
      for (const Element* cell : universes_.at(holder)) {
        if (const Id id = id_in(cell->require("id")); tallied_.contains(id))
          refuse(*tallied_.at(outer), "tallying both the cell " + std::to_string(outer) +
                                          " and the cell " + std::to_string(id) + " within it");
      }
    }
  }

  std::string cell_text(const Element& cell) {
    allow_only(cell, {"id", "name", "universe", "region", "material", "fill", "temperature",
                      "rotation", "translation", "volume"});
    const Element* const fill = cell.find("fill");
    if ((fill != nullptr) == (cell.find("material") != nullptr))
      cell.fail("a cell needs either a 'material' or a 'fill'");
    std::string text = "{";
    if (tallied_.contains(id_in(cell.require("id"))))
      text += "name: " + scenario_io::yaml_string(names_.of(cell)) + ", ";
    if (const Element* region = cell.find("region"); region != nullptr && !region->text.empty())
      text += "within: " + region_text(*region) + ", ";
    if (fill == nullptr)
      return text + "material: " + scenario_io::yaml_string(materials_.use(cell)) + "}";
    if (const Element* temperature = cell.find("temperature"))
      refuse(*temperature, "a temperature for a cell that has a 'fill'");
    text += "fill: " + std::to_string(id_in(*fill));
    if (const Element* rotation = cell.find("rotation"))
      text += rotation_text(read_rotation(*rotation));
    if (const Element* translation = cell.find("translation"))
      text += ", translate: " + yaml_point(point_in(*translation));
    return text + "}";
  }

  /// A lattice becomes a universe of one endless cell, so that it is written once.
  void add_universe(Id id, bool is_root, bool has_others) {
    const Element& first = lattices_.has(id) ? lattices_.at(id, geometry_) : *universes_.at(id)[0];
    const std::string dash = is_root ? "    - " : "      - ";
    lines_.emplace_back(&first, is_root ? "  cells:" : "    " + std::to_string(id) + ":");
    if (lattices_.has(id)) {
      lines_.emplace_back(&first, dash + "{" + lattice_text(first) + "}");
      return;
    }
    for (const Element* cell : universes_.at(id))
      lines_.emplace_back(cell, dash + cell_text(*cell));
    if (is_root && has_others) lines_.emplace_back(&geometry_, "  universes:");
  }

  /// A periodic plane may name its partner, or be named by it, or be one of the only two left.
  [[nodiscard]] std::map<Id, Id> periodic_partners() const {
    std::map<Id, Id> partners;
    for (const auto& [id, surface] : surfaces_.all()) {
      const Element* const named = surface->find("periodic_surface_id");
      if (named == nullptr || boundary_of(*surface) != "periodic") continue;
      partners[id] = id_in(*named);
      partners.emplace(id_in(*named), id);
    }
    std::vector<Id> single;
    for (const auto& [id, surface] : surfaces_.all()) {
      if (boundary_of(*surface) == "periodic" && !partners.contains(id)) single.push_back(id);
    }
    if (single.size() == 2) {
      partners.insert({{single[0], single[1]}, {single[1], single[0]}});
    } else if (!single.empty()) {
      surfaces_.at(single[0], geometry_)
          .fail("this periodic surface needs a 'periodic_surface_id'");
    }
    return partners;
  }

  void translate_surfaces(Output& out) const {
    const std::map<Id, Id> partners = periodic_partners();
    out.add(geometry_, surfaces_.all().empty() ? "  surfaces: {}" : "  surfaces:");
    for (const auto& [id, surface] : surfaces_.all()) {
      allow_only(*surface,
                 {"id", "name", "type", "coeffs", "boundary", "albedo", "periodic_surface_id"});
      const std::string& type = surface->require("type").text;
      std::string key = lower_case(type);
      std::ranges::replace(key, '-', '_');
      const auto kind = scenario_io::find_in_any_case(key, words(csg::SurfaceKind{}));
      if (!kind) refuse(*surface, "the surface type " + in_quotes(type));
      const std::size_t count = csg::coefficient_counts[*kind];
      const std::vector<double> numbers = numbers_in(surface->require("coeffs"), count, count);
      const std::string boundary = boundary_of(*surface);
      out.add(*surface,
              "    " + std::to_string(id) + ": {" + key + ": " +
                  (count == 1 ? yaml_number(numbers[0]) : yaml_list(numbers)) +
                  (boundary.empty() ? "" : ", boundary: " + boundary) +
                  (partners.contains(id) ? ", partner: " + std::to_string(partners.at(id)) : "") +
                  "}");
    }
  }

  const Element& geometry_;
  const std::map<Id, const Element*>& tallied_;
  Materials& materials_;
  Numbered surfaces_{"surface"}, cells_{"cell"}, lattices_{"lattice"};
  std::map<Id, std::vector<const Element*>> universes_;
  Names names_;
  std::vector<std::pair<const Element*, std::string>> lines_;
};

}  // namespace

void translate_geometry(const Element& geometry, const std::map<Id, const Element*>& tallied,
                        Materials& materials, Output& out) {
  GeometryTranslator(geometry, tallied, materials).translate(out);
}

}  // namespace mcsim::openmc
