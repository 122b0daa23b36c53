#include "core/importance/ordinates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/scenario/parallel.hpp"

namespace mcsim::importance {
namespace {

constexpr int directions = 16;  ///< In each octant.
using Angular = std::array<float, directions>;

/// The directions of one octant. They crowd toward the axes, along which most ducts run and most
/// shields are crossed.
struct Quadrature {
  std::array<Angular, 3> cosines{};
  Angular weights{};

  Quadrature() {
    // The octant is seen through three faces of a cube. Each entry is a point of one face, with the
    // area of it that the point stands for.
    constexpr std::array<std::array<double, 3>, 5> patches{{{0.025, 0.025, 0.0025},
                                                            {0.11, 0.11, 0.0375},
                                                            {0.3, 0.3, 0.21},
                                                            {0.75, 0.25, 0.25},
                                                            {0.25, 0.75, 0.25}}};
    int next = 0;
    const auto add = [&](const Point& aim, double area) {
      const double length = length_of(aim);
      for (int axis = 0; axis < 3; ++axis) cosines[axis][next] = narrow(aim[axis] / length);
      weights[next++] = narrow(area / (length * length * length));
    };
    for (const auto& [u, v, area] : patches) {
      for (const Point& aim : {Point{1, u, v}, Point{v, 1, u}, Point{u, v, 1}}) add(aim, area);
    }
    add({1, 1, 1}, 1.27);
    const float sum = 8 * std::accumulate(weights.begin(), weights.end(), 0.F);
    for (float& weight : weights) weight /= sum;
  }
};

/// One octant's sweep. Its faces start with what comes in, and end with what goes out.
struct Octant {
  std::array<int, 3> entry;  ///< The side, low or high, that it comes in by along each axis.
  std::array<std::vector<Angular>, 3> faces;
  std::vector<float> fluence;
};

/// A cell as a sweep sees it. Outside the geometry the attenuation is negative.
struct Contents {
  float attenuation, emission;
};

/// Takes the three faces through one cell, and returns its fluence. `rates` are each direction's
/// cosine over the cell's width.
float cross_cell(Contents cell, const std::array<const Angular*, 3>& rates, const Angular& weights,
                 const std::array<Angular*, 3>& faces) {
  Angular out{}, mean{};
  for (int i = 0; i < directions && cell.attenuation >= 0; ++i) {
    const float x = (*rates[0])[i], y = (*rates[1])[i], z = (*rates[2])[i];
    const float chord = 1 / (x + y + z);
    const float in = (x * (*faces[0])[i] + y * (*faces[1])[i] + z * (*faces[2])[i]) * chord;
    const float depth = cell.attenuation * chord, emitted = cell.emission * chord;
    // These three are exp(-depth) and its first two integrals, from the series of exp(depth).
    const float series = 1 + depth * (0.5F + depth * (1 / 6.F + depth * (1 / 24.F)));
    const float passes = 1 / (1 + depth * series), escapes = series * passes;
    const float stays = (0.5F + depth * (1 / 3.F + depth * (0.125F + depth * (1 / 24.F)))) * passes;
    out[i] = in * passes + emitted * escapes;
    mean[i] = weights[i] * (in * escapes + emitted * stays);
  }
  for (Angular* face : faces) *face = out;
  for (int half = directions / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) mean[i] += mean[i + half];
  }
  return mean[0];
}

class Sweeper {
 public:
  Sweeper(const Mesh& mesh, std::vector<Contents> contents)
      : mesh_(mesh), contents_(std::move(contents)) {
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t index = 0; index < mesh.count(axis); ++index) {
        Angular& rates = rates_[axis].emplace_back(quadrature_.cosines[axis]);
        for (float& rate : rates)
          rate *= mesh.is_endless(axis) ? 1e-9F / narrow(mesh.width(2, 0))
                                        : narrow(1 / mesh.width(axis, index));
      }
      for (int number = 0; number < 8; ++number) {
        octants_[number].entry[axis] = number >> axis & 1;
        octants_[number].faces[axis].resize(mesh.cells() / mesh.count(axis));
      }
    }
  }

  /// Octants that come from mirrors wait for those that go to them.
  void sweep_all(int threads) {
    for (int mirrors = 0; mirrors <= 3; ++mirrors) {
      std::vector<int> ready;
      for (int number = 0; number < 8; ++number) {
        if (mirrors_before(octants_[number]) == mirrors) ready.push_back(number);
      }
      for (const int number : ready) reflect_into(number);
      parallel_for(ready.size(), threads,
                   [&](std::size_t place) { sweep(octants_[ready[place]]); });
    }
  }

  [[nodiscard]] double fluence(std::size_t cell) const {
    double sum = 0;
    for (const Octant& octant : octants_) sum += octant.fluence[cell];
    return sum;
  }

 private:
  [[nodiscard]] int mirrors_before(const Octant& octant) const {
    int count = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = octant.entry[axis];
      const bool waits = mesh_.closed[axis][side] && (side == 0 || !mesh_.closed[axis][0]);
      count += waits && !mesh_.is_endless(axis) ? 1 : 0;
    }
    return count;
  }

  void reflect_into(int number) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<Angular>& face = octants_[number].faces[axis];
      if (mesh_.closed[axis][octants_[number].entry[axis]]) {
        face = octants_[number ^ (1 << axis)].faces[axis];
      } else {
        std::ranges::fill(face, Angular{});
      }
    }
  }

  void sweep(Octant& octant) const {
    const std::size_t nx = mesh_.count(0), ny = mesh_.count(1), nz = mesh_.count(2);
    octant.fluence.resize(mesh_.cells());
    for (std::size_t c = 0; c < nz; ++c) {
      const std::size_t k = octant.entry[2] == 0 ? c : nz - 1 - c;
      for (std::size_t b = 0; b < ny; ++b) {
        const std::size_t j = octant.entry[1] == 0 ? b : ny - 1 - b;
        for (std::size_t a = 0; a < nx; ++a) {
          const std::size_t i = octant.entry[0] == 0 ? a : nx - 1 - a, cell = (k * ny + j) * nx + i;
          octant.fluence[cell] = cross_cell(
              contents_[cell], {&rates_[0][i], &rates_[1][j], &rates_[2][k]}, quadrature_.weights,
              {&octant.faces[0][k * ny + j], &octant.faces[1][k * nx + i],
               &octant.faces[2][j * nx + i]});
        }
      }
    }
  }

  const Mesh& mesh_;
  std::vector<Contents> contents_;
  Quadrature quadrature_;
  std::array<std::vector<Angular>, 3> rates_;
  std::array<Octant, 8> octants_;
};

}  // namespace

