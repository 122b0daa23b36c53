// A scenario's tables in the host's memory, for tests that call a kernel's functions themselves.
#pragma once

#include "core/setup/views.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {

struct HostProblem {
  explicit HostProblem(const std::string& yaml)
      : scenario(scenario_of(yaml, 1)),
        frame(frame_of(scenario)),
        problem(make_problem(scenario, describe_outputs(scenario), store, &tallies)) {}

  template <class Physics, class Geometry = Layers>
  [[nodiscard]] const Problem<Physics, Geometry>& as() const {
    return std::get<Problem<Physics, Geometry>>(problem);
  }

  Scenario scenario;
  Frame frame;
  HostTables store;
  TallyLists tallies;
  AnyProblem problem;
};

/// What a particle of that energy sees in medium `number`.
template <class Physics, class Real = float>
auto medium_of(const Physics& physics, Mask<Real> mask, Word<Real> number, float energy) {
  typename Physics::template Medium<Real> medium{};
  if constexpr (Physics::traits.has_energy) medium.energy = splat<Real>(energy);
  physics.template load<PortableMath>(mask, medium, number);
  return medium;
}

/// Where a source's ray is, once it is inside the geometry. It must not miss.
template <class Geometry, class Real>
auto location_of(const Geometry& geometry, Mask<Real> mask, const Vec3<Real>& point,
                 const Vec3<Real>& direction) {
  typename Geometry::template Location<Real> location{};
  const auto approach = geometry.template start<PortableMath>(mask, location, point, direction);
  EXPECT_FALSE(any(mask && approach.missed != 0U));
  const Mask<Real> outside = mask && approach.outside;
  geometry.enter(outside, location,
                 geometry.template reach_face<PortableMath>(outside, location, direction));
  return location;
}

}  // namespace mcsim::test
