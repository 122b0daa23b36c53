// Lists of solids, and the parts that they place.
#include <algorithm>

#include "core/io/yaml/geometry.hpp"
#include "core/scenario/hidden_solids.hpp"

namespace mcsim::scenario_io {
namespace {

std::string kind_name(const Shape& shape) {
  if (const auto* moved = std::get_if<Moved>(&shape)) return kind_name(moved->operand->shape);
  const auto* combination = std::get_if<Combination>(&shape);
  if (combination == nullptr) return keys::shape(shape.index()).name;
  return std::string(keys::operation_names[static_cast<std::size_t>(combination->operation)]);
}

/// `node` is the list that the part was read from.
void check_limits(const Part& part, const Node& node) {
  if (part.solid_count > max_placed_solids) {
    node.fail(node.label() + " places more than " + std::to_string(max_placed_solids) +
              " solids; a lattice counts its parts only once, however many cells it has");
  }
  if (part.lattice_depth > max_lattice_depth)
    node.fail("lattices can be nested at most " + std::to_string(max_lattice_depth) + " deep");
  if (part.part_depth > max_part_depth + 1)
    node.fail("parts can be nested at most " + std::to_string(max_part_depth) + " deep");
}

std::string hidden_cause(const HiddenSolid& hidden, const Node& node, const SolidSet& set,
                         const std::vector<Material>& materials) {
  constexpr std::size_t most_named = 3;
  const auto name = [&](std::size_t number) {
    const Solid& solid = set.solids[number];
    const std::string place = " (solids." + std::to_string(number) + ")";
    if (solid.placement)
      return (std::holds_alternative<Lattice>(solid.placement->content) ? "the lattice"
                                                                        : "the part") +
             place;
    return "the " + kind_name(solid.shape) + " of " +
           in_quotes(materials[solid.material.value()].name) + place;
  };
  const std::string start = name(hidden.number) + " has no volume left: ";
  if (hidden.covers.empty()) {
    return start +
           "it is empty, or lies outside the first solid, which is the world and clips the rest; "
           "move it, or enlarge the world";
  }
  std::string covers;
  for (std::size_t index = 0; index < std::min(hidden.covers.size(), most_named); ++index) {
    const std::size_t number = hidden.covers[index];
    covers +=
        (index == 0 ? "" : " and ") + name(number) + " at " + node.children[number].location.text();
  }
  if (hidden.covers.size() > most_named)
    covers += " and " + std::to_string(hidden.covers.size() - most_named) + " more";
  return start + "it is covered by " + covers +
         ". A later solid overrides an earlier one, so list this one after what surrounds it";
}

}  // namespace

Parts::Parts(const Node* node, const Scenario& scenario, const MaterialNames& materials,
             Context& context)
    : scenario_(scenario), materials_(materials), context_(context) {
  if (node == nullptr) return;
  for (const Node* entry : named_entries(*node, max_solids)) {
    names_.push_back(entry->key);
    entries_[entry->key].node = entry;
  }
  // A sweep that leaves the parts alone keeps them, and with them the tables made from them.
  all_ = context.remembered(*node, [&] {
    std::vector<PartPointer> parts;
    parts.reserve(names_.size());
    for (const std::string_view name : names_) parts.push_back(read_part(entries_[name], *node));
    return parts;
  });
  for (const PartPointer& part : all_) entries_[part->name].part = part;
}

PartPointer Parts::named(const Node& node) {
  const std::string& name = node.scalar("the name of a part");
  const auto found = entries_.find(name);
  if (found == entries_.end())
    node.fail(names_.empty()
                  ? "there is no part " + in_quotes(name) + "; define it in geometry.parts"
                  : unknown_word("part", name, names_));
  return read_part(found->second, node);
}

PartPointer Parts::read_part(Entry& entry, const Node& user) {
  if (entry.part) return entry.part;
  if (entry.is_open) user.fail("the part " + entry.node->label() + " holds itself");
  if (++depth_ > max_part_depth)
    user.fail("parts can be nested at most " + std::to_string(max_part_depth) + " deep");
  entry.is_open = true;
  entry.part = std::make_shared<const Part>(read_list(*entry.node));
  --depth_;
  return entry.part;
}

Solid Parts::read_solid(const Node& node) {
  const Fields fields(node, keys::solid());
  const Node& content = fields.require_choice();
  Solid solid{};
  if (same_in_any_case(content.key, "part") || same_in_any_case(content.key, "lattice")) {
    Placement placement{{}, read_motion(fields, scenario_)};
    placement.pose = placement.motion.pose();
    if (same_in_any_case(content.key, "part")) {
      placement.content = named(content);
    } else {
      placement.content =
          read_lattice(content, scenario_, [&](const Node& name) { return named(name); });
    }
    solid.shape = placement.bounds();
    solid.placement = std::make_shared<const Placement>(std::move(placement));
  } else {
    solid.shape = read_shape(fields, keys::all_types, scenario_, context_);
    solid.material = materials_.read_or_null(&fields.require("material"));
  }
  fields.read_plain(solid, scenario_);
  if (const Node* name = fields.find("name")) check_name(solid.name, name->location);
  return solid;
}

Part Parts::read_list(const Node& node) {
  if (node.items().size() > max_solids)
    node.fail_expecting("a list of at most " + std::to_string(max_solids));
  std::vector<Solid> solids;
  solids.reserve(node.items().size());
  for (const Node& item : node.items()) solids.push_back(read_solid(item));
  Part part = make_part(node.key, std::move(solids));
  check_limits(part, node);
  return part;
}

SolidSet read_solid_set(const Node& node, Parts& parts) {
  SolidSet set{parts.read_list(node).solids};
  if (set.solids.empty()) node.fail("'solids' needs at least one solid, the world");
  for (std::size_t index = 0; index < set.solids.size(); ++index) {
    if (!set.solids[index].material && !set.solids[index].placement)
      node.children[index].fail("a solid needs a material; only paint can be null");
  }
  for_each_solid(set.solids, [&](FoundSolid found) {
    if (!found.solid->material)
      node.fail("a part has a solid with no material; only paint can be null");
  });
  Solid& world = set.solids.front();
  if (world.placement) {
    node.children.front().fail(
        "the first solid is the world, so it needs a shape and a material; put one before this, "
        "such as a box around it");
  }
  world.shape = bounded(world.shape, node.children.front(), "the first solid, which is the world,");
  return set;
}

std::string solids_text(const std::vector<Solid>& solids, const Scenario& scenario) {
  std::string text;
  for (const Solid& solid : solids) {
    MapWriter out(keys::solid(), solid, scenario);
    if (solid.placement) {
      std::visit(
          Overloaded{
              [&](const PartPointer& part) { out.put("part", yaml_string(part->name)); },
              [&](const Lattice& lattice) { out.put("lattice", lattice_text(lattice, scenario)); }},
          solid.placement->content);
      put_motion(out, solid.placement->motion, scenario);
    } else {
      put_shape(out, solid.shape, scenario);
      out.put("material", material_name_text(solid.material, scenario));
    }
    text += item_text(out.flow());
  }
  return text.empty() ? "[]" : text;
}

void warn_of_hidden_solids(const Node& node, const SolidSet& set,
                           const std::vector<Material>& materials, Context& context) {
  constexpr std::size_t most_named = 10;
  if (context.is_outline()) return;
  const auto hidden = context.remembered(node, [&] { return hidden_solids(set, most_named + 1); });
  for (std::size_t index = 0; index < hidden.size(); ++index) {
    context.warn(node.children[hidden[index].number].location,
                 index < most_named
                     ? hidden_cause(hidden[index], node, set, materials)
                     : "this solid has no volume left either, and the rest were not checked");
  }
}

}  // namespace mcsim::scenario_io
