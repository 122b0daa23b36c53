// Tetrahedra, joined face to face, with the tables by which they are searched.
#pragma once

#include <functional>
#include <map>

#include "core/kernel/geometry/tetrahedra.hpp"
#include "core/scenario/spatial/closed_surface.hpp"

namespace mcsim {

inline constexpr std::size_t max_elements = 100'000'000;

/// Tetrahedra as a file has them, each of either orientation.
struct ElementSoup {
  std::vector<Point> nodes;
  std::vector<std::array<std::uint32_t, 4>> corners;  ///< From 0.
  std::vector<std::int32_t> labels;
  std::map<std::int64_t, std::string> label_names{};  ///< Any that the file gives.
};

class ElementMesh {
 public:
  /// Elements whose label `is_empty` belong to the surroundings. Throws InputError, with the place,
  /// if the elements do not meet face to face.
  ElementMesh(ElementSoup soup, const std::function<bool(std::int32_t)>& is_empty);

  [[nodiscard]] const std::vector<Point>& nodes() const { return soup_.nodes; }
  [[nodiscard]] const std::vector<std::array<std::uint32_t, 4>>& corners() const {
    return soup_.corners;
  }
  [[nodiscard]] const std::vector<std::int32_t>& labels() const { return soup_.labels; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] double volume(std::size_t element) const;
  /// Whether it is too thin for floats, so that histories pass it at no cost.
  [[nodiscard]] bool is_sliver(std::size_t element) const {
    return roles_[element] == Role::sliver;
  }

  [[nodiscard]] std::optional<std::uint32_t> element_at(const Point& point) const;
  [[nodiscard]] SurfacePoint nearest(const Point& point) const;

  /// The tables are about this point.
  static Point origin_for(const Box& bounds);
  [[nodiscard]] ElementTables view() const;
  [[nodiscard]] const std::vector<ElementFaces<float>>& faces() const { return faces_; }
  [[nodiscard]] const std::vector<std::uint32_t>& neighbours() const { return neighbours_; }
  [[nodiscard]] const GridTables& grids() const { return grids_; }

 private:
  enum class Role : std::uint8_t { empty, sliver, solid };

  /// The nodes of the face that is opposite a corner, in rising order.
  [[nodiscard]] std::array<std::uint32_t, 3> face_nodes(std::uint32_t face) const;
  [[nodiscard]] std::array<Point, 3> face_corners(std::uint32_t face) const;
  void make_faces();
  void join_faces();
  void bypass_slivers();
  void make_grid();
  void check_outer_faces() const;

  ElementSoup soup_;
  Box bounds_ = no_space;
  Point origin_{}, rounding_{};
  std::vector<Role> roles_;
  std::vector<ElementFaces<float>> faces_;
  std::vector<std::uint32_t> neighbours_, outer_faces_;
  GridTables grids_;
  GridCell grid_{};
};

}  // namespace mcsim
