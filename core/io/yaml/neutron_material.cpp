// Multigroup cross sections, given in place or read from a library in OpenMC's format.
#include <algorithm>
#include <cmath>

#include "core/io/import/mgxs/mgxs_library.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {
namespace {

std::string material_and_group(const Node& material, std::optional<std::size_t> group) {
  return "material " + material.label() + (group ? ", group " + std::to_string(*group) : "") + ": ";
}

std::string groups_text(std::size_t count) {
  return std::to_string(count) + (count == 1 ? " group" : " groups");
}

/// Reads cross sections that the scenario itself holds. `total` gives the number of groups, and
/// every other list is checked against it. With one group, a number may stand for any list.
class InlineCrossSections {
 public:
  InlineCrossSections(const Node& node, const Fields& fields, const LengthUnit& unit)
      : node_(node), fields_(fields), unit_(unit) {
    const Node& total = fields.require("total");
    if (total.kind == Node::Kind::list) groups_ = total.children.size();
    if (groups_ < 1 || groups_ > max_groups)
      total.fail_expecting("a list of 1 to " + std::to_string(max_groups) + " groups");
  }

  [[nodiscard]] NeutronProperties read() const {
    NeutronProperties neutron{
        list("total"),  list("absorption"),  list("nu_fission"), list("chi", Dimension::none),
        read_scatter(), read_multiplicity(), list("fission")};
    if (neutron.nu_fission.empty() && sum_of(neutron.chi) > 0)
      fail(fields_.require("chi"), {}, "'chi' needs 'nu_fission'");
    return completed(std::move(neutron), [&](std::string_view key, std::optional<std::size_t> group,
                                             const std::string& cause) {
      const Node& values = fields_.require(key);
      const bool has_item =
          group && key != "scatter" && key != "multiplicity" && *group < values.children.size();
      fail(has_item ? values.children[*group] : values, group, cause);
    });
  }

 private:
  using Matrix = std::vector<std::vector<double>>;

  [[noreturn]] void fail(const Node& at, std::optional<std::size_t> group,
                         const std::string& cause) const {
    at.fail(material_and_group(node_, group) + cause);
  }

  void check_groups(const Node& node, std::optional<std::size_t> group, const std::string& what,
                    const std::string& items) const {
    const std::size_t length = node.kind == Node::Kind::list ? node.children.size() : 1;
    if (length == groups_) return;
    fail(node, group,
         what + " has " + std::to_string(length) + " " + items + (length == 1 ? "" : "s") +
             ", but 'total' has " + groups_text(groups_));
  }

  [[nodiscard]] std::vector<double> numbers(const Node& node, Dimension dimension) const {
    if (node.kind == Node::Kind::list) return read_quantities(node, dimension, unit_);
    return {read_quantity(node, dimension, unit_)};
  }

  [[nodiscard]] std::vector<double> list(std::string_view key,
                                         Dimension dimension = Dimension::inverse_length) const {
    const Node* node = fields_.find(key);
    if (!node) return {};
    check_groups(*node, {}, node->label(), "value");
    return numbers(*node, dimension);
  }

  [[nodiscard]] Matrix read_matrix(const Node& node, const std::string& what,
                                   Dimension dimension) const {
    check_groups(node, {}, what, "row");
    if (node.kind != Node::Kind::list) return {numbers(node, dimension)};
    Matrix matrix;
    for (const Node& row : node.children) {
      check_groups(row, matrix.size(), "its row in " + what, "value");
      matrix.push_back(numbers(row, dimension));
    }
    return matrix;
  }

  [[nodiscard]] Matrix read_moments(const Node& node, std::size_t order) const {
    return read_matrix(node, "P" + std::to_string(order) + " of 'scatter'",
                       Dimension::inverse_length);
  }

  [[nodiscard]] Matrix read_multiplicity() const {
    const Node* node = fields_.find("multiplicity");
    if (!node) return {};
    if (!fields_.find("scatter")) fail(*node, {}, "'multiplicity' needs 'scatter'");
    return read_matrix(*node, "'multiplicity'", Dimension::none);
  }

