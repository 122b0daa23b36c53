#include "core/io/import/mcx/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/common/reading.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim::mcx {
namespace {

/// Single precision, so that a voxel centre on a surface falls on the side that it does in MCX.
using Triple = std::array<float, 3>;

/// Keeps squares finite; no grid comes near it.
float to_float(double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); }

Triple read_triple(const Value& value) {
  const auto [x, y, z] = value.triple();
  return {to_float(x), to_float(y), to_float(z)};
}

Triple minus(const Triple& a, const Triple& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
float dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

std::uint16_t read_label(const Value& value) { return value.whole_number(0, max_label); }

std::uint16_t read_tag(const Value& shape) {
  const std::optional<Value> tag = shape.find("Tag");
  return tag ? read_label(*tag) : 0;
}

/// Layers and slabs are one row of numbers, or a list of such rows.
std::vector<Value> rows_of(const Value& list) {
  return list.is_list_of_lists() || list.items().empty() ? list.items() : std::vector{list};
}

/// Voxel indices from `first` up to but not including `end`. They may reach beyond the grid.
struct Block {
  std::array<double, 3> first{0, 0, 0}, end{infinity, infinity, infinity};
};

/// Holds all that is within `radius` of the line from `a` to `b`.
Block block_around(const Triple& a, const Triple& b, float radius) {
  const double margin = std::abs(radius) * 1.001 + 2;
  Block block;
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = std::min(a[axis], b[axis]) - margin;
    block.end[axis] = std::max(a[axis], b[axis]) + margin;
  }
  return block;
}

class Painter {
 public:
  Painter(const std::optional<Value>& sizes, float corner) : origin_{corner, corner, corner} {
    if (sizes) volume = blank_volume(*sizes);
  }

  VolumeData volume{};

