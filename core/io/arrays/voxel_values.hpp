// A volume's values in a grid's order, whatever their order in the file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// Returns convert(value, where) for each voxel, x fastest. where() gives the voxel's indices on
/// the grid. It needs room for the result, and for at most as much again.
template <class T, class Convert>
std::vector<T> read_voxels(const Volume& volume, Convert convert) {
  const GridShape shape = volume.shape();
  const std::array<std::int64_t, 3> strides{1, shape[0], std::int64_t{shape[0]} * shape[1]};

  // From here on, axes are in the file's order, fastest first.
  std::array<IndexAxis, 3> axes = volume.axes;
  if (!volume.array.first_index_fastest) std::ranges::reverse(axes);
  std::array<std::int64_t, 3> sizes{}, steps{};
  std::int64_t first_voxel = 0;
  for (int i = 0; i < 3; ++i) {
    sizes[i] = shape[axes[i].axis];
    steps[i] = axes[i].reversed ? -strides[axes[i].axis] : strides[axes[i].axis];
    if (axes[i].reversed) first_voxel -= (sizes[i] - 1) * steps[i];
  }
  const auto indices_of = [&](std::int64_t plane, std::int64_t in_plane) {
    const std::int64_t voxel = first_voxel + in_plane % sizes[0] * steps[0] +
                               in_plane / sizes[0] * steps[1] + plane * steps[2];
    return std::array{voxel % shape[0], voxel / strides[1] % shape[1], voxel / strides[2]};
  };

  // Several planes are turned at once, so that writes run along x and fill whole cache lines. The
  // padding keeps the planes from competing for the same lines.
  constexpr std::int64_t slab_planes = 32, padding = 32, piece_size = 8192;
  const std::int64_t plane_size = sizes[0] * sizes[1];
  const std::array<std::int64_t, 3> slab_steps{1, sizes[0], plane_size + padding};
  const int inner = axes[0].axis == 0 ? 0 : axes[1].axis == 0 ? 1 : 2;
  const int middle = inner == 0 ? 1 : 0;
  const int outer = 3 - inner - middle;

  std::vector<T> voxels(plane_size * sizes[2]);
  std::vector<T> slab(slab_steps[2] * std::min(slab_planes, sizes[2]));
  std::vector<double> piece;
  for (std::int64_t top = 0; top < sizes[2]; top += slab_planes) {
    const std::array counts{sizes[0], sizes[1], std::min(slab_planes, sizes[2] - top)};
    for (std::int64_t plane = 0; plane < counts[2]; ++plane) {
      for (std::int64_t at = 0; at < plane_size;) {
        piece.resize(std::min(piece_size, plane_size - at));
        volume.array.read(piece);
        for (const double value : piece) {
          slab[plane * slab_steps[2] + at] =
              convert(value, [&] { return indices_of(top + plane, at); });
          ++at;
        }
      }
    }
    for (std::int64_t k = 0; k < counts[outer]; ++k) {
      for (std::int64_t j = 0; j < counts[middle]; ++j) {
        const T* from = slab.data() + k * slab_steps[outer] + j * slab_steps[middle];
        T* to =
            voxels.data() + (first_voxel + top * steps[2] + k * steps[outer] + j * steps[middle]);
        for (std::int64_t i = 0; i < counts[inner]; ++i)
          to[i * steps[inner]] = from[i * slab_steps[inner]];
      }
    }
  }
  return voxels;
}

}  // namespace mcsim::volume_io
