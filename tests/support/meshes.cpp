#include "tests/support/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

namespace mcsim::test {
namespace {

std::ostringstream precise_text() {
  std::ostringstream text;
  text.precision(12);
  return text;
}

std::ostream& put(std::ostream& text, const Point& point, const char* between) {
  return text << point[0] << between << point[1] << between << point[2];
}

}  // namespace

std::string TestSurface::asc() const {
  std::ostringstream text = precise_text();
  text << "#!ascii version of a surface\n" << vertices.size() << ' ' << triangles.size() << '\n';
  for (const Point& vertex : vertices) put(text, vertex, " ") << " 0\n";
  for (const auto& [a, b, c] : triangles) text << a << ' ' << b << ' ' << c << " 0\n";
  return text.str();
}

std::string TestMesh::keys() const {
  std::ostringstream text = precise_text();
  text << "nodes: [";
  for (const Point& node : nodes) put(text << '[', node, ", ") << "], ";
  text << "], elements: [";
  for (const auto& [a, b, c, d, label] : elements)
    text << '[' << a << ", " << b << ", " << c << ", " << d << ", " << label << "], ";
  return text.str() + "]";
}

TestSurface TestMesh::surface(int least_label) const {
  std::map<std::array<int, 3>, int> uses;
  for (const auto& element : elements) {
    for (int side = 0; side < 4 && element[4] >= least_label; ++side) {
      std::array face{element[side], element[(side + 1) % 4], element[(side + 2) % 4]};
      std::ranges::sort(face);
      ++uses[face];
    }
  }
  TestSurface outer{nodes, {}};
  for (const auto& [face, count] : uses) {
    if (count == 1) outer.triangles.push_back(face);
  }
  return outer;
}

TestMesh meshed_box(const Box& box, std::array<int, 3> cells,
                    const std::function<int(const Point&)>& label) {
  TestMesh mesh;
  const std::array strides{1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
  const auto index_of = [&](int node, int axis) {
    return node / strides[axis] % (cells[axis] + 1);
  };
  mesh.nodes.resize(std::size_t{1} * strides[2] * (cells[2] + 1));
  for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      mesh.nodes[node][axis] =
          std::lerp(box.min[axis], box.max[axis], 1.0 * index_of(node, axis) / cells[axis]);
    }
  }
  for (int node = 0; node < std::ssize(mesh.nodes); ++node) {
    std::array order{0, 1, 2};
    if (std::ranges::any_of(order, [&](int axis) { return index_of(node, axis) == cells[axis]; }))
      continue;
    // Diagonals lead away from the middle, so that the box can be blown up into a ball.
    std::array steps = strides;
    int start = node;
    for (const int axis : order) {
      if (2 * index_of(node, axis) >= cells[axis]) continue;
      start += strides[axis];
      steps[axis] = -strides[axis];
    }
    do {
      std::array<int, 5> element{start};
      Point centre = mesh.nodes[start] * 0.25;
      for (int corner = 1; corner < 4; ++corner) {
        element[corner] = element[corner - 1] + steps[order[corner - 1]];
        centre = centre + mesh.nodes[element[corner]] * 0.25;
      }
      element[4] = label(centre);
      mesh.elements.push_back(element);
    } while (std::ranges::next_permutation(order).found);
  }
  return mesh;
}

TestMesh meshed_ball(int inner, int outer, double step) {
  const auto shell_of = [](const Point& at) {
    return std::max({std::abs(at[0]), std::abs(at[1]), std::abs(at[2])});
  };
  const Point corner = Point{1, 1, 1} * outer;
  TestMesh mesh = meshed_box({corner * -1, corner}, {2 * outer, 2 * outer, 2 * outer},
                             [&](const Point& at) { return shell_of(at) < inner ? 2 : 1; });
  std::vector<long> shells;
  shells.reserve(mesh.nodes.size());
  for (Point& node : mesh.nodes) {
    shells.push_back(std::lround(shell_of(node)));
    if (shells.back() > 0) node = node * (step * shell_of(node) / length_of(node));
  }
  for (const auto& [shell, least_label] : {std::pair(inner, 2), std::pair(outer, 1)}) {
    double volume = 0;
    for (const auto& [a, b, c] : mesh.surface(least_label).triangles)
      volume += std::abs(dot(mesh.nodes[a], cross(mesh.nodes[b], mesh.nodes[c]))) / 6;
    const double growth = shell * step * std::cbrt(4 * std::numbers::pi / 3 / volume);
    for (std::size_t node = 0; node < shells.size(); ++node) {
      if (shells[node] == shell) mesh.nodes[node] = mesh.nodes[node] * growth;
    }
  }
  return mesh;
}

}  // namespace mcsim::test
