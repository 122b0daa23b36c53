#include <algorithm>

#include "core/model/errors.hpp"
#include "core/model/views/views.hpp"
#include "mcsim/rng/catalogue.hpp"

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

Streams make_streams(const Scenario& scenario) {
  const rng::EngineInfo* const engine = rng::find_engine(scenario.engine);
  if (engine == nullptr || !engine->available) {
    throw InputError("rng.engine",
                     "this build lacks '" + scenario.engine + "'; see `mcsim rng --list`");
  }
  const std::uint64_t key = rng::hash_seed(scenario.seed);
  try {
    engine->check({key, scenario.histories - 1, 0});
  } catch (const std::invalid_argument& refusal) {
    throw InputError("rng.seed", std::string("once hashed, ") + refusal.what());
  }
  return {static_cast<std::uint32_t>(engine - rng::engines().data()), key, nullptr};
}

}  // namespace

OuterFaces outer_faces(const Geometry& geometry, int axis) {
  const auto kind = [&](int side) {
    const std::uint32_t leaves =
        face::leaves | (axis < 2 ? 0 : (side == 0 ? face::top : face::bottom));
    const std::array by_boundary{leaves, leaves | face::absorbs, face::mirrors, face::wraps};
    return by_boundary[static_cast<std::size_t>(geometry.boundaries[axis][side])];
  };
  return {kind(0), kind(1)};
}

AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store) {
  return std::visit(
      [&](const auto& shape) -> AnyProblem {
        Media media = media_of(scenario);
        const auto geometry = make_geometry(scenario, shape, media, store);
        return Problem<Optical, std::remove_const_t<decltype(geometry)>>{
            make_optical(scenario, media, store),
            geometry,
            make_beam(scenario, store),
            make_tallies(scenario, outputs, media, store),
            make_limits(scenario),
            make_streams(scenario)};
      },
      scenario.geometry.shape);
}

}  // namespace mcsim
