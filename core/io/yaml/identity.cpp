// Whether two runs are of the same scenario, and if not, how they differ.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

#include "core/io/scenario_file.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {
namespace {

/// A CRC-32 of the values that were read from a file, which the resolved text names only by its
/// path.
class Checksum {
 public:
  explicit Checksum(uLong start = 0) : crc_(start) {}

  template <class T>
  Checksum& add(const std::vector<T>& values) {
    static_assert(std::endian::native == std::endian::little,
                  "checksums are of little-endian bytes");
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(values.data()), values.size() * sizeof(T));
    return *this;
  }

  [[nodiscard]] std::string text() const {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "crc32:%08lx", crc_);
    return text.data();
  }

 private:
  uLong crc_;
};

bool sweeps_voxels(const Scenario& study) {
  return sweeps_key(study, "geometry.voxels.") || sweeps_key(study, "geometry.parts.");
}

std::string cells_checksum(const Scenario& study, const VoxelGrid& grid) {
  Checksum checksum;
  auto cells = grid.cells.values;
  checksum.add(*cells);
  // Paint that a sweep moves hides other parts of the file at each point.
  if (grid.paint.empty() || !sweeps_voxels(study)) return checksum.text();
  for (std::uint64_t point = 1; point < point_count(study); ++point) {
    const auto next = std::get<VoxelGrid>(study.sweep->point(point).geometry.shape).cells.values;
    if (next != cells && *next != *cells) checksum.add(*next);
    cells = next;
  }
  return checksum.text();
}

/// `path` is that of the map that holds the shape's key.
void add_meshes(Identity& identity, const std::string& path, const Shape& shape) {
  if (const auto* moved = std::get_if<Moved>(&shape))
    add_meshes(identity, path, moved->operand->shape);
  if (const auto* mesh = std::get_if<SurfaceMesh>(&shape); mesh && mesh->surface)
    identity.checksums[path + ".mesh.file"] = Checksum().add(mesh->surface->triangles()).text();
  const auto* combination = std::get_if<Combination>(&shape);
  for (std::size_t index = 0; combination && index < combination->operands.size(); ++index) {
    const std::string key(keys::operation_names[static_cast<std::size_t>(combination->operation)]);
    add_meshes(identity, path + "." + key + "." + std::to_string(index),
               combination->operands[index].shape);
  }
}

void add_meshes(Identity& identity, const std::string& path, const std::vector<Solid>& solids) {
  for (std::size_t index = 0; index < solids.size(); ++index) {
    if (!is_plain(solids[index].shape))
      add_meshes(identity, path + "." + std::to_string(index), solids[index].shape);
  }
}

void add_grid_files(Identity& identity, const Scenario& study, const VoxelGrid& grid) {
  const std::string path = "geometry.voxels.";
  add_meshes(identity, path + "paint", grid.paint);
  if (!grid.cells.values) return;  // An outline has read no file.
  if (!grid.cells.origin.empty()) identity.checksums[path + "file"] = cells_checksum(study, grid);
  if (grid.cuts && !grid.given_cuts.empty()) {
    const std::string sum = Checksum().add(*grid.cuts).text();
    for (const std::string_view key : keys::voxel_cuts().names())
      identity.checksums[path + "cuts." + std::string(key)] = sum;
  }
  if (!grid.ct.empty()) {
    identity.checksums[path + "ct"] =
        Checksum().add(*grid.cells.values).add(*grid.maps.density.values).text();
    return;
  }
  for (const keys::Key& property : keys::maps().rows()) {
    if (const auto& values = map_of(property, grid).values)
      identity.checksums[path + "maps." + std::string(property.name)] =
          Checksum().add(*values).text();
  }
}

void add_element_files(Identity& identity, const TetrahedralMesh& mesh) {
  if (!mesh.elements) return;
  const ElementMesh& elements = *mesh.elements;
  const std::string sum =
      Checksum().add(elements.nodes()).add(elements.corners()).add(elements.labels()).text();
  if (mesh.file.empty()) {
    identity.checksums["geometry.tetrahedra.nodes"] = sum;
    identity.checksums["geometry.tetrahedra.elements"] = sum;
  } else {
    identity.checksums["geometry.tetrahedra.file"] = sum;
  }
}

