#include "core/importance/mesh.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <queue>
#include <span>
#include <tuple>

namespace mcsim::importance {
namespace {

/// Floats can still tell apart planes that are this share of their coordinates apart.
constexpr double finest_share = 0x1p-18;
constexpr std::size_t most_along_axis = 2048;
/// A cell across which the importance changes by no more is fine enough.
constexpr double fine_octaves = 0.6;

/// The logarithm to base 2 of a positive number, within 0.09.
double rough_octaves(double value) {
  return static_cast<double>(std::bit_cast<std::int64_t>(value) >> 32) * 0x1p-20 - 1023;
}

/// The two ends, and those of `planes` between them that are at least `gap` apart.
std::vector<double> spaced(std::vector<double> planes, double from, double to, double gap) {
  std::ranges::sort(planes);
  std::vector<double> kept{from};
  for (const double plane : planes) {
    if (plane > kept.back() + gap && plane < to - gap) kept.push_back(plane);
  }
  kept.push_back(to);
  return kept;
}

/// Adds edges up to `to`, by halving until no cell is much wider than its distance from a place.
void add_graded(std::vector<double>& edges, double to, const std::vector<Box>& places, int axis,
                double least_width) {
  const double from = edges.back();
  double distance = infinity;
  for (const Box& place : places)
    distance = std::min(distance, std::max({place.min[axis] - to, from - place.max[axis], 0.0}));
  if (to - from <= least_width + distance || edges.size() > most_along_axis)
    return edges.push_back(to);
  add_graded(edges, (from + to) / 2, places, axis, least_width);
  add_graded(edges, to, places, axis, least_width);
}

std::vector<double> first_edges(const Landmarks& landmarks, int axis, std::size_t most_planes,
                                double least_width) {
  const double from = landmarks.bounds.min[axis], to = landmarks.bounds.max[axis];
  if (landmarks.is_endless[axis]) return {from, to};
  std::vector<double> planes;
  for (double gap = finest_share * (to - from); planes.empty() || planes.size() > most_planes;
       gap *= 1.5)
    planes = spaced(landmarks.planes[axis], from, to, gap);
  std::vector<double> edges{from};
  for (std::size_t plane = 1; plane < planes.size(); ++plane)
    add_graded(edges, planes[plane], landmarks.places, axis, least_width);
  return edges;
}

/// How much a slab that is in so many pieces would gain by one more; 0 if it is fine enough.
double urgency(const Slab& slab, std::size_t pieces) {
  constexpr std::size_t most_pieces = 8;
  const auto each = 1 / static_cast<double>(pieces);
  if (pieces == most_pieces || slab.share < 1e-5 || slab.octaves * each < fine_octaves ||
      slab.depth * each < 0.5)
    return 0;
  return slab.octaves * each * std::sqrt(std::sqrt(slab.share * each));
}

}  // namespace

std::size_t Mesh::index_at(int axis, double coordinate) const {
  const auto first = edges[axis].begin() + 1;
  return std::upper_bound(first, edges[axis].end() - 1, coordinate) - first;
}

std::size_t Mesh::cell_at(const Point& point) const {
  return index_at(0, point[0]) + index_at(1, point[1]) * stride(1) +
         index_at(2, point[2]) * stride(2);
}

double octaves_across(const Mesh& mesh, const Field& field, const Cell& cell, int axis,
                      bool takes_all) {
  double steepest = 0;
  for (const int way : {-1, 1}) {
    const std::size_t index = cell.index[axis] + way;
    if (index >= mesh.count(axis)) continue;
    const double other = field[cell.number + way * mesh.stride(axis)];
    if (!(other > 0)) continue;
    const double step = std::abs(rough_octaves(other) - rough_octaves(field[cell.number]));
    const double share =
        takes_all ? 1 : cell.width[axis] / (cell.width[axis] + mesh.width(axis, index));
    steepest = std::max(steepest, 2 * step * share);
  }
  return steepest;
}

Mesh first_mesh(const Landmarks& landmarks, std::size_t most_cells) {
  const std::size_t most_planes = landmarks.is_endless[0] && landmarks.is_endless[1] ? 512 : 14;
  Mesh mesh{{}, landmarks.closed};
  for (double least_width = landmarks.least_width;; least_width *= 1.3) {
    for (int axis = 0; axis < 3; ++axis)
      mesh.edges[axis] = first_edges(landmarks, axis, most_planes, least_width);
    if (mesh.cells() <= most_cells) return mesh;
  }
}

void resolve_places(Slabs& slabs, const Mesh& mesh, const Landmarks& landmarks) {
  const double share = 0.1 / static_cast<double>(landmarks.places.size());
  for (const Box& place : std::span(landmarks.places).subspan(1)) {
    for (int axis = 0; axis < 3; ++axis) {
      const double size = std::max(place.max[axis] - place.min[axis], landmarks.least_width);
      const std::size_t last = mesh.index_at(axis, place.max[axis] + size);
      for (std::size_t index = mesh.index_at(axis, place.min[axis] - size); index <= last;
           ++index) {
        Slab& slab = slabs[axis][index];
        const double excess = fine_octaves * mesh.width(axis, index) / size;
        if (excess > fine_octaves)
          slab = {std::max(slab.share, share), std::max(slab.octaves, excess),
                  std::max(slab.depth, excess)};
      }
    }
  }
}

Mesh refined(const Mesh& mesh, const Slabs& slabs, std::size_t most_cells) {
  std::array<std::vector<std::size_t>, 3> pieces;
  std::array<std::size_t, 3> counts{};
  std::priority_queue<std::tuple<double, int, std::size_t>> waiting;
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = mesh.count(axis);
    pieces[axis].assign(counts[axis], 1);
    for (std::size_t index = 0; index < counts[axis]; ++index) {
      if (mesh.width(axis, index) > 16 * finest_share * std::abs(mesh.edges[axis][index]))
        waiting.emplace(urgency(slabs[axis][index], 1), axis, index);
    }
  }
  while (!waiting.empty() && std::get<0>(waiting.top()) > 0) {
    const auto [gain, axis, index] = waiting.top();
    waiting.pop();
    const std::size_t cells = counts[0] * counts[1] * counts[2];
    if (cells + cells / counts[axis] > most_cells || counts[axis] >= most_along_axis) continue;
    ++counts[axis];
    waiting.emplace(urgency(slabs[axis][index], ++pieces[axis][index]), axis, index);
  }

  Mesh finer{{}, mesh.closed};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t index = 0; index < mesh.count(axis); ++index) {
      const double step = mesh.width(axis, index) / static_cast<double>(pieces[axis][index]);
      for (std::size_t piece = 0; piece < pieces[axis][index]; ++piece)
        finer.edges[axis].push_back(mesh.edges[axis][index] + step * static_cast<double>(piece));
    }
    finer.edges[axis].push_back(mesh.edges[axis].back());
  }
  return finer;
}

}  // namespace mcsim::importance
