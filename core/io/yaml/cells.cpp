// A geometry of cells: its surfaces, the regions between them, and its universes.
#include <algorithm>
#include <bit>

#include "core/io/yaml/geometry.hpp"
#include "core/kernel/geometry/universes.hpp"
#include "core/setup/gaps.hpp"

namespace mcsim::scenario_io {
namespace {

using csg::Region;

constexpr std::string_view region_operators = "()|~&", region_blanks = " \t\r\n";

/// Finds things by their names, in constant time.
class Numbering {
 public:
  explicit Numbering(std::string_view kind) : kind_(kind) {}

  void add(std::string_view name, std::size_t number) { numbers_.emplace(name, number); }

  [[nodiscard]] std::uint32_t of(std::string_view name, const Node& user) const {
    if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
    std::vector<std::string_view> names;
    names.reserve(numbers_.size());
    for (const auto& [known, number] : numbers_) names.push_back(known);
    std::ranges::sort(names);
    user.fail(unknown_word(kind_, name, names));
  }

 private:
  std::string_view kind_;
  std::unordered_map<std::string_view, std::uint32_t> numbers_;
};

/// Reads such as "-pin +low (-high | ~(+left -right))". Sides that stand together intersect, which
/// binds more tightly than the union `|`, and less than the complement `~`.
class RegionParser {
 public:
  RegionParser(const Node& node, const Numbering& surfaces)
      : node_(node), surfaces_(surfaces), rest_(node.text) {}

  Region parse() {
    if (next() == '\0') return {};
    Region region = read_union(false, 0);
    if (next() != '\0') fail("it has a ')' with no '('");
    return region;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    node_.fail("the region " + in_quotes(node_.text) + " cannot be read: " + cause);
  }

  char next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(region_blanks), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool takes(char sign) {
    if (next() != sign) return false;
    rest_.remove_prefix(1);
    return true;
  }

  static void add_part(Region& whole, Region part) {
    if (part.kind != whole.kind) return whole.parts.push_back(std::move(part));
    std::ranges::move(part.parts, std::back_inserter(whole.parts));
  }

  static Region simplest(Region region) {
    return region.parts.size() == 1 ? Region(std::move(region.parts.front())) : std::move(region);
  }

  /// Within a complement, De Morgan's laws exchange unions and intersections.
  Region read_union(bool is_negated, std::size_t depth) {
    if (depth > csg::max_brackets)
      fail("brackets are nested more than " + std::to_string(csg::max_brackets) + " deep");
    Region region{is_negated ? Region::Kind::all_of : Region::Kind::any_of};
    do {
      Region term{is_negated ? Region::Kind::any_of : Region::Kind::all_of};
      do {
        add_part(term, read_factor(is_negated, depth));
      } while (takes('&') || (next() != '\0' && next() != '|' && next() != ')'));
      add_part(region, simplest(std::move(term)));
    } while (takes('|'));
    return simplest(std::move(region));
  }

  Region read_factor(bool is_negated, std::size_t depth) {
    while (takes('~')) is_negated = !is_negated;
    if (takes('(')) {
      Region inner = read_union(is_negated, depth + 1);
      if (!takes(')')) fail("it has a '(' with no ')'");
      return inner;
    }
    const bool is_negative = takes('-');
    if (!is_negative) takes('+');
    next();
    const std::string_view name =
        rest_.substr(0, std::min(rest_.find_first_of("()|~& \t\r\n"), rest_.size()));
    if (name.empty()) fail("the name of a surface is missing");
    rest_.remove_prefix(name.size());
    return {is_negative != is_negated ? Region::Kind::negative : Region::Kind::positive,
            surfaces_.of(name, node_)};
  }

  const Node& node_;
  const Numbering& surfaces_;
  std::string_view rest_;
};

void check_coefficients(const Node& node, const csg::Surface& surface) {
  const std::vector<double>& c = surface.coefficients;
  const auto are_zero = [&](std::size_t count) {
    return std::ranges::all_of(std::span(c).first(count),
                               [](double one) { return std::abs(one) < 1e-30; });
  };
  if (surface.kind == csg::SurfaceKind::plane
          ? are_zero(3)
          : (surface.kind == csg::SurfaceKind::quadric && are_zero(9)))
    node.fail("this surface depends on none of x, y and z");
  if (!surface.is_plane() && surface.kind != csg::SurfaceKind::quadric && c.back() < smallest_size)
    node.fail(surface.is_round() ? "the radius, which comes last, must be positive"
                                 : "the squared slope, which comes last, must be positive");
}

class CellReader {
 public:
  CellReader(const Fields& geometry, const Scenario& scenario, const MaterialNames& materials)
      : geometry_(geometry), scenario_(scenario), materials_(materials) {}

