#include "core/model/scenario.hpp"

#include <algorithm>

namespace mcsim {

double Axis::edge(std::uint64_t index) const {
  if (!edges.empty()) return edges[index];
  if (index == count) return to;
  return from + (to - from) * static_cast<double>(index) / static_cast<double>(count);
}

double Tally::bins() const {
  double product = 1;
  for (const Axis& axis : axes) product *= static_cast<double>(axis.count);
  return product;
}

double index_at_source(const Scenario& scenario) {
  const Source& source = scenario.source;
  const double step_back = 1e-6 * std::min(extent_of(scenario.geometry).finest, 1.0);
  const auto material =
      scenario.geometry.material_at(source.position - normalised(source.direction) * step_back);
  return material ? scenario.materials[*material].optical.n : 1;
}

std::uint64_t default_batch_size(std::uint64_t histories) {
  constexpr std::uint64_t fewest_batches = 50;  // An error bar is then itself good to 10%.
  constexpr std::uint64_t largest = 100'000'000;
  std::uint64_t size = 1;
  for (std::uint64_t decade = 1; decade <= largest; decade *= 10) {
    for (const std::uint64_t candidate : {decade, 2 * decade, 5 * decade}) {
      if (candidate <= largest && candidate * fewest_batches <= histories) size = candidate;
    }
  }
  return size;
}

}  // namespace mcsim
