#include "core/setup/mass_table.hpp"

#include <algorithm>
#include <cmath>

namespace mcsim::weighing {
namespace {

/// The tangent must be from 0 to 1. The C library's atan differs from machine to machine.
double portable_atan(double tangent) {
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double series = 0;
  for (int n = 25; n >= 1; n -= 2) series = 1.0 / n - series * tangent * tangent;
  return 4 * tangent * series;
}

/// The signed area of a disc about the origin within the rectangle from the origin to (x, y).
double corner_area(double x, double y, double radius) {
  const double sign = (x < 0) == (y < 0) ? 1 : -1, square = radius * radius;
  x = std::min(std::abs(x), radius);
  y = std::min(std::abs(y), radius);
  if (x * x + y * y <= square) return sign * x * y;
  // Two triangles, and between them the sector from (x, height) to (width, y).
  const double height = std::sqrt(square - x * x), width = std::sqrt(square - y * y);
  const double tangent = (x * y - height * width) / (square + x * width + y * height);
  return sign * ((x * height + y * width) / 2 + square * portable_atan(tangent));
}

double area_within(const Box& box, double radius) {
  return corner_area(box.max[0], box.max[1], radius) - corner_area(box.min[0], box.max[1], radius) -
         corner_area(box.max[0], box.min[1], radius) + corner_area(box.min[0], box.min[1], radius);
}

std::vector<Patch> ring_patches(const Edges& rings, const Box& box) {
  const auto [nearest, farthest] = radial_range(box);
  const double whole = (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]);
  const auto area_to = [&, near = nearest, far = farthest](double radius) {
    return radius <= near ? 0 : (radius >= far ? whole : area_within(box, radius));
  };
  std::vector<Patch> patches;
  for (const Edges::Piece& piece : rings.pieces(nearest, farthest)) {
    const double area = area_to(rings.at[piece.bin + 1]) - area_to(rings.at[piece.bin]);
    if (area > 0) patches.push_back({piece.bin * rings.stride, area});
  }
  return patches;
}

}  // namespace

std::size_t Edges::bin_of(double place) const {
  return std::upper_bound(at.begin() + 1, at.end() - 1, place) - at.begin() - 1;
}

std::vector<Edges::Piece> Edges::pieces(double low, double high) const {
  std::vector<Piece> found;
  for (std::size_t bin = bin_of(low); bin < count() && at[bin] < high; ++bin) {
    const double length = std::min(high, at[bin + 1]) - std::max(low, at[bin]);
    if (length > sliver * std::min(high - low, width(bin))) found.push_back({bin, length});
  }
  return found;
}

std::array<double, 2> radial_range(const Box& box) {
  Point near{}, far{};
  for (const int axis : {0, 1}) {
    near[axis] = std::max({box.min[axis], -box.max[axis], 0.0});
    far[axis] = std::max(-box.min[axis], box.max[axis]);
  }
  return {length_of(near), length_of(far)};
}

BinGrid::BinGrid(const Tally& tally) {
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend(); ++axis) {
    Edges* edges = nullptr;
    switch (axis->kind) {
      case AxisKind::x: edges = along.data(); break;
      case AxisKind::y: edges = &along[1]; break;
      case AxisKind::z: edges = &along[2]; break;
      case AxisKind::r: edges = &rings; break;
      case AxisKind::material: material_stride = count; break;
      case AxisKind::region: region_stride = count; break;
      case AxisKind::element: by_element = true; break;
      default: continue;
    }
    if (edges != nullptr) {
      *edges = {std::vector<double>(axis->count + 1), count};
      for (std::uint64_t index = 0; index <= axis->count; ++index)
        edges->at[index] = axis->edge(index);
    }
    count *= axis->count;
  }
}

Box BinGrid::bounds() const {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_radial = axis < 2 && rings.is_binned();
    box.min[axis] = is_radial ? -rings.at.back() : along[axis].at.front();
    box.max[axis] = is_radial ? rings.at.back() : along[axis].at.back();
  }
  return box;
}

std::vector<Patch> BinGrid::patches(const Box& box) const {
  if (rings.is_binned()) return ring_patches(rings, box);
  const std::vector<Edges::Piece> columns = along[0].pieces(box.min[0], box.max[0]);
  std::vector<Patch> found;
  for (const Edges::Piece& row : along[1].pieces(box.min[1], box.max[1])) {
    for (const Edges::Piece& column : columns) {
      found.push_back(
          {row.bin * along[1].stride + column.bin * along[0].stride, row.length * column.length});
    }
  }
  return found;
}

MassTable::MassTable(const Scenario& scenario, const Tally& tally, bool only_volumes)
    : bins(tally),
      is_of_volumes(only_volumes),
      densities(only_volumes ? Densities(scenario.materials.size(), 1) : densities_of(scenario)),
      masses(bins.count) {}

void MassTable::add(std::size_t offset, Filling filling, double volume,
                    std::optional<double> density) {
  if (bins.region_stride != 0 && filling.region == 0) return;
  offset += filling.material * bins.material_stride + (filling.region - 1) * bins.region_stride;
  masses[offset] += volume * (density && !is_of_volumes ? *density : densities[filling.material]);
}

void MassTable::add(const std::vector<Patch>& patches, double low, double high, Filling filling) {
  if (densities[filling.material] == 0) return;
  for (const auto& [bin, height] : bins.along[2].pieces(low, high)) {
    for (const auto& [offset, area] : patches)
      add(bin * bins.along[2].stride + offset, filling, height * area);
  }
}

Densities densities_of(const Scenario& scenario) {
  Densities densities;
  densities.reserve(scenario.materials.size());
  for (const Material& material : scenario.materials)
    densities.push_back(material.xray.mass_fractions.empty() ? 0 : material.xray.density);
  return densities;
}

std::optional<Box> common_part(const Box& box, const Box& other) {
  const Box both = intersection_of(box, other);
  return has_volume(both) ? std::optional(both) : std::nullopt;
}

Point corner_of(const Box& box, unsigned number) {
  const auto side = [&](unsigned axis) { return (number >> axis & 1U) != 0 ? box.max : box.min; };
  return {side(0)[0], side(1)[1], side(2)[2]};
}

double voxel_face(const VoxelGrid& grid, int axis, std::uint64_t index) {
  return grid.origin[axis] + grid.spacing[axis] * static_cast<double>(index);
}

bool follows_grid(const VoxelGrid& grid, const Tally& tally) {
  return !grid.is_oblique() || tally.on_grid ||
         std::ranges::none_of(tally.axes, [](const Axis& axis) { return is_spatial(axis.kind); });
}

}  // namespace mcsim::weighing