  void apply(const Value& shape) {
    const std::string kind = lower_case(shape.key());
    if (kind == "name") return shape.ignore();
    if (kind == "origin") return set_origin(shape);
    if (kind == "grid") return grid(shape);
    if (volume.labels.empty()) shape.fail("Domain.Dim or a Grid must give the volume's size first");
    if (kind == "sphere") return sphere(shape);
    if (kind == "box") return box(shape);
    if (kind == "subgrid") return subgrid(shape);
    if (kind == "cylinder") return cylinder(shape);
    if (kind == "upperspace") return upper_space(shape);
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      if (kind == letter + "layers") return layers(shape, axis);
      if (kind == letter + "slabs") return slabs(shape, axis);
    }
    shape.fail(
        "this shape is not known (valid: Name, Origin, Grid, Subgrid, Sphere, Box, Cylinder, "
        "UpperSpace, XLayers, YLayers, ZLayers, XSlabs, YSlabs, ZSlabs)");
  }

 private:
  template <class HoldsCentre>
  void paint(const Block& block, std::uint16_t label, HoldsCentre holds) {
    std::array<std::size_t, 3> first{}, end{};
    for (int axis = 0; axis < 3; ++axis) {
      const double size = volume.shape[axis];
      first[axis] = static_cast<std::size_t>(std::clamp(block.first[axis], 0.0, size));
      end[axis] = static_cast<std::size_t>(std::clamp(block.end[axis], 0.0, size));
    }
    for (std::size_t z = first[2]; z < end[2]; ++z) {
      for (std::size_t y = first[1]; y < end[1]; ++y) {
        std::uint16_t* row = &volume.labels[(z * volume.shape[1] + y) * volume.shape[0]];
        for (std::size_t x = first[0]; x < end[0]; ++x) {
          if (holds(Triple{x + 0.5F, y + 0.5F, z + 0.5F})) row[x] = label;
        }
      }
    }
  }

  void fill(const Block& block, std::uint16_t label) {
    paint(block, label, [](const Triple& /*centre*/) { return true; });
  }

  /// MCX cuts the range to the grid first, and only then swaps ends that are out of order.
  void fill_planes(int axis, double first, double end, std::uint16_t label) {
    first = std::max(first, 0.0);
    end = std::min<double>(end, volume.shape[axis]);
    Block block;
    block.first[axis] = std::min(first, end);
    block.end[axis] = std::max(first, end);
    fill(block, label);
  }

  void set_origin(const Value& shape) { origin_ = read_triple(shape); }

  void grid(const Value& shape) {
    volume = {};
    volume = blank_volume(shape.require("Size"));
    std::ranges::fill(volume.labels, read_tag(shape));
  }

  /// The origin does not move a sphere.
  void sphere(const Value& shape) {
    const Triple middle = read_triple(shape.require("O"));
    const float radius = to_float(shape.require("R").number());
    paint(block_around(middle, middle, radius), read_tag(shape), [&](const Triple& centre) {
      const Triple offset = minus(centre, middle);
      return dot(offset, offset) <= radius * radius;
    });
  }

  void box(const Value& shape) {
    const Triple low = minus(read_triple(shape.require("O")), origin_);
    const Triple size = read_triple(shape.require("Size"));
    Block block;
    for (int axis = 0; axis < 3; ++axis) {
      const float high = low[axis] + size[axis];
      block.first[axis] = std::ceil(low[axis] - 0.5);
      block.end[axis] = std::floor(high - 0.5) + 1;
    }
    fill(block, read_tag(shape));
  }

  /// Counts from 1 on top of the origin, and is one voxel longer than its Size.
  void subgrid(const Value& shape) {
    const auto corner = shape.require("O").triple();
    const auto size = shape.require("Size").triple();
    Block block;
    for (int axis = 0; axis < 3; ++axis) {
      block.first[axis] = std::trunc(std::trunc(corner[axis]) - 1 - origin_[axis]);
      block.end[axis] = block.first[axis] + std::trunc(size[axis]) + 1;
    }
    fill(block, read_tag(shape));
  }

  void cylinder(const Value& shape) {
    const Triple from = minus(read_triple(shape.require("C0")), origin_);
    const Triple to = minus(read_triple(shape.require("C1")), origin_);
    const float radius = to_float(shape.require("R").number());
    Triple axis = minus(to, from);
    const float length = std::sqrt(dot(axis, axis));
    if (length == 0) shape.fail("C0 and C1 are the same point");
    for (float& part : axis) part /= length;
    paint(block_around(from, to, radius), read_tag(shape), [&](const Triple& centre) {
      const Triple offset = minus(centre, from);
      const float along = dot(axis, offset);
      return along >= 0 && along <= length &&
             dot(offset, offset) - along * along <= radius * radius;
    });
  }

  void upper_space(const Value& shape) {
    shape.ignore({"Equ"});
    const std::vector<double> plane = shape.require("Coef").numbers(4, 4);
    const Triple normal{to_float(plane[0]), to_float(plane[1]), to_float(plane[2])};
    const float level = to_float(plane[3]);
    paint({}, read_tag(shape), [&](const Triple& centre) { return dot(normal, centre) > level; });
  }

  void layers(const Value& shape, int axis) {
    for (const Value& row : rows_of(shape)) {
      const auto ends = row.triple();
      fill_planes(axis, std::trunc(ends[0]) - 1, std::trunc(ends[1]), read_label(row.items()[2]));
    }
  }

  void slabs(const Value& shape, int axis) {
    for (const Value& row : rows_of(shape.require("Bound"))) {
      const std::vector<double> ends = row.numbers(2, 2);
      fill_planes(axis, to_float(ends[0] - 0.5), to_float(ends[1]), read_tag(shape));
    }
  }

  Triple origin_;
};

}  // namespace

VolumeData blank_volume(const Value& sizes, bool has_fourth) {
  const std::vector<Value> items = sizes.items();
  if (items.size() != (has_fourth ? 4 : 3)) sizes.fail("this must list the 3 sizes of a volume");
  VolumeData volume{};
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    volume.shape[axis] = items[axis].whole_number(1, max_voxels);
    count *= volume.shape[axis];
  }
  require_memory(sizes.where(), count * memory_bytes_per_voxel);
  if (count > max_voxels)
    sizes.fail("a volume has at most " + std::to_string(max_voxels) + " voxels");
  volume.labels.resize(static_cast<std::size_t>(count));
  return volume;
}

VolumeData paint_shapes(const Value& shapes, const std::optional<Value>& sizes, double corner) {
  Painter painter(sizes, static_cast<float>(corner));
  for (const Value& item : shapes.items()) painter.apply(item.first_entry());
  if (painter.volume.labels.empty())
    shapes.fail("Domain.Dim or a Grid must give the volume's size");
  return std::move(painter.volume);
}

}  // namespace mcsim::mcx
