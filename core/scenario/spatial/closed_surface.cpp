#include "core/scenario/spatial/closed_surface.hpp"

#include <algorithm>
#include <numeric>

#include "core/scenario/errors.hpp"
#include "core/scenario/spatial/floats.hpp"

namespace mcsim {
namespace {

Triangle triangle_of(const Vec3<float>& a, const Vec3<float>& b, const Vec3<float>& c) {
  const Point one = widen(b) - widen(a), other = widen(c) - widen(a);
  Point normal = cross(one, other);
  // A triangle of no area still closes the surface.
  if (length_of(normal) == 0) normal = one == Point{} ? world_axes[2] : across(one)[0];
  return {a, b, c, narrow(normalised(normal))};
}

bool has_area(const Triangle& triangle) {
  const Point a = widen(triangle.a);
  return length_of(cross(widen(triangle.b) - a, widen(triangle.c) - a)) > 0;
}

/// This is the test of separating axes, after Akenine-Moller (2001).
bool touches(const Triangle& triangle, const Box& box) {
  const Vec3<float> centre = narrow(middle_of(box)), half = narrow((box.max - box.min) * 0.5);
  const std::array corners{triangle.a - centre, triangle.b - centre, triangle.c - centre};
  const auto parts = [&](const Vec3<float>& axis) {
    const auto [low, high] =
        std::minmax({dot(corners[0], axis), dot(corners[1], axis), dot(corners[2], axis)});
    return std::max(low, -high) > dot(half, magnitudes(axis));
  };
  if (parts({1, 0, 0}) || parts({0, 1, 0}) || parts({0, 0, 1}) || parts(triangle.normal))
    return false;
  for (int side = 0; side < 3; ++side) {
    const auto [x, y, z] = corners[(side + 1) % 3] - corners[side];
    if (parts({0, z, -y}) || parts({-z, 0, x}) || parts({y, -x, 0})) return false;
  }
  return true;
}

Point nearest_on_segment(const Point& from, const Point& to, const Point& point) {
  const Point line = to - from;
  return from + line * std::clamp(dot(point - from, line) / dot(line, line), 0.0, 1.0);
}

/// A sample of the corners must lie behind a sample of the faces.
bool looks_convex(const std::vector<Triangle>& triangles, double size) {
  const std::size_t stride = 1 + triangles.size() / 1000;
  for (std::size_t face = 0; face < triangles.size(); face += stride) {
    for (std::size_t other = 0; other < triangles.size(); other += stride) {
      if (dot(triangles[other].a - triangles[face].a, triangles[face].normal) > 1e-3 * size)
        return false;
    }
  }
  return true;
}

}  // namespace

void NearestOnTriangles::consider(const std::array<Point, 3>& corners) {
  const Point area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (length_of(area) == 0) return;
  const Point normal = normalised(area);
  const double height = dot(point_ - corners[0], normal), size = length_of(corners[1] - corners[0]);
  const double tie = 1e-6 * size;
  if (std::abs(height) > least_ + tie) return;
  Point nearest = point_ - normal * height;
  double distance = std::abs(height);
  for (int side = 0, outside = 0; side < 3; ++side) {
    const Point &from = corners[side], &to = corners[(side + 1) % 3];
    if (dot(cross(to - from, point_ - from), normal) >= 0) continue;
    const Point on_edge = nearest_on_segment(from, to, point_);
    if (outside++ > 0 && length_of(on_edge - point_) >= distance) continue;
    nearest = on_edge;
    distance = length_of(on_edge - point_);
  }
  // Of faces that share the nearest edge, the one that faces the point most squarely wins.
  if (distance > least_ + tie || (distance > least_ - tie && std::abs(height) <= squareness_))
    return;
  least_ = distance;
  squareness_ = std::abs(height);
  const Point middle = (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
  const bool is_on_edge = distance > std::abs(height) + tie;
  best_ = {is_on_edge ? nearest + (middle - nearest) * 1e-3 : nearest, normal * -1};
}

ClosedSurface::ClosedSurface(TriangleSoup soup) {
  const std::vector<std::uint32_t> shells = weld(soup);
  for (const auto& corners : soup.triangles) {
    for (const std::uint32_t corner : corners)
      bounds_ = hull_of(bounds_, {soup.vertices[corner], soup.vertices[corner]});
  }
  if (!has_volume(bounds_)) throw InputError("the surface is flat, and encloses nothing");
  const auto own = [&](std::uint32_t corner) {
    return narrow(soup.vertices[corner] - middle_of(bounds_));
  };
  triangles_.reserve(soup.triangles.size());
  for (const auto& [a, b, c] : soup.triangles)
    triangles_.push_back(triangle_of(own(a), own(b), own(c)));
  if (std::ranges::none_of(triangles_, has_area))
    throw InputError("the surface is too thin for single precision, in which it is a line");
  make_grid();
  turn_cavities(shells);
  if (grid_.reach == GridCell::divided) label_cells(grid_.content);
  is_convex_ = looks_convex(triangles_, length_of(bounds_.max - bounds_.min));
}

void ClosedSurface::make_grid() {
  const Point half = (bounds_.max - bounds_.min) * 0.5;
  GridRequest request{.domain = {half * -1, half},
                      .items = std::vector<std::uint32_t>(triangles_.size()),
                      .overlap =
                          [&](std::uint32_t item, const Box& box) {
                            return touches(triangles_[item], box) ? Overlap::part : Overlap::none;
                          },
                      .most_listed = 6,
                      .most_entries = 20.0 * static_cast<double>(triangles_.size()) + 2e6,
                      .padding = 0.1,
                      .least_padding = 0x1p-17 * length_of(half)};
  std::iota(request.items.begin(), request.items.end(), 0U);
  grid_ = grids_.add(request);
  for (GridCell& cell : grids_.cells) cell.label = TriangleMesh::unlabelled;
}

/// A shell that is wholly within an odd number of others faces inward.
void ClosedSurface::turn_cavities(const std::vector<std::uint32_t>& shells) {
  const std::uint32_t count = std::ranges::max(shells) + 1;
  if (count == 1) return;
  std::vector<std::uint32_t> sizes(count), seen(count);
  for (const std::uint32_t shell : shells) ++sizes[shell];
  std::vector<int> depths(count, std::numeric_limits<int>::max());
  const TriangleMesh mesh = view();
  for (std::size_t number = 0; number < shells.size(); ++number) {
    const std::uint32_t shell = shells[number];
    if (seen[shell]++ % (1 + sizes[shell] / 256) != 0 || depths[shell] == 0) continue;
    const Triangle& triangle = triangles_[number];
    const Vec3<float> middle = (triangle.a + triangle.b + triangle.c) * (1.F / 3);
    const auto is_of_another = [&](std::uint32_t other) { return shells[other] != shell; };
    for (const Vec3<float>& point : {middle, along(triangle.a, middle - triangle.a, 0.01F)})
      depths[shell] =
          std::min(depths[shell], mesh.winding_number<PortableMath>(point, is_of_another));
  }
  for (std::size_t number = 0; number < shells.size(); ++number) {
    Triangle& triangle = triangles_[number];
    if (depths[shells[number]] % 2 == 1)
      triangle = {triangle.a, triangle.c, triangle.b, triangle.normal * -1.F};
  }
}

/// Cells are taken against x, so that each one's ray soon meets a cell that has its label.
void ClosedSurface::label_cells(std::uint32_t node) {
  const auto& [low, width, inverse_width, last, padding, first_cell] = grids_.nodes[node];
  const std::uint32_t columns = to_word(last.x) + 1, rows = to_word(last.y) + 1;
  const TriangleMesh mesh = view();
  for (std::uint32_t column = columns; column-- > 0;) {
    for (std::uint32_t line = 0; line < rows * (to_word(last.z) + 1); ++line) {
      GridCell& cell = grids_.cells[first_cell + line * columns + column];
      if (cell.reach == GridCell::divided) {
        label_cells(cell.content);
      } else if (cell.content == 0) {
        const std::uint32_t layer = line / rows;
        const Vec3<float> index = narrow({column + 0.5, line % rows + 0.5, layer + 0.5});
        cell.label = static_cast<std::int16_t>(mesh.winding_number<PortableMath>(
            low + product(index, width), [](std::uint32_t /*triangle*/) { return true; }));
      }
    }
  }
}

TriangleMesh ClosedSurface::view() const {
  const Point half = (bounds_.max - bounds_.min) * 0.5;
  const Box hull = widened({half * -1, half}, 0x1p-17 * length_of(half));
  return {triangles_.data(), grids_.view(), grid_, narrow(hull.min), narrow(hull.max)};
}

bool ClosedSurface::contains(const Point& point) const {
  return view().gap<PortableMath>(narrow(point - middle_of(bounds_)), 0) <= 0;
}

SurfacePoint ClosedSurface::nearest(const Point& point) const {
  NearestOnTriangles search(point - middle_of(bounds_));
  for (const Triangle& triangle : triangles_)
    search.consider({widen(triangle.a), widen(triangle.b), widen(triangle.c)});
  return {search.found().position + middle_of(bounds_), search.found().direction};
}

}  // namespace mcsim
