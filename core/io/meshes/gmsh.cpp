// Gmsh's .msh, as section 10 of its reference manual lays it out.
#include <unordered_map>
#include <utility>

#include "core/io/meshes/element_file.hpp"
#include "core/io/meshes/tokens.hpp"
#include "core/scenario/key_rows.hpp"

namespace mcsim::mesh_io {
namespace {

struct ElementType {
  int dimension, nodes;
  bool is_tetrahedron = false;
};

/// These are in the order of Gmsh's numbers for them, which start at 1.
constexpr ElementType element_types[] = {
    {1, 2},        {2, 3},        {2, 4},       {3, 4, true},  {3, 8},  {3, 6},  {3, 5},
    {1, 3},        {2, 6},        {2, 9},       {3, 10, true}, {3, 27}, {3, 18}, {3, 14},
    {0, 1},        {2, 8},        {3, 20},      {3, 15},       {3, 13}, {2, 9},  {2, 10},
    {2, 12},       {2, 15},       {2, 15},      {2, 21},       {1, 4},  {1, 5},  {1, 6},
    {3, 20, true}, {3, 35, true}, {3, 56, true}};

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& file) : tokens_(file) {}

  ElementSoup read() && {
    if (tokens_.is_at_end() || tokens_.word() != "$MeshFormat")
      tokens_.fail("this is no Gmsh file, since it does not begin with $MeshFormat");
    read_format();
    for (tokens_.skip_past("$EndMeshFormat"); !tokens_.is_at_end();) {
      const std::string section(tokens_.word());
      if (!section.starts_with('$')) tokens_.fail("expected a section, such as $Nodes");
      tokens_.line();
      if (section == "$PhysicalNames") read_names();
      if (section == "$Entities") read_entities();
      if (section == "$PartitionedEntities") tokens_.fail("the mesh is partitioned; save it whole");
      if (section == "$Nodes") is_old_ ? read_old_nodes() : read_nodes();
      if (section == "$Elements") is_old_ ? read_old_elements() : read_elements();
      tokens_.skip_past("$End" + section.substr(1));
    }
    if (soup_.corners.empty())
      tokens_.fail(
          "the mesh has no tetrahedra; mesh it in three dimensions, and put its volumes in "
          "physical groups");
    return std::move(soup_);
  }

 private:
  std::int64_t integer() { return is_binary_ ? tokens_.binary<std::int32_t>() : tokens_.whole(); }
  std::int64_t size() { return is_binary_ ? tokens_.binary<std::int64_t>() : tokens_.whole(); }
  double real() { return is_binary_ ? tokens_.binary<double>() : tokens_.number(); }
  std::size_t count() { return tokens_.checked_count(size(), 1); }
  /// The count of blocks is followed by that of the items, and by their least and greatest tags.
  std::size_t block_count() {
    const std::size_t blocks = count();
    for (int other = 0; other < 3; ++other) size();
    return blocks;
  }
  /// Version 2 has its counts in text, even in a binary file.
  std::size_t old_count() {
    const std::size_t found = tokens_.checked_count(tokens_.whole(), 4);
    tokens_.line();
    return found;
  }

  void read_format() {
    const double version = tokens_.number();
    is_old_ = version >= 2 && version < 3;
    if (!is_old_ && version != 4.1)
      tokens_.fail(
          "only Gmsh's formats 2 and 4.1 can be read; save it again with `gmsh FILE -save`");
    is_binary_ = tokens_.whole() != 0;
    const std::int64_t word_bytes = tokens_.whole();
    tokens_.line();
    if (is_binary_ && (word_bytes != 8 || integer() != 1))
      tokens_.fail("it was written for another kind of machine; save it as text");
  }

  void read_names() {
    for (std::size_t left = old_count(); left > 0; --left) {
      const std::int64_t dimension = tokens_.whole(), tag = tokens_.whole();
      const std::string_view line = tokens_.line();
      const std::size_t first = line.find('"') + 1;
      if (dimension == 3) soup_.label_names[tag] = line.substr(first, line.rfind('"') - first);
    }
  }

  void read_entities() {
    if (is_old_) return;
    const std::array counts{count(), count(), count(), count()};
    for (std::size_t dimension = 0; dimension < counts.size(); ++dimension) {
      for (std::size_t entity = 0; entity < counts[dimension]; ++entity) {
        const std::int64_t tag = integer();
        for (int bound = dimension == 0 ? 3 : 6; bound > 0; --bound) real();
        for (std::size_t groups = count(); groups > 0; --groups) {
          const std::int64_t group = integer();
          if (dimension == 3) groups_.try_emplace(tag, group);
        }
        for (std::size_t sides = dimension == 0 ? 0 : count(); sides > 0; --sides) integer();
      }
    }
  }

