// A function that is given at points, and is linear between them.
#pragma once

#include <algorithm>
#include <vector>

namespace mcsim {

/// Straight lines between points whose `xs` rise. It is level before the first and after the last.
struct Polyline {
  std::vector<double> xs, ys;

  void add(double x, double y) {
    xs.push_back(x);
    ys.push_back(y);
  }

  [[nodiscard]] double at(double x) const {
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(xs, x) - xs.begin());
    if (next == 0 || next == xs.size()) return next == 0 ? ys.front() : ys.back();
    return ys[next - 1] +
           (ys[next] - ys[next - 1]) * (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
  }

  bool operator==(const Polyline&) const = default;
};

}  // namespace mcsim
