#include "core/setup/compounds.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/spatial/closed_surface.hpp"
#include "core/scenario/spatial/floats.hpp"
#include "core/setup/even_points.hpp"

namespace mcsim {
namespace {

static_assert(max_shape_depth < Term::deepest);

Pose pose_along(const Point& origin, const Point& axis) {
  const auto [u, v] = across(axis);
  return {origin, {u, v, normalised(axis)}};
}

/// The eigenvectors of a symmetric matrix, by Jacobi's rotations.
Axes principal_axes(const Axes& matrix) {
  Axes axes = world_axes;
  const auto entry = [&](int row, int column) {
    return dot(components(axes[row], matrix), axes[column]);
  };
  for (int step = 0; step < 30; ++step) {
    const int p = step % 3, q = (step + 1) % 3;
    const double off = entry(p, q), spread = (entry(q, q) - entry(p, p)) / 2;
    if (off == 0) continue;
    const double tangent =
        off / (spread + std::copysign(std::sqrt(spread * spread + off * off), spread));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const Point turned = (axes[p] - axes[q] * tangent) * cosine;
    axes[q] = (axes[q] + axes[p] * tangent) * cosine;
    axes[p] = turned;
  }
  return axes;
}

/// Writes one shape as terms. Each primitive's origin is put as near to the place as its shape
/// allows, so that a far end or a far centre costs no precision.
class TermWriter {
 public:
  TermWriter(CompoundTables& tables, const Box& place)
      : tables_(tables), centre_(middle_of(place)), radius_(length_of(place.max - place.min) / 2) {}

  void add(const Shape& shape, const Pose& pose, bool is_complement) {
    std::visit(
        Overloaded{
            [&](const Combination& combination) { combine(combination, pose, is_complement); },
            [&](const Moved& moved) {
              add(moved.operand->shape, pose.holding(moved.pose), is_complement);
            },
            [&](const auto& kind) {
              tables_.terms.push_back({primitive_of(kind, pose), is_complement, 0, 0});
            }},
        shape);
  }

  [[nodiscard]] double scale() const { return scale_; }

 private:
  /// By De Morgan's laws, only primitives are ever complements.
  void combine(const Combination& combination, const Pose& pose, bool is_complement) {
    const bool is_union =
        (combination.operation == Combination::Operation::union_of) != is_complement;
    for (const Operand& operand : combination.operands) {
      const bool is_first = &operand == combination.operands.data();
      const bool is_taken_away =
          combination.operation == Combination::Operation::difference && !is_first;
      add(operand.shape, pose, is_complement != is_taken_away);
      if (is_first) continue;
      Term& last = tables_.terms.back();
      last.unions |= (is_union ? 1U : 0U) << last.merges++;
    }
  }

  /// `size` is that of the shape about the origin of `pose`.
  Primitive primitive(Primitive::Kind kind, const Pose& pose, double size) {
    scale_ = std::max(scale_, length_of(pose.origin) + size);
    return {own_frame(pose), kind, {}};
  }

  Primitive primitive_of(const Box& box, const Pose& pose) {
    const Point origin = clamped(pose.own_point(centre_), box);
    Primitive made = primitive(Primitive::Kind::block, pose.holding({origin}), radius_);
    made.block = {narrow(box.min - origin), narrow(box.max - origin)};
    return made;
  }

  Primitive primitive_of(const HalfSpace& half, const Pose& pose) {
    return primitive_of(Box{all_space.min, {infinity, infinity, 0}},
                        pose.holding(pose_along(half.point, half.normal)));
  }

  Primitive primitive_of(const Cone& cone, const Pose& pose) {
    const Pose own = pose.holding(pose_along(cone.from, cone.to - cone.from));
    const double length = length_of(cone.to - cone.from),
                 slope = (cone.radii[1] - cone.radii[0]) / length;
    const double height = std::clamp(own.own_point(centre_)[2], 0.0, length),
                 radius = cone.radii[0] + slope * height;
    Primitive made =
        primitive(Primitive::Kind::frustum, own.holding({{0, 0, height}}), radius + radius_);
    made.frustum = {narrow(radius), narrow(slope), narrow(1 / std::sqrt(1 + slope * slope)),
                    narrow(-height), narrow(length - height)};
    return made;
  }

  Primitive primitive_of(const Cylinder& cylinder, const Pose& pose) {
    return primitive_of(Cone{cylinder.from, cylinder.to, {cylinder.radius, cylinder.radius}}, pose);
  }

  Primitive primitive_of(const Torus& torus, const Pose& pose) {
    Primitive made =
        primitive(Primitive::Kind::ring, pose.holding(pose_along(torus.center, torus.axis)),
                  2 * torus.radii[0]);
    made.ring = {narrow(torus.radii[0]), narrow(torus.radii[1])};
    return made;
  }

  Primitive primitive_of(const Ellipsoid& ellipsoid, const Pose& pose) {
    const double least = std::ranges::min(ellipsoid.radii);
    Point squares = ellipsoid.radii;
    for (double& part : squares) part = (least / part) * (least / part);
    Primitive made = primitive(Primitive::Kind::quadric, pose.holding({ellipsoid.center}),
                               std::ranges::max(ellipsoid.radii));
    made.quadric = {narrow(squares), {}, narrow(-least * least)};
    return made;
  }

