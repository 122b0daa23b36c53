// Turns a scenario into the plain views that kernels take.
#pragma once

#include <variant>

#include "core/model/outputs.hpp"
#include "core/model/scenario.hpp"
#include "core/model/views/table_store.hpp"
#include "core/transport/problem.hpp"

namespace mcsim {

/// Each kernel build instantiates every one of these.
using AnyProblem = std::variant<Problem<Optical, Layers>>;

AnyProblem make_problem(const Scenario& scenario, const Outputs& outputs, TableStore& store);

Optical make_optical(const Scenario& scenario, TableStore& store);
Layers make_geometry(const Scenario& scenario, const LayerStack& stack, TableStore& store);
Beam make_beam(const Source& source);
Tallies make_tallies(const Scenario& scenario, const Outputs& outputs, TableStore& store);

/// The medium of the surroundings: a material, or the vacuum that follows them all.
inline std::uint32_t surroundings(const Scenario& scenario,
                                  std::optional<MaterialIndex> chosen = {}) {
  const auto vacuum = static_cast<MaterialIndex>(scenario.materials.size());
  return chosen.value_or(scenario.geometry.outside.value_or(vacuum));
}

/// Rounds to float, with `endless` for infinity.
inline float narrow(double value) { return value > endless ? endless : static_cast<float>(value); }

inline Vec3<float> narrow(const Point& point) {
  return {narrow(point[0]), narrow(point[1]), narrow(point[2])};
}

}  // namespace mcsim
