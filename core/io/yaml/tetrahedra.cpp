// A mesh of tetrahedra, from a file or from tables of nodes and elements.
#include <algorithm>
#include <set>

#include "core/io/meshes/element_file.hpp"
#include "core/io/yaml/geometry.hpp"

namespace mcsim::scenario_io {
namespace {

/// Sets `text` to the YAML value that reads it again.
mesh_io::NumberTable read_table(const Node& node, const Context& context, std::string& text) {
  if (node.kind != Node::Kind::list) {
    const std::filesystem::path file = read_path(node, context.folder());
    text = yaml_string(file.string());
    return context.is_outline() ? mesh_io::NumberTable{}
                                : reading_file(node, [&] { return mesh_io::read_table(file); });
  }
  if (node.children.empty()) node.fail(node.label() + " needs at least one row");
  mesh_io::NumberTable table{node.label(), node.children.front().items().size()};
  for (const Node& item : node.children) {
    const std::vector<double> row = read_quantities(item, Dimension::none, {});
    if (row.size() != table.columns || row.empty())
      item.fail_expecting("a row as long as the first");
    table.values.insert(table.values.end(), row.begin(), row.end());
    text += item_text(list_text(row));
  }
  return table;
}

ElementSoup read_soup(const Node& node, const Fields& fields, const Context& context,
                      TetrahedralMesh& mesh) {
  if (const Node* file = fields.find("file")) {
    const std::filesystem::path path = read_path(*file, context.folder());
    mesh.file = yaml_string(path.string());
    return context.is_outline()
               ? ElementSoup{}
               : reading_file(*file, [&] { return mesh_io::read_elements(path, mesh.base); });
  }
  const mesh_io::NumberTable nodes = read_table(fields.require("nodes"), context, mesh.node_table);
  const mesh_io::NumberTable elements =
      read_table(fields.require("elements"), context, mesh.element_table);
  return context.is_outline()
             ? ElementSoup{}
             : reading_file(node, [&] { return mesh_io::soup_of(nodes, elements, mesh.base); });
}

/// Gives every label that the elements have a material, or the surroundings.
void complete_labels(const Node& node, const ElementSoup& soup,
                     const std::vector<Material>& materials, TetrahedralMesh& mesh) {
  std::string missing;
  int missing_count = 0;
  for (const std::int32_t label : std::set(soup.labels.begin(), soup.labels.end())) {
    if (mesh.labels.contains(label)) continue;
    const auto name = soup.label_names.find(label);
    const bool has_name = name != soup.label_names.end();
    const auto material =
        has_name ? std::ranges::find(materials, name->second, &Material::name) : materials.end();
    if (material != materials.end()) {
      mesh.labels[label] = material - materials.begin();
    } else if (!mesh.fill && label != 0 && ++missing_count <= 8) {
      missing += (missing.empty() ? "" : ", ") + std::to_string(label) +
                 (has_name ? " (" + in_quotes(name->second) + ")" : "");
    }
  }
  if (missing_count == 0) return;
  node.fail("the mesh has " + std::string(missing_count > 1 ? "labels" : "a label") +
            " with no material: " + missing + (missing_count > 8 ? " and more" : "") +
            "; give them in 'labels', or one for all as 'fill'");
}

void warn_of_slivers(const Node& node, const TetrahedralMesh& mesh, Context& context) {
  std::map<std::int32_t, std::pair<double, double>> volumes;  // Of the slivers, and of all.
  for (std::size_t element = 0; element < mesh.count; ++element) {
    auto& [thin, all] = volumes[mesh.elements->labels()[element]];
    all += mesh.elements->volume(element);
    if (mesh.elements->is_sliver(element)) thin += mesh.elements->volume(element);
  }
  for (const auto& [label, volume] : volumes) {
    if (volume.first <= 1e-3 * volume.second) continue;
    context.warn(node.location,
                 rough_text(100 * volume.first / volume.second, 2) + "% of the label " +
                     std::to_string(label) +
                     " is in elements too thin for single precision, which histories pass as if "
                     "they were not there. Mesh a smaller region, or use layers");
  }
}

TetrahedralMesh make_tetrahedra(const Node& node, const Scenario& scenario,
                                const MaterialNames& materials, Context& context) {
  const Fields fields(node, keys::tetrahedra());
  TetrahedralMesh mesh;
  fields.read_plain(mesh, scenario);
  mesh.motion = read_motion(fields, scenario);
  if (const Node* fill = fields.find("fill")) mesh.fill = materials.read(*fill);
  if (const Node* labels = fields.find("labels")) mesh.labels = read_labels(*labels, materials);
  ElementSoup soup = read_soup(node, fields, context, mesh);
  if (context.is_outline()) {
    Fields(fields.require("bounds"), keys::box()).read_plain(mesh.bounds, scenario);
    mesh.count = fields.whole("count");
    return mesh;
  }
  mesh.count = soup.corners.size();
  complete_labels(node, soup, scenario.materials, mesh);
  const Pose pose = mesh.motion.pose();
  for (Point& point : soup.nodes) point = pose.outer_point(point * mesh.scale);
  mesh.elements = reading_file(node, [&] {
    return std::make_shared<const ElementMesh>(
        std::move(soup), [&](std::int32_t label) { return !mesh.material_of(label); });
  });
  mesh.bounds = mesh.elements->bounds();
  if (std::max(length_of(mesh.bounds.min), length_of(mesh.bounds.max)) > largest_magnitude)
    node.fail("the mesh reaches past " + number_text(largest_magnitude));
  warn_of_slivers(node, mesh, context);
  return mesh;
}

}  // namespace

TetrahedralMesh read_tetrahedra(const Node& node, const Scenario& scenario,
                                const MaterialNames& materials, Context& context) {
  return context.remembered(node,
                            [&] { return make_tetrahedra(node, scenario, materials, context); });
}

std::string tetrahedra_text(const TetrahedralMesh& mesh, const Scenario& scenario) {
  MapWriter out(keys::tetrahedra(), mesh, scenario);
  out.put("file", mesh.file);
  out.put("nodes", mesh.node_table);
  out.put("elements", mesh.element_table);
  out.put("labels", labels_text(mesh.labels, scenario));
  if (mesh.fill) out.put("fill", material_name_text(mesh.fill, scenario));
  put_motion(out, mesh.motion, scenario);
  out.put("bounds", MapWriter(keys::box(), mesh.bounds, scenario).flow());
  out.put("count", std::to_string(mesh.count));
  return out.block();
}

}  // namespace mcsim::scenario_io
