#include "core/scenario/spatial/welding.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <sstream>

#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// One side of one triangle.
struct HalfEdge {
  std::uint32_t low, high;  ///< Its two vertices.
  std::uint32_t triangle;
  bool rises;  ///< Whether the triangle goes from `low` to `high`.
};

void renumber(TriangleSoup& soup, const std::vector<std::uint32_t>& stands_for) {
  for (Corners& corners : soup.triangles) {
    for (std::uint32_t& corner : corners) corner = stands_for[corner];
  }
  std::erase_if(soup.triangles, [](const Corners& corners) {
    return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
  });
}

std::vector<std::uint32_t> numbers_below(std::size_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

/// The halves of each edge come next to each other.
std::vector<HalfEdge> half_edges_of(const TriangleSoup& soup) {
  std::vector<HalfEdge> halves;
  halves.reserve(3 * soup.triangles.size());
  for (std::uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
    for (int side = 0; side < 3; ++side) {
      const std::uint32_t from = soup.triangles[triangle][side],
                          to = soup.triangles[triangle][(side + 1) % 3];
      halves.push_back({std::min(from, to), std::max(from, to), triangle, from < to});
    }
  }
  std::ranges::stable_sort(
      halves, {}, [](const HalfEdge& half) { return std::uint64_t{half.low} << 32 | half.high; });
  return halves;
}

/// The edges that do not have exactly two triangles.
std::vector<std::span<const HalfEdge>> faulty_edges(const std::vector<HalfEdge>& halves) {
  std::vector<std::span<const HalfEdge>> edges;
  for (auto first = halves.begin(); first != halves.end();) {
    const auto past = std::find_if(first, halves.end(), [&](const HalfEdge& half) {
      return half.low != first->low || half.high != first->high;
    });
    if (past - first != 2) edges.emplace_back(first, past);
    first = past;
  }
  return edges;
}

/// Closes the seams at which a program has rounded the same vertex in two ways.
void join_near_vertices(TriangleSoup& soup, const std::vector<std::span<const HalfEdge>>& open) {
  double size = 0;
  for (const Point& vertex : soup.vertices) size = std::max(size, length_of(vertex));
  const double tolerance = 2e-6 * size;
  std::vector<std::uint32_t> stands_for = numbers_below(soup.vertices.size());
  std::map<Point, std::uint32_t> kept;  // By the cell, as wide as the tolerance, that each is in.
  const auto join = [&](std::uint32_t vertex) {
    Point cell = soup.vertices[vertex];
    for (double& part : cell) part = std::floor(part / tolerance);
    for (int near = 0; near < 27; ++near) {
      const std::array steps{near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1};
      const auto found = kept.find(cell + Point{1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]});
      if (found != kept.end()) return found->second;
    }
    return kept[cell] = vertex;
  };
  for (const auto& edge : open) {
    if (edge.size() > 1) continue;
    for (const std::uint32_t vertex : {edge.front().low, edge.front().high})
      stands_for[vertex] = join(vertex);
  }
  renumber(soup, stands_for);
}

std::string edge_text(const TriangleSoup& soup, const HalfEdge& half) {
  return "the edge from " + place_text(soup.vertices[half.low]) + " to " +
         place_text(soup.vertices[half.high]);
}

[[noreturn]] void refuse(const TriangleSoup& soup,
                         const std::vector<std::span<const HalfEdge>>& edges) {
  const std::span<const HalfEdge> edge = edges.front();
  const bool is_open = edge.size() == 1;
  const auto alike =
      std::ranges::count(edges, is_open, [](const auto& other) { return other.size() == 1; });
  const std::string others = alike > 1 ? ", like " + std::to_string(alike - 1) + " more," : "";
  if (is_open) {
    throw InputError("the surface is open: " + edge_text(soup, edge.front()) + others +
                     " has a triangle on one side only; close its holes in a mesh editor");
  }
  throw InputError("the surface is not manifold: " + edge_text(soup, edge.front()) + others +
                   " has " + std::to_string(edge.size()) +
                   " triangles, not 2; remove repeated and inner faces, "
                   "or save each body in a file of its own");
}

/// `halves` are in pairs. Each triangle is wound as its first neighbour asks.
std::vector<std::uint32_t> wind_alike(TriangleSoup& soup, const std::vector<HalfEdge>& halves) {
  constexpr std::uint32_t unseen = ~0U;
  const std::size_t count = soup.triangles.size();
  std::vector<Corners> sides(count);
  std::vector<std::uint8_t> filled(count);
  for (std::uint32_t half = 0; half < halves.size(); ++half)
    sides[halves[half].triangle][filled[halves[half].triangle]++] = half;

  std::vector<std::uint32_t> shells(count, unseen), members;
  std::vector<bool> flips(count);
  for (std::uint32_t seed = 0, shell = 0; seed < count; ++seed) {
    if (shells[seed] != unseen) continue;
    shells[seed] = shell;
    members = {seed};
    double volume = 0;
    const Point apex = soup.vertices[soup.triangles[seed][0]];
    for (std::size_t next = 0; next < members.size(); ++next) {
      const std::uint32_t triangle = members[next];
      const auto corner = [&](int number) {
        return soup.vertices[soup.triangles[triangle][number]] - apex;
      };
      volume += dot(corner(0), cross(corner(1), corner(2))) * (flips[triangle] ? -1 : 1);
      for (const std::uint32_t half : sides[triangle]) {
        const HalfEdge& other = halves[half ^ 1U];
        const bool flipped = flips[triangle] != (halves[half].rises == other.rises);
        if (shells[other.triangle] == unseen) {
          shells[other.triangle] = shell;
          flips[other.triangle] = flipped;
          members.push_back(other.triangle);
        } else if (flips[other.triangle] != flipped) {
          throw InputError("the surface has only one side: its inside turns out at " +
                           edge_text(soup, other));
        }
      }
    }
    for (const std::uint32_t triangle : members) {
      if (flips[triangle] != (volume < 0))
        std::swap(soup.triangles[triangle][1], soup.triangles[triangle][2]);
    }
    ++shell;
  }
  return shells;
}

}  // namespace

std::vector<std::uint32_t> weld(TriangleSoup& soup) {
  renumber(soup, first_of_equals(soup.vertices));
  std::vector<HalfEdge> halves = half_edges_of(soup);
  if (const auto faulty = faulty_edges(halves); !faulty.empty()) {
    join_near_vertices(soup, faulty);
    halves = half_edges_of(soup);
    if (const auto left = faulty_edges(halves); !left.empty()) refuse(soup, left);
  }
  if (soup.triangles.empty()) throw InputError("it holds no triangles");
  return wind_alike(soup, halves);
}

std::vector<std::uint32_t> first_of_equals(const std::vector<Point>& points) {
  std::vector<std::uint32_t> order = numbers_below(points.size()), first = order;
  std::ranges::stable_sort(order, {},
                           [&](std::uint32_t number) -> const Point& { return points[number]; });
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (points[order[i]] == points[order[i - 1]]) first[order[i]] = first[order[i - 1]];
  }
  return first;
}

std::string place_text(const Point& point) {
  std::ostringstream text;
  text << '[' << point[0] + 0.0 << ", " << point[1] + 0.0 << ", " << point[2] + 0.0 << ']';
  return text.str();
}

}  // namespace mcsim