void add_region_files(Identity& identity, const Regions& regions) {
  if (!regions.cells || (regions.file.empty() && regions.masks.empty())) return;
  const std::string sum = Checksum().add(*regions.cells).text();
  if (!regions.file.empty()) identity.checksums["geometry.regions.file"] = sum;
  for (const auto& [name, file] : regions.masks)
    identity.checksums["geometry.regions.masks." + name] = sum;
}

void add_geometry_files(Identity& identity, const Scenario& study) {
  const Geometry& geometry = study.geometry;
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry.shape))
    add_grid_files(identity, study, *grid);
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape))
    add_meshes(identity, "geometry.solids", set->solids);
  if (const auto* mesh = std::get_if<TetrahedralMesh>(&geometry.shape))
    add_element_files(identity, *mesh);
  add_region_files(identity, geometry.regions);
  for (const PartPointer& part : geometry.parts)
    add_meshes(identity, "geometry.parts." + part->name, part->solids);
}

void add_source_files(Identity& identity, const std::string& path, const Source& source) {
  if (const Pattern& image = source.pattern; !image.origin.empty() && !image.weights.empty())
    identity.checksums[path + ".image"] =
        Checksum().add(std::vector{image.columns, image.rows}).add(image.weights).text();
  if (source.map && source.map->weights)
    identity.checksums[path + ".map.file"] = Checksum().add(*source.map->weights).text();
  if (source.shape) add_meshes(identity, path, *source.shape);
  for (std::size_t part = 0; part < source.mix.size(); ++part)
    add_source_files(identity, path + ".mix." + std::to_string(part), source.mix[part]);
}

/// The library as a whole is what two runs compare. Each of its tables is recorded too.
void add_nuclear_data(Identity& identity, const Scenario& scenario) {
  std::map<std::string, std::uint32_t> used;
  for (const nuclear::Ingredient* ingredient : ingredients_of(scenario)) {
    for (const nuclear::Evaluation* data : std::array<const nuclear::Evaluation*, 2>{
             ingredient->nuclide.get(), ingredient->thermal.get()}) {
      if (data != nullptr)
        used[data->name + "." + std::to_string(std::lround(data->temperature)) + "K"] =
            data->checksum;
    }
  }
  Checksum whole;
  for (const auto& [name, checksum] : used) {
    identity.checksums["nuclear_data." + name] = Checksum(checksum).text();
    whole.add(std::vector{checksum});
  }
  if (!used.empty()) identity.checksums["nuclear_data"] = whole.text();
}

const Node* find_entry(const Node& map, const std::string& key) {
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found == map.children.end() ? nullptr : &*found;
}

/// A value for a message, as YAML on one line. It is cut short if it is long.
std::string shown(const Node* node) {
  constexpr std::size_t longest = 60;
  if (!node) return "absent";
  if (node->kind == Node::Kind::null) return "null";
  if (node->kind == Node::Kind::scalar) return node->text;
  const bool is_map = node->kind == Node::Kind::map;
  std::string text;
  for (const Node& child : node->children) {
    if (!text.empty()) text += ", ";
    if (text.size() > longest) {
      text += "...";
      break;
    }
    text += (is_map ? child.key + ": " : "") + shown(&child);
  }
  return is_map ? "{" + text + "}" : "[" + text + "]";
}

/// Files of physics version 1 lack this key, and their detectors all behaved as if they had it.
/// Whether their sums are still right is for the table of corrections to say.
void drop_omnidirectional(Node& root) {
  const auto detectors = std::ranges::find(root.children, "detectors", &Node::key);
  if (detectors == root.children.end()) return;
  for (Node& detector : detectors->children)
    std::erase_if(detector.children,
                  [](const Node& entry) { return entry.key == "omnidirectional"; });
}

