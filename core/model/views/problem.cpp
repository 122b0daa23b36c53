#include <algorithm>

#include "core/model/errors.hpp"
#include "core/model/views/views.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim {
namespace {

Limits make_limits(const Scenario& scenario) {
  // With roulette off, it still ends a history before its weight becomes a denormal number.
  constexpr float least_weight = 1e-30F;
  const float survival = narrow(scenario.roulette.survival);
  return {std::min(narrow(scenario.cutoff.time), no_time_limit),
          static_cast<std::uint32_t>(scenario.cutoff.collisions),
          static_cast<std::uint32_t>(scenario.cutoff.reflections),
          std::max(narrow(scenario.roulette.below), least_weight),
          survival,
          survival > 0 ? 1 / survival : 0};
}

std::uint32_t engine_number(const std::string& name) {
  const auto& names = rng::Registry::names;
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError("there is no engine named '" + name + "'");
  return static_cast<std::uint32_t>(found - names.begin());
}

}  // namespace

AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store) {
  return std::visit(
      [&](const auto& shape) -> AnyProblem {
        const auto geometry = make_geometry(scenario, shape, store);
        return Problem<Optical, std::remove_const_t<decltype(geometry)>>{
            make_optical(scenario, store), geometry,
            make_beam(scenario.source),    make_tallies(scenario, outputs, store),
            make_limits(scenario),         engine_number(scenario.engine),
            rng::hash_seed(scenario.seed)};
      },
      scenario.geometry.shape);
}

}  // namespace mcsim
