// Meshes of tetrahedra, from files. Every function throws InputError, as "FILE: cause".
#pragma once

#include <filesystem>

#include "core/scenario/spatial/element_mesh.hpp"

namespace mcsim::mesh_io {

/// Rows of numbers: the nodes or the elements of a mesh.
struct NumberTable {
  std::string where;  ///< For messages.
  std::size_t columns = 0;
  std::vector<double> values{};  ///< Row by row.
  /// The number of its first row, if the file numbers them. Those numbers are not among the values.
  std::optional<std::int64_t> first_number{};

  [[nodiscard]] std::size_t rows() const { return values.size() / columns; }
};

/// Refuses a mesh that is past the limit, or would not fit in memory.
void check_element_count(const std::string& where, std::size_t count);

/// Reads .npy, MMC's .dat, TetGen's .node and .ele, or plain rows of text.
NumberTable read_table(const std::filesystem::path& file);

/// A node has three coordinates. An element has 4 nodes, or 10 of which the first 4 are its
/// corners, and then perhaps a label; else its label is 1. `base` is the number of the first node,
/// if the user gave it.
ElementSoup soup_of(const NumberTable& nodes, const NumberTable& elements,
                    std::optional<std::uint64_t> base);

/// Reads Gmsh's .msh, or either file of one of MMC's or TetGen's pairs.
ElementSoup read_elements(const std::filesystem::path& file, std::optional<std::uint64_t> base);

/// Versions 2 and 4.1, in text or in binary. The label is the physical group, or else the entity.
ElementSoup read_gmsh(const std::filesystem::path& file);

}  // namespace mcsim::mesh_io