/// Says how two resolved texts differ, by walking their trees side by side. It knows no key but
/// those that may change, so it covers whatever the table of keys writes. Files are compared by
/// their checksums, and not by their paths.
class Comparison {
 public:
  Comparison(const Identity& was, const Identity& is) : was_(was), is_(is) {
    Node old_root = parse_yaml(was.text, "the earlier scenario", Origin::file);
    Node new_root = parse_yaml(is.text, "the scenario", Origin::file);
    if (was.has_only_omnidirectional) drop_omnidirectional(new_root);
    if (is.has_only_omnidirectional) drop_omnidirectional(old_root);
    has_generations_ = find_entry(old_root, "eigenvalue") || find_entry(new_root, "eigenvalue");
    compare("", &old_root, &new_root);
  }

  [[nodiscard]] std::optional<std::string> text() const {
    constexpr std::size_t most_named = 3;
    // A change of labels or paint changes the cells' checksum too, through no fault of the file.
    const std::vector<std::string>& found = values_.empty() ? files_ : values_;
    if (found.empty()) return std::nullopt;
    std::string text = found.front();
    for (std::size_t index = 1; index < std::min(found.size(), most_named); ++index)
      text += "; " + found[index];
    if (found.size() > most_named)
      text += "; and " + std::to_string(found.size() - most_named) + " more";
    return text;
  }

 private:
  void compare(const std::string& path, const Node* was, const Node* is) {
    if (path == (has_generations_ ? "eigenvalue.generations" : "histories")) return;
    if (was && is && was_.checksums.contains(path) && is_.checksums.contains(path))
      return compare_files(path, *is);
    const bool same_kind = was && is && was->kind == is->kind;
    if (same_kind && is->kind == Node::Kind::map) return compare_maps(path, *was, *is);
    if (!same_kind || was->text != is->text || was->children.size() != is->children.size()) {
      values_.push_back(path + " is " + shown(is) + ", and was " + shown(was));
      return;
    }
    for (std::size_t index = 0; index < is->children.size(); ++index) {
      compare(path + "." + std::to_string(index), &was->children[index], &is->children[index]);
    }
  }

  void compare_maps(const std::string& path, const Node& was, const Node& is) {
    const std::string prefix = path.empty() ? "" : path + ".";
    if (std::ranges::equal(was.children, is.children, {}, &Node::key, &Node::key)) {
      for (std::size_t index = 0; index < is.children.size(); ++index) {
        compare(prefix + is.children[index].key, &was.children[index], &is.children[index]);
      }
      return;
    }
    const std::size_t before = values_.size();
    for (const Node& entry : is.children)
      compare(prefix + entry.key, find_entry(was, entry.key), &entry);
    for (const Node& entry : was.children) {
      if (!find_entry(is, entry.key)) compare(prefix + entry.key, &entry, nullptr);
    }
    // The order of names is that of a result's axes.
    if (values_.size() == before && !path.empty())
      values_.push_back("the entries of " + path + " are in another order");
  }

  void compare_files(const std::string& path, const Node& is) {
    if (was_.checksums.at(path) == is_.checksums.at(path)) return;
    const Node* file = find_entry(is, "path");
    files_.push_back(path + " (" + shown(file ? file : &is) + ") holds other values than it did");
  }

  const Identity &was_, &is_;
  /// A criticality run is extended by its generations, and its `histories` is their size.
  bool has_generations_ = false;
  std::vector<std::string> values_, files_;
};

}  // namespace

}  // namespace mcsim::scenario_io

namespace mcsim {

Identity identity_of(const Scenario& scenario) {
  using namespace scenario_io;
  Identity identity{scenario_text(scenario), {}};
  add_geometry_files(identity, scenario);
  add_nuclear_data(identity, scenario);
  if (scenario.sources.empty()) add_source_files(identity, "source", scenario.source);
  for (const auto& [name, source] : scenario.sources)
    add_source_files(identity, "sources." + name, source);
  return identity;
}

std::optional<std::string> difference(const Identity& was, const Identity& is) {
  if (was.text == is.text && was.checksums == is.checksums) return std::nullopt;
  return scenario_io::Comparison(was, is).text();
}

}  // namespace mcsim