  csg::Model read() && {
    if (const Node* surfaces = geometry_.find("surfaces")) read_surfaces(*surfaces);
    lists_.push_back(&geometry_.require("cells"));
    if (const Node* universes = geometry_.find("universes"))
      std::ranges::copy(named_entries(*universes, csg::max_cells), std::back_inserter(lists_));
    for (std::size_t number = 1; number < lists_.size(); ++number)
      universes_.add(lists_[number]->key, number);
    for (const Node* list : lists_) {
      csg::Universe universe{list == lists_.front() ? "" : list->key};
      if (list->items().empty()) list->fail(list->label() + " needs at least one cell");
      for (const Node& item : list->items())
        universe.cells.push_back(read_cell(item, list == lists_.front()));
      model_.universes.push_back(std::move(universe));
    }
    nestings_.resize(lists_.size());
    for (std::uint32_t universe = 0; universe < lists_.size(); ++universe) nesting_of(universe, 1);
    csg::measure(model_);
    return std::move(model_);
  }

 private:
  /// How deep a universe goes, and the bits that a path through it takes. Both are 0 until known.
  struct Nesting {
    std::uint32_t depth = 0, bits = 0;
    bool is_open = false;
  };

  csg::Surface read_surface(const Node& node) const {
    if (node.key.find_first_of(std::string(region_operators).append(region_blanks)) !=
            std::string::npos ||
        node.key.find_first_of("+-") == 0)
      node.fail("the name of a surface cannot start with a sign, or hold a space or any of " +
                std::string(region_operators));
    const Fields fields(node, keys::surface());
    const Node& given = fields.require_choice();
    csg::Surface surface{node.key,
                         static_cast<csg::SurfaceKind>(
                             find_in_any_case(given.key, words(csg::SurfaceKind{})).value())};
    const std::string_view key = word_for(surface.kind);
    if (const keys::Type& type = fields.type_of(key); type.kind == keys::Type::Kind::list) {
      check_length(given, type, "numbers");
      surface.coefficients = read_items(given, type, scenario_.length_unit);
    } else {
      surface.coefficients = {fields.quantity(key, scenario_.length_unit)};
    }
    check_coefficients(given, surface);
    fields.read_plain(surface, scenario_);
    return surface;
  }

  void read_surfaces(const Node& node) {
    const std::vector<const Node*> entries = named_entries(node, csg::max_surfaces);
    for (const Node* entry : entries) {
      surfaces_.add(entry->key, model_.surfaces.size());
      model_.surfaces.push_back(read_surface(*entry));
    }
    for (std::uint32_t number = 0; number < entries.size(); ++number) {
      const Fields fields(*entries[number], keys::surface());
      csg::Surface& surface = model_.surfaces[number];
      const bool is_periodic = surface.boundary == csg::Condition::periodic;
      if (!is_periodic && !fields.find("partner")) continue;
      const Node& partner = fields.require("partner");
      surface.partner = surfaces_.of(read_text(partner, "the name of a surface"), partner);
      const csg::Surface& other = model_.surfaces[surface.partner];
      if (!is_periodic || !surface.is_plane() || other.boundary != surface.boundary ||
          !other.is_plane() || surface.partner == number)
        partner.fail("a surface and its partner must be two planes that are both periodic");
    }
  }

  void read_region(const Node& node, bool is_root, csg::Cell& cell) {
    std::ignore = node.scalar("sides of surfaces, such as '-pin +bottom'");
    cell.region = RegionParser(node, surfaces_).parse();
    for (const std::string_view word : words_of(node.text, region_blanks))
      cell.within.append(cell.within.empty() ? "" : " ").append(word);
    cell.region.for_each_side([&](const Region& side) {
      if (++sides_ > csg::max_sides)
        node.fail("all regions together name surfaces more than " + std::to_string(csg::max_sides) +
                  " times");
      const csg::Surface& surface = model_.surfaces[side.surface];
      if (surface.boundary == csg::Condition::periodic && !is_root)
        node.fail("the periodic surface " + in_quotes(surface.name) +
                  " can bound only cells of the root universe");
    });
  }