Field stream(const Matter& matter, std::size_t group, double decay_rate, const Field& source,
             int threads) {
  const Mesh& mesh = matter.mesh;
  Field fluence(source.size());
  double peak = 0;
  for (std::size_t cell = 0; cell < source.size(); ++cell)
    peak = std::max(peak, source[cell] / matter.volume[cell]);
  if (!(peak > 0)) return fluence;

  // The scale, the faint glow and the cap keep every float normal, and so the sweep fast.
  const double scale = 1e10 / peak;
  std::vector<Contents> contents(source.size(), {-1, 0});
  for_each_cell(mesh, [&](const Cell& cell) {
    const std::size_t own = cell.number;
    if (!matter.is_inside(own)) return;
    const double attenuation = matter.total[group][own] + decay_rate * matter.slowness[own];
    contents[own] = {narrow(std::min(attenuation, 1e3 / cell.width[2])),
                     narrow(source[own] / cell.volume() * scale + 1e-20)};
  });
  Sweeper sweeper(mesh, std::move(contents));
  int passes = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.closed[axis][0] && mesh.closed[axis][1] && !mesh.is_endless(axis)) passes = 3;
  }
  while (passes-- > 0) sweeper.sweep_all(mesh.cells() > 2000 ? threads : 1);
  for (std::size_t cell = 0; cell < source.size(); ++cell)
    fluence[cell] = sweeper.fluence(cell) / scale;
  return fluence;
}

}  // namespace mcsim::importance
