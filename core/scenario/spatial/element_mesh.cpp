#include "core/scenario/spatial/element_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "core/scenario/errors.hpp"
#include "core/scenario/spatial/floats.hpp"

namespace mcsim {
namespace {

constexpr std::uint32_t none = ElementTables::none;

Point centroid_of(const std::array<Point, 3>& corners) {
  return (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
}

}  // namespace

ElementMesh::ElementMesh(ElementSoup soup, const std::function<bool(std::int32_t)>& is_empty)
    : soup_(std::move(soup)) {
  // Parts that were meshed apart repeat the nodes at which they meet.
  const std::vector<std::uint32_t> stands_for = first_of_equals(soup_.nodes);
  roles_.reserve(soup_.corners.size());
  for (auto& corners : soup_.corners) {
    for (std::uint32_t& corner : corners) {
      corner = stands_for[corner];
      bounds_ = hull_of(bounds_, {soup_.nodes[corner], soup_.nodes[corner]});
    }
    auto sorted = corners;
    std::ranges::sort(sorted);
    const bool is_collapsed = std::ranges::adjacent_find(sorted) != sorted.end();
    roles_.push_back(is_collapsed || is_empty(soup_.labels[roles_.size()]) ? Role::empty
                                                                           : Role::solid);
  }
  if (!has_volume(bounds_)) throw InputError("the mesh is flat, and has no volume");
  origin_ = origin_for(bounds_);
  rounding_ = hull_of({{}, bounds_.max - origin_}, {{}, origin_ - bounds_.min}).max * 0x1p-23;
  make_faces();
  join_faces();
  bypass_slivers();
  if (outer_faces_.empty()) throw InputError("no element has both a volume and a material");
  make_grid();
  check_outer_faces();
}

Point ElementMesh::origin_for(const Box& bounds) {
  Point origin = middle_of(bounds);
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] <= 0 && bounds.max[axis] >= 0) origin[axis] = 0;
  }
  return origin;
}

std::array<std::uint32_t, 3> ElementMesh::face_nodes(std::uint32_t face) const {
  const auto& corners = soup_.corners[face / 4];
  const std::uint32_t a = corners[(face + 1) % 4], b = corners[(face + 2) % 4],
                      c = corners[(face + 3) % 4];
  const auto [low, high] = std::minmax({a, b, c});
  return {low, a ^ b ^ c ^ low ^ high, high};
}

std::array<Point, 3> ElementMesh::face_corners(std::uint32_t face) const {
  const auto [a, b, c] = face_nodes(face);
  return {soup_.nodes[a], soup_.nodes[b], soup_.nodes[c]};
}

double ElementMesh::volume(std::size_t element) const {
  const auto edge = [&](int corner) {
    return soup_.nodes[soup_.corners[element][corner]] - soup_.nodes[soup_.corners[element][0]];
  };
  return std::abs(dot(edge(1), cross(edge(2), edge(3)))) / 6;
}

/// Both elements at a face work its plane out from the same three nodes in the same order.
void ElementMesh::make_faces() {
  constexpr double least_roundings = 16;
  faces_.resize(roles_.size());
  for (std::uint32_t face = 0; face < 4 * roles_.size(); ++face) {
    Role& role = roles_[face / 4];
    if (role != Role::solid) continue;
    const auto [a, b, c] = face_corners(face);
    const Point area = cross(b - a, c - a);
    const Point normal = length_of(area) > 0 ? normalised(area) : Point{};
    const double height = dot(soup_.nodes[soup_.corners[face / 4][face % 4]] - a, normal);
    if (std::abs(height) <= least_roundings * dot(rounding_, widen(magnitudes(narrow(normal)))))
      role = Role::sliver;
    const Vec3<float> outward = narrow(normal * (height > 0 ? -1 : 1));
    faces_[face / 4].of[face % 4] = {outward,
                                     narrow(dot(widen(outward), centroid_of({a, b, c}) - origin_))};
  }
}

/// Faces are sorted by their lowest node first, which leaves only short lists to sort further.
void ElementMesh::join_faces() {
  const auto for_each_face = [&](auto visit) {
    for (std::uint32_t face = 0; face < 4 * roles_.size(); ++face) {
      if (roles_[face / 4] != Role::empty) visit(face, face_nodes(face)[0]);
    }
  };
  std::vector<std::uint32_t> ends(soup_.nodes.size());
  for_each_face([&](std::uint32_t /*face*/, std::uint32_t node) { ++ends[node]; });
  std::vector<std::uint32_t> sorted(std::reduce(ends.begin(), ends.end()));
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for_each_face([&](std::uint32_t face, std::uint32_t node) { sorted[ends[node]++] = face; });

  neighbours_.assign(4 * roles_.size(), none);
  std::vector<std::pair<std::array<std::uint32_t, 3>, std::uint32_t>> own;
  for (std::size_t node = 0, next = 0; node < ends.size(); ++node) {
    for (own.clear(); next < ends[node]; ++next)
      own.emplace_back(face_nodes(sorted[next]), sorted[next]);
    std::ranges::sort(own);
    for (std::size_t i = 1; i < own.size(); ++i) {
      if (own[i].first != own[i - 1].first) continue;
      const std::uint32_t one = own[i - 1].second, other = own[i].second;
      const bool is_repeated =
          soup_.corners[one / 4][one % 4] == soup_.corners[other / 4][other % 4];
      if (is_repeated || neighbours_[one] != none) {
        throw InputError(
            "elements overlap at " + place_text(centroid_of(face_corners(one))) +
            (is_repeated ? ", where one is listed twice" : ", where more than two have one face"));
      }
      // An element that has been turned inside out lies on the same side as its neighbour.
      const bool is_folded =
          roles_[one / 4] == Role::solid && roles_[other / 4] == Role::solid &&
          dot(faces_[one / 4].of[one % 4].normal, faces_[other / 4].of[other % 4].normal) > 0;
      neighbours_[one] = is_folded ? ElementTables::uncertain : other / 4;
      neighbours_[other] = is_folded ? ElementTables::uncertain : one / 4;
    }
  }
}