  std::uint32_t universe_named(const Node& node) const {
    return universes_.of(node.scalar("the name of a universe"), node);
  }

  void read_tiles(const Fields& fields, csg::Cell& cell) const {
    const Node& node = fields.require("lattice");
    cell.lattice = read_lattice(node, scenario_, [&](const Node& name) {
      universe_named(name);
      return std::make_shared<const Part>(Part{name.text, {}});
    });
    if (csg::path_bits(*cell.lattice) >= 32)
      node.fail("a lattice of universes can have about 1e9 cells; nest lattices");
    for (const auto& [word, part] : cell.lattice->key)
      cell.tiles.push_back(part ? std::optional(universes_.of(part->name, node)) : std::nullopt);
    if (const Node* outer = fields.find("outer")) cell.outer = universe_named(*outer);
  }

  csg::Cell read_cell(const Node& node, bool is_root) {
    if (++cells_ > csg::max_cells)
      node.fail("a geometry has at most " + std::to_string(csg::max_cells) + " cells");
    const Fields fields(node, keys::cell());
    std::ignore = fields.require_choice();
    csg::Cell cell;
    fields.read_plain(cell, scenario_);
    if (const Node* name = fields.find("name")) check_name(cell.name, name->location);
    fields.check_needs("outer");
    if (const Node* within = fields.find_set("within")) read_region(*within, is_root, cell);
    if (const Node* material = fields.find("material")) cell.material = materials_.read(*material);
    if (const Node* fill = fields.find("fill")) cell.universe = universe_named(*fill);
    if (fields.find("lattice")) read_tiles(fields, cell);
    cell.motion = read_motion(fields, scenario_);
    return cell;
  }

  Nesting nesting_of(std::uint32_t universe, std::uint32_t level) {
    const Node& list = *lists_[universe];
    const auto refuse_depth = [&] {
      list.fail("universes are nested more than " + std::to_string(csg::Universes::deepest) +
                " deep");
    };
    if (nestings_[universe].depth > 0) return nestings_[universe];
    if (std::exchange(nestings_[universe].is_open, true))
      list.fail("the universe " + list.label() + " holds itself");
    if (level > csg::Universes::deepest) refuse_depth();
    const std::vector<csg::Cell>& cells = model_.universes[universe].cells;
    Nesting own;
    for (const csg::Cell& cell : cells) {
      for (const std::uint32_t inner : cell.universes()) {
        const Nesting below = nesting_of(inner, level + 1);
        own.depth = std::max(own.depth, below.depth);
        own.bits =
            std::max(own.bits, below.bits + (cell.lattice ? csg::path_bits(*cell.lattice) : 0));
      }
    }
    own.bits += std::bit_width(cells.size() - 1);
    if (++own.depth > csg::Universes::deepest) refuse_depth();
    if (own.bits > csg::Path<float>::most_bits)
      list.fail("with all its lattices, " + list.label() +
                " has too many places to number in 64 bits");
    return nestings_[universe] = own;
  }

