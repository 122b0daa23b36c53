#include "core/data/alias_table.hpp"

#include <numeric>

namespace mcsim {

std::vector<Alias> alias_table(const std::vector<double>& weights) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  std::vector<Alias> table(weights.size());
  std::vector<std::uint32_t> light;
  std::vector<std::uint32_t> heavy;
  for (std::uint32_t i = 0; i < table.size(); ++i) {
    table[i] = {weights[i] / mean, i};
    (table[i].keep < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    Alias& filled = table[light.back()];
    light.pop_back();
    filled.other = heavy.back();
    table[filled.other].keep -= 1 - filled.keep;
    if (table[filled.other].keep < 1) {
      light.push_back(filled.other);
      heavy.pop_back();
    }
  }
  // What is left differs from 1 only by rounding.
  for (const std::uint32_t i : light) table[i].keep = 1;
  for (const std::uint32_t i : heavy) table[i].keep = 1;
  return table;
}

}  // namespace mcsim