/// Slivers on the surface are peeled off it. Beyond the others, kernels look the next element up.
void ElementMesh::bypass_slivers() {
  std::vector<bool> is_peeled(roles_.size());
  std::vector<std::uint32_t> waiting;
  const auto peel = [&](std::uint32_t element) {
    if (element >= roles_.size() || !is_sliver(element) || is_peeled[element]) return;
    is_peeled[element] = true;
    waiting.push_back(element);
  };
  for (std::uint32_t face = 0; face < neighbours_.size(); ++face) {
    if (neighbours_[face] == none) peel(face / 4);
  }
  while (!waiting.empty()) {
    const std::size_t element = waiting.back();
    waiting.pop_back();
    for (std::size_t side = 0; side < 4; ++side) peel(neighbours_[4 * element + side]);
  }
  for (std::uint32_t face = 0; face < neighbours_.size(); ++face) {
    std::uint32_t& next = neighbours_[face];
    if (next < roles_.size() && is_sliver(next))
      next = is_peeled[next] ? none : ElementTables::uncertain;
    if (next == none && roles_[face / 4] == Role::solid) outer_faces_.push_back(face);
  }
}

void ElementMesh::make_grid() {
  GridRequest request{{bounds_.min - origin_, bounds_.max - origin_},
                      {},
                      {},
                      32,
                      8.0 * static_cast<double>(roles_.size()) + 1e5,
                      0,
                      512 * length_of(rounding_)};
  std::vector<std::array<Vec3<float>, 2>> boxes(roles_.size());
  for (std::uint32_t element = 0; element < roles_.size(); ++element) {
    if (roles_[element] != Role::solid) continue;
    request.items.push_back(element);
    Box box = no_space;
    for (const std::uint32_t corner : soup_.corners[element])
      box = hull_of(box, {soup_.nodes[corner], soup_.nodes[corner]});
    boxes[element] = {narrow(box.min - origin_), narrow(box.max - origin_)};
  }
  request.overlap = [&](std::uint32_t element, const Box& box) {
    const auto& [low, high] = boxes[element];
    const bool is_clear = low.x > box.max[0] || low.y > box.max[1] || low.z > box.max[2] ||
                          high.x < box.min[0] || high.y < box.min[1] || high.z < box.min[2];
    return is_clear ? Overlap::none : Overlap::part;
  };
  grid_ = grids_.add(request);
}

/// A face that no neighbour shares is taken for the surface, so histories would end at a seam.
void ElementMesh::check_outer_faces() const {
  const ElementTables tables = view();
  std::size_t covered = 0;
  Point first{};
  for (const std::uint32_t face : outer_faces_) {
    const FacePlane<float>& plane = faces_[face / 4].of[face % 4];
    const Point middle = centroid_of(face_corners(face));
    const Vec3<float> beyond =
        along(narrow(middle - origin_), plane.normal, 64 * tables.rounding_across(plane));
    if (mcsim::element_at<PortableMath>(tables, beyond, face / 4, -4) != none && covered++ == 0)
      first = middle;
  }
  // A few may be no more than a crease of the surface.
  if (covered * 1000 <= outer_faces_.size()) return;
  throw InputError("elements touch without sharing their nodes at " + place_text(first) +
                   ", and at " + std::to_string(covered - 1) +
                   " more faces. Mesh the volumes together, as Gmsh does after "
                   "BooleanFragments or Coherence");
}

ElementTables ElementMesh::view() const {
  const Box hull =
      widened({bounds_.min - origin_, bounds_.max - origin_}, 64 * length_of(rounding_));
  return {faces_.data(),    neighbours_.data(), grids_.view(),    grid_,
          narrow(hull.min), narrow(hull.max),   narrow(rounding_)};
}

std::optional<std::uint32_t> ElementMesh::element_at(const Point& point) const {
  const std::uint32_t found =
      mcsim::element_at<PortableMath>(view(), narrow(point - origin_), none, 1);
  return found == none ? std::nullopt : std::optional(found);
}

SurfacePoint ElementMesh::nearest(const Point& point) const {
  NearestOnTriangles search(point);
  for (const std::uint32_t face : outer_faces_) {
    auto corners = face_corners(face);
    if (dot(cross(corners[1] - corners[0], corners[2] - corners[0]),
            widen(faces_[face / 4].of[face % 4].normal)) < 0)
      std::swap(corners[1], corners[2]);
    search.consider(corners);
  }
  return search.found();
}

}  // namespace mcsim