  void number_node(std::int64_t tag) { numbers_.emplace(tag, numbers_.size()); }
  void read_point() {
    soup_.nodes.push_back({real(), real(), real()});
    if (!(length_of(soup_.nodes.back()) <= keys::largest_magnitude))
      tokens_.fail("a node is at " + place_text(soup_.nodes.back()));
  }
  void check_tags() const {
    if (numbers_.size() != soup_.nodes.size()) tokens_.fail("two nodes have the same number");
  }

  void read_old_nodes() {
    for (std::size_t left = old_count(); left > 0; --left) {
      number_node(integer());
      read_point();
    }
    check_tags();
  }

  void read_nodes() {
    for (std::size_t blocks = block_count(); blocks > 0; --blocks) {
      const auto [dimension, entity, is_parametric] = std::array{integer(), integer(), integer()};
      const std::size_t nodes = count();
      for (std::size_t node = 0; node < nodes; ++node) number_node(size());
      for (std::size_t node = 0; node < nodes; ++node) {
        read_point();
        for (std::int64_t extra = is_parametric != 0 ? dimension : 0; extra > 0; --extra) real();
      }
    }
    check_tags();
  }

  const ElementType& type_of(std::int64_t number) {
    if (number < 1 || number > std::ssize(element_types))
      tokens_.fail("it has elements of Gmsh's type " + std::to_string(number) +
                   "; mesh it with tetrahedra of first order");
    const ElementType& type = element_types[number - 1];
    if (type.dimension == 3 && !type.is_tetrahedron)
      tokens_.fail("it has hexahedra, prisms or pyramids; mesh it with tetrahedra alone");
    return type;
  }

  /// A tetrahedron of higher order is taken as straight.
  void read_element(const ElementType& type, std::int64_t label) {
    std::array<std::uint32_t, 4> corners{};
    for (int node = 0; node < type.nodes; ++node) {
      const std::int64_t tag = is_old_ ? integer() : size();
      if (!type.is_tetrahedron || node >= 4) continue;
      const auto found = numbers_.find(tag);
      if (found == numbers_.end())
        tokens_.fail("an element has the node " + std::to_string(tag) + ", which does not exist");
      corners[node] = found->second;
    }
    if (!type.is_tetrahedron) return;
    if (!std::in_range<std::int32_t>(label)) tokens_.fail("a label must fit in 32 bits");
    soup_.corners.push_back(corners);
    soup_.labels.push_back(static_cast<std::int32_t>(label));
  }

  void read_old_element(const ElementType& type, std::int64_t tags) {
    std::int64_t label = 0;
    for (std::int64_t place = 0; place < tags; ++place) {
      const std::int64_t tag = integer();
      if (place < 2 && label == 0) label = tag;
    }
    read_element(type, label == 0 ? 1 : label);
  }

  void read_old_elements() {
    const std::size_t elements = old_count();
    check_element_count(tokens_.file(), soup_.corners.size() + elements);
    for (auto left = static_cast<std::int64_t>(elements); left > 0;) {
      // A binary file has them in runs of one type.
      const auto [first, second, tags] = std::array{integer(), integer(), integer()};
      const ElementType& type = type_of(is_binary_ ? first : second);
      const std::int64_t run = is_binary_ ? std::max<std::int64_t>(second, 1) : 1;
      for (std::int64_t element = 0; element < run; ++element) {
        if (is_binary_) integer();
        read_old_element(type, tags);
      }
      left -= run;
    }
  }

  void read_elements() {
    for (std::size_t blocks = block_count(); blocks > 0; --blocks) {
      const auto [dimension, entity, number] = std::array{integer(), integer(), integer()};
      const ElementType& type = type_of(number);
      const auto group = groups_.find(entity);
      const std::size_t elements = count();
      if (type.is_tetrahedron) check_element_count(tokens_.file(), soup_.corners.size() + elements);
      for (std::size_t element = 0; element < elements; ++element) {
        size();
        read_element(type, group == groups_.end() ? entity : group->second);
      }
    }
  }

  Tokens tokens_;
  bool is_old_ = false, is_binary_ = false;
  std::map<std::int64_t, std::int64_t> groups_;  ///< The first physical group of each volume.
  std::unordered_map<std::int64_t, std::uint32_t> numbers_;  ///< Each node's place, by its tag.
  ElementSoup soup_;
};

}  // namespace

ElementSoup read_gmsh(const std::filesystem::path& file) { return GmshReader(file).read(); }

}  // namespace mcsim::mesh_io
