#include <algorithm>
#include <cmath>

#include "core/kernel/transport/track.hpp"
#include "core/setup/views.hpp"

namespace mcsim {

Importance make_importance(const Scenario& scenario, const Frame& frame, TableStore& store) {
  if (!scenario.splitting || scenario.splitting->importance.empty()) return {};
  std::vector<double> edges = scenario.splitting->edges;
  for (double& edge : edges) edge -= origin_in(scenario.geometry, frame)[2];
  const std::vector<double>& importance = scenario.splitting->importance;
  const double margin = 0x1p-18 * std::max(std::abs(edges.front()), std::abs(edges.back()));
  const double least = std::ranges::min(importance);
  std::vector<Zone<float>> zones;
  std::vector<float> starts;
  for (std::size_t zone = 0; zone < importance.size(); ++zone) {
    zones.push_back({narrow(edges[zone] - margin), narrow(edges[zone + 1] + margin),
                     narrow(importance[zone] / least)});
    starts.push_back(narrow(edges[zone]));
  }
  zones.front().low = -endless;
  zones.back().high = endless;
  return {store.keep(zones), store.keep(starts), static_cast<std::uint32_t>(zones.size())};
}

std::uint32_t stack_depth_wanted(const Scenario& scenario) {
  // Enough for a multiplication of about 0.999.
  constexpr std::uint32_t for_fission = 16'384;
  // Within a generation only scattering branches, and that is far from critical by itself.
  constexpr std::uint32_t for_scattering = 256;
  const bool scattering_multiplies = has_multiplicity(scenario.materials);
  if (scenario.eigenvalue) return scattering_multiplies ? for_scattering : 0;
  if (has_fission(scenario) || scattering_multiplies) return for_fission;
  return scenario.splitting ? Importance::deepest_split : 0;
}

std::uint32_t stack_level_words_of(const AnyProblem& problem) {
  return std::visit([]<class Problem>(const Problem&) { return stack_level_words<Problem>; },
                    problem);
}

}  // namespace mcsim