  [[nodiscard]] std::vector<Matrix> read_scatter() const {
    const Node* scatter = fields_.find("scatter");
    if (!scatter) return {};
    int depth = 0;
    for (const Node* node = scatter; node && node->kind == Node::Kind::list; ++depth)
      node = node->children.empty() ? nullptr : node->children.data();
    if (depth < 2 && groups_ > 1)
      fail(*scatter, {}, "'scatter' must be a matrix, [from][to], or one for each Legendre order");
    if (depth == 0 || depth == 2) return {read_moments(*scatter, 0)};
    if (scatter->children.size() > max_legendre_orders) {
      fail(*scatter, {},
           "'scatter' can have at most " + std::to_string(max_legendre_orders) + " orders");
    }
    refuse_decimal_commas(scatter->children);
    std::vector<Matrix> orders;
    orders.reserve(scatter->children.size());
    for (const Node& matrix : scatter->children)
      orders.push_back(read_moments(matrix, orders.size()));
    return orders;
  }

  const Node& node_;
  const Fields& fields_;
  const LengthUnit& unit_;
  std::size_t groups_ = 1;
};

int read_temperature(const Node& material, const Node* node, const mgxs::Entry& entry) {
  std::string known;
  for (const int kelvins : entry.temperatures) add_to_list(known, std::to_string(kelvins));
  known = "the library has " + in_quotes(entry.name) + " at " + known + " K";
  if (!node) {
    if (entry.temperatures.size() > 1) material.fail(known + "; choose one with 'temperature'");
    return entry.temperatures.front();
  }
  if (node->swept) node->fail("'temperature' cannot be swept; run each one with --set");
  const auto number = leading_number(node->scalar("a temperature in K"));
  if (!number || !(number->rest.empty() || number->rest == "K"))
    node->fail_expecting("a temperature in K");
  // The library rounds its temperatures to whole kelvins.
  const auto found = std::ranges::find_if(
      entry.temperatures, [&](int kelvins) { return std::abs(kelvins - number->value) <= 0.5; });
  if (found == entry.temperatures.end()) node->fail(known + ", and not at " + node->text);
  return *found;
}

NeutronProperties read_library_material(const Node& node, const Fields& fields,
                                        const LengthUnit& unit, Context& context) {
  fields.refuse_conflicts();
  const Node& library = fields.require("library");
  const std::filesystem::path file = read_path(library, context.folder());
  const auto entries = reading_file(library, [&] { return mgxs::list_entries(file); });
  const Node* name = fields.find("name");
  const mgxs::Entry& entry =
      entries[index_of_name(entries, name ? name->scalar("a name in the library") : node.key,
                            "library entry", (name ? *name : node).location)];
  const int kelvins = read_temperature(node, fields.find("temperature"), entry);
  NeutronProperties neutron =
      reading_file(library, [&] { return mgxs::read_entry(file, entry.name, kelvins); });
  const auto convert = [in_cm = unit.in_cm()](std::vector<double>& values) {
    for (double& value : values) value *= in_cm;
  };
  for (auto* values : {&neutron.total, &neutron.absorption, &neutron.nu_fission, &neutron.fission})
    convert(*values);
  for (auto& matrix : neutron.scatter) std::ranges::for_each(matrix, convert);
  for (const std::string& cause : reconcile_library(neutron))
    context.warn(library.location, file.string() + ": " + material_and_group(node, {}) + cause);
  // A library whose fission exceeds its absorption still serves for all but the score `fission`.
  const auto fits = [](double fission, double absorption) {
    return fission >= 0 && fission <= absorption;
  };
  if (!std::ranges::equal(neutron.fission, neutron.absorption, fits)) neutron.fission.clear();
  return completed(
      std::move(neutron),
      [&](std::string_view /*key*/, std::optional<std::size_t> group, const std::string& cause) {
        library.fail(file.string() + ": " + material_and_group(node, group) + cause);
      });
}

NeutronProperties neutron_void(std::size_t groups) {
  const std::vector<double> zeros(groups);
  return {zeros, zeros, zeros, zeros, {std::vector(groups, zeros)}};
}

/// Returns them in falling order.
std::vector<double> read_listed_group_edges(const Node& node, std::size_t groups) {
  std::vector<double> edges = read_items(node, keys::scenario()["group_edges"].type);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge] != 0 && is_plain_number(node.children[edge]))
      node.children[edge].fail_expecting("an energy with its unit, such as 0.625 eV or 20 MeV");
  }
  if (edges.size() != groups + 1)
    node.fail_expecting("a list of " + std::to_string(groups + 1),
                        "one more than there are groups");
  if (edges.front() < edges.back()) std::ranges::reverse(edges);
  if (std::ranges::adjacent_find(edges, std::less_equal()) != edges.end())
    node.fail("'group_edges' must all fall, or all rise");
  return edges;
}