  Primitive primitive_of(const Sphere& sphere, const Pose& pose) {
    return primitive_of(Ellipsoid{sphere.center, {sphere.radius, sphere.radius, sphere.radius}},
                        pose);
  }

  /// Along each principal axis the origin goes to the quadric's centre, if that is near.
  Primitive primitive_of(const Quadric& quadric, const Pose& pose) {
    Pose own{pose.own_point(centre_), principal_axes(quadric.matrix())};
    Point squares{};
    for (int axis = 0; axis < 3; ++axis)
      squares[axis] = dot(components(own.axes[axis], quadric.matrix()), own.axes[axis]);
    const double largest = length_of(squares);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(squares[axis]) < 1e-14 * largest) squares[axis] = 0;
      const double slope = dot(quadric.gradient(own.origin), own.axes[axis]) / 2;
      if (std::abs(slope) < 4 * radius_ * std::abs(squares[axis]))
        own.origin = own.origin - own.axes[axis] * (slope / squares[axis]);
    }
    const Point linear = own.own_vector(quadric.gradient(own.origin)) * 0.5;
    const double factor = 1 / std::max(largest, length_of(linear) / radius_);
    const Pose whole = pose.holding(own);
    Primitive made = primitive(Primitive::Kind::quadric, whole,
                               2 * (radius_ + length_of(whole.origin - centre_)));
    made.quadric = {narrow(squares * factor), narrow(linear * factor),
                    narrow(quadric.value(own.origin) * factor)};
    return made;
  }

  Primitive primitive_of(const SurfaceMesh& mesh, const Pose& pose) {
    auto& surfaces = tables_.surfaces;
    const auto number =
        static_cast<std::uint32_t>(std::ranges::find(surfaces, mesh.surface) - surfaces.begin());
    if (number == surfaces.size()) surfaces.push_back(mesh.surface);
    const Box bounds = bounds_of(mesh);
    Primitive made = primitive(Primitive::Kind::mesh, pose.holding({middle_of(bounds)}),
                               length_of(bounds.max - bounds.min) / 2);
    made.mesh = {number, narrow(mesh.scale), narrow(1 / mesh.scale)};
    return made;
  }

  CompoundTables& tables_;
  Point centre_;
  double radius_, scale_ = 0;
};

}  // namespace

CompoundTables::Added CompoundTables::add(const Shape& shape, const Box& place) {
  const auto first = count_of(terms);
  TermWriter writer(*this, place);
  writer.add(shape, {}, false);
  return {first, count_of(terms) - first, writer.scale()};
}

const TriangleMesh* CompoundTables::keep_meshes(TableStore& store) const {
  std::vector<TriangleMesh> meshes;
  for (const auto& surface : surfaces) {
    TriangleMesh& mesh = meshes.emplace_back(surface->view());
    mesh.triangles = store.share(surface->triangles(), surface);
    mesh.grids = share_grids(surface->grids(), surface, store);
  }
  return store.keep(meshes);
}

Tiling tiling_of(const Lattice& lattice, std::uint32_t first_cell) {
  const auto [columns, rows, layers] = lattice.counts;
  const Point& pitch = lattice.pitch;
  return {narrow(pitch),
          narrow({1 / pitch[0], 1 / pitch[1], lattice.has_layers ? 1 / pitch[2] : 0}),
          narrow({columns - 1.0, rows - 1.0, layers - 1.0}),
          first_cell,
          lattice.cells.empty() ? Vec3<std::uint32_t>{}
                                : Vec3<std::uint32_t>{1, columns, columns * rows},
          lattice.type == LatticeType::hexagonal};
}

OwnFrame own_frame(const Pose& pose) {
  return {narrow(pose.origin), narrow(pose.axes[0]), narrow(pose.axes[1]), narrow(pose.axes[2])};
}

std::pair<Pose, Shape> in_own_pose(const Shape& shape) {
  const Shape whole = placed(shape);
  if (const auto* moved = std::get_if<Moved>(&whole)) return {moved->pose, moved->operand->shape};
  if (const auto* cone = std::get_if<Cone>(&whole))
    return {pose_along(cone->from, cone->to - cone->from),
            Cone{{}, {0, 0, length_of(cone->to - cone->from)}, cone->radii}};
  if (const auto* torus = std::get_if<Torus>(&whole))
    return {pose_along(torus->center, torus->axis), Torus{{}, {0, 0, 1}, torus->radii}};
  return {{}, whole};
}

bool is_too_sparse(const Shape& shape) {
  const Shape own = in_own_pose(shape).second;
  if (is_plain(own)) return false;
  const Box box = bounds_of(own);
  constexpr int most_points = 1'000'000, least_hits = 10;
  int hits = 0;
  for (int number = 1; number <= most_points && hits < least_hits; ++number)
    hits += contains(own, even_point(box, number)) ? 1 : 0;
  return hits < least_hits;
}

}  // namespace mcsim