  const Fields& geometry_;
  const Scenario& scenario_;
  const MaterialNames& materials_;
  csg::Model model_;
  Numbering surfaces_{"surface"}, universes_{"universe"};
  std::vector<const Node*> lists_;
  std::vector<Nesting> nestings_;
  std::size_t cells_ = 0, sides_ = 0;
};

/// What a closed surface is to the box around the model: one of its faces, with a condition that a
/// box could have; or else nothing.
std::optional<std::pair<int, Boundary>> as_face_of_box(const csg::Model& model,
                                                       const csg::Surface& surface) {
  const std::optional<int> face = csg::outer_face_of(model, surface);
  if (!face || surface.boundary == csg::Condition::white) return std::nullopt;
  if (surface.boundary == csg::Condition::mirror) return std::pair(*face, Boundary::mirror);
  if (csg::outer_face_of(model, model.surfaces[surface.partner]) != (*face ^ 1))
    return std::nullopt;
  return std::pair(*face, Boundary::periodic);
}

bool is_closed(const csg::Surface& surface) { return surface.boundary > csg::Condition::vacuum; }

std::string cells_text(const csg::Model& model, const csg::Universe& universe,
                       const Scenario& scenario) {
  std::string text;
  for (const csg::Cell& cell : universe.cells) {
    MapWriter out(keys::cell(), cell, scenario);
    if (!cell.within.empty()) out.put("within", yaml_string(cell.within));
    if (cell.material) out.put("material", material_name_text(cell.material, scenario));
    if (cell.universe) out.put("fill", yaml_string(model.universes[*cell.universe].name));
    if (cell.lattice) out.put("lattice", lattice_text(*cell.lattice, scenario));
    if (cell.outer) out.put("outer", yaml_string(model.universes[*cell.outer].name));
    put_motion(out, cell.motion, scenario);
    text += item_text(out.flow());
  }
  return text;
}

void refuse_endless_dose(const Node& tallies, const Tally& tally, const Box& reach) {
  for (int axis = 0; axis < 3 && is_dose(tally) && tally.at.empty(); ++axis) {
    const auto bounds_it = [&](const Axis& bins) {
      return coordinate_of(bins.kind) == axis || (bins.kind == AxisKind::r && axis < 2);
    };
    if (std::isinf(reach.max[axis] - reach.min[axis]) &&
        std::ranges::none_of(tally.axes, bounds_it))
      tallies.fail("the tally " + in_quotes(tally.name) +
                   " is a mean over a volume, and the cells have no end along " + "xyz"[axis] +
                   "; give it bins along that axis");
  }
}

}  // namespace

void read_cell_set(const Node& node, const Scenario& scenario, const MaterialNames& materials,
                   Context& context, Geometry& geometry) {
  const Fields fields(node, keys::geometry());
  fields.refuse_conflicts();
  const auto model = context.remembered(node, [&] {
    return std::make_shared<const csg::Model>(CellReader(fields, scenario, materials).read());
  });
  geometry.shape = CellSet{model};
  for (const csg::Surface& surface : model->surfaces) {
    if (const auto face = is_closed(surface) ? as_face_of_box(*model, surface) : std::nullopt)
      geometry.boundaries[face->first / 2][face->first % 2] = face->second;
  }
}

void put_cell_set(MapWriter& out, const CellSet& set, const Scenario& scenario) {
  const csg::Model& model = *set.model;
  std::string surfaces, universes;
  for (const csg::Surface& surface : model.surfaces) {
    MapWriter entry(keys::surface(), surface, scenario);
    const std::vector<double>& numbers = surface.coefficients;
    entry.put(word_for(surface.kind),
              numbers.size() == 1 ? number_text(numbers[0]) : list_text(numbers));
    if (surface.boundary == csg::Condition::periodic)
      entry.put("partner", yaml_string(model.surfaces[surface.partner].name));
    surfaces += entry_text(yaml_string(surface.name), entry.flow());
  }
  for (const csg::Universe& universe : std::span(model.universes).subspan(1))
    universes += entry_text(yaml_string(universe.name), cells_text(model, universe, scenario));
  out.put("cells", cells_text(model, model.universes.front(), scenario));
  out.put("surfaces", surfaces);
  out.put("universes", universes);
}

void check_cell_set(const Fields& root, const Scenario& scenario, Context& context) {
  const auto* set = std::get_if<CellSet>(&scenario.geometry.shape);
  if (set == nullptr || context.is_outline()) return;
  const csg::Model& model = *set->model;
  const auto odd = std::ranges::find_if(model.surfaces, [&](const csg::Surface& surface) {
    return is_closed(surface) && !as_face_of_box(model, surface);
  });
  for (const Tally& tally : scenario.tallies) {
    refuse_endless_dose(root.require("tallies"), tally, model.reach);
    if (!tally.at.empty() && odd != model.surfaces.end())
      root.require("tallies").fail(
          "the tally " + in_quotes(tally.name) +
          " is 'at' points, and no straight ray stands for those that come by way of the surface " +
          in_quotes(odd->name) +
          ". Only the faces of a box can be mirrors or periodic here; give it bins");
  }
  const Node& node = root.require("geometry");
  constexpr std::uint64_t faces = 300'000;
  if (const std::optional<Gap> gap =
          context.remembered(node, [&] { return find_gap(scenario, faces); }))
    node.fail(describe_gap(scenario, *gap));
}

}  // namespace mcsim::scenario_io