/// The edges in the first library that states any, or none.
std::vector<double> library_group_edges(const Node& materials, Context& context) {
  for (const Node& material : materials.children) {
    const Node* library = Fields(material, keys::material(Particle::neutron)).find("library");
    if (!library) continue;
    const std::filesystem::path file = read_path(*library, context.folder());
    std::vector<double> edges = context.remembered(
        *library, [&] { return reading_file(*library, [&] { return mgxs::group_edges(file); }); });
    if (!edges.empty()) return edges;
  }
  return {};
}

bool needs_group_edges(const Tally& tally) {
  return is_dose(tally) || (tally.response && !tally.response->energies.empty());
}

}  // namespace

NeutronProperties read_neutron_material(const Node& node, const LengthUnit& unit,
                                        Context& context) {
  const Fields fields(node, keys::material(Particle::neutron));
  if (node.children.empty()) return neutron_void(1);
  for (const std::string_view key : {"density", "atom_density", "fractions", "thermal"})
    fields.check_needs(key);
  if (fields.find("library")) return read_library_material(node, fields, unit, context);
  for (const std::string_view key : {"name", "temperature"}) {
    if (const Node* entry = fields.find(key)) entry->fail(entry->label() + " needs a 'library'");
  }
  return InlineCrossSections(node, fields, unit).read();
}

void count_moments(const NeutronProperties& neutron, const Node& node, std::size_t& moments) {
  moments += neutron.total.size() * neutron.total.size() *
             (neutron.scatter.size() + (neutron.multiplicity.empty() ? 0 : 1));
  if (moments <= mgxs::max_scatter_moments) return;
  node.fail("groups x groups x orders, over all materials, can be at most " +
            std::to_string(mgxs::max_scatter_moments));
}

void match_groups(std::vector<Material>& materials, const std::vector<const Node*>& nodes) {
  const auto suits_any = [](const Material& material) {
    return material.neutron.total == std::vector<double>{0};
  };
  const auto first = std::ranges::find_if_not(materials, suits_any);
  if (first == materials.end()) return;
  const std::size_t groups = first->neutron.total.size();
  std::size_t moments = 0;
  for (std::size_t index = 0; index < materials.size(); ++index) {
    NeutronProperties& neutron = materials[index].neutron;
    if (groups > 1 && suits_any(materials[index])) neutron = neutron_void(groups);
    if (neutron.total.size() != groups) {
      nodes[index]->fail("material " + nodes[index]->label() + " has " +
                         groups_text(neutron.total.size()) + ", but " + in_quotes(first->name) +
                         " has " + std::to_string(groups));
    }
    count_moments(neutron, *nodes[index], moments);
  }
}

void put_neutron_material(MapWriter& out, const NeutronProperties& neutron, bool with_fission) {
  const auto matrix_text = [](const std::vector<std::vector<double>>& matrix) {
    std::string text;
    for (const std::vector<double>& row : matrix) text += item_text(list_text(row));
    return text;
  };
  std::string orders;
  for (const auto& matrix : neutron.scatter) orders += item_text(matrix_text(matrix));
  out.put("total", list_text(neutron.total));
  out.put("absorption", list_text(neutron.absorption));
  if (with_fission && !neutron.fission.empty()) out.put("fission", list_text(neutron.fission));
  out.put("nu_fission", list_text(neutron.nu_fission));
  out.put("chi", list_text(neutron.chi));
  out.put("scatter", orders);
  out.put("multiplicity", matrix_text(neutron.multiplicity));
}

void read_group_edges(const Fields& root, Scenario& scenario, Context& context) {
  const Node* const given = root.find_set("group_edges");
  std::vector<double> edges;
  if (given) edges = read_listed_group_edges(*given, group_count(scenario));
  const auto tally = std::ranges::find_if(scenario.tallies, needs_group_edges);
  if (tally == scenario.tallies.end()) return;
  if (!given) edges = library_group_edges(root.require("materials"), context);
  if (edges.size() != group_count(scenario) + 1) {
    root.require("tallies").fail(
        "the tally " + in_quotes(tally->name) +
        " needs the energies of the groups; give them, as in 'group_edges: [20 MeV, 0.625 eV, 0]'");
  }
  scenario.group_edges = std::move(edges);
}

std::string group_edges_text(const Scenario& scenario) {
  std::string text;
  for (const double edge : scenario.group_edges) add_to_list(text, number_text(edge) + " keV");
  return text.empty() ? "" : "[" + text + "]";
}

}  // namespace mcsim::scenario_io
