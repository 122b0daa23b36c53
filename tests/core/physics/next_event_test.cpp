// A density and an optical depth together, as a next-event estimate takes them, in the forms that
// kernels have: a vector of lanes, and source for NVRTC. This file is built with vector lanes.
#include <gmock/gmock.h>

#include "core/backend/compiler/nvrtc.hpp"
#include "core/kernel/geometry/optical_depth.hpp"
#include "tests/support/host_problem.hpp"
#include "tests/support/pinned.hpp"

namespace mcsim::test {
namespace {

static_assert(PhysicsModel<Optical, Floats> && PhysicsModel<Xray, Floats> &&
              PhysicsModel<Neutron, Floats>);
static_assert(GeometryModel<Layers, Floats> && GeometryModel<Voxels, Floats> &&
              GeometryModel<Solids, Floats>);
static_assert(!PhysicsModel<Layers> && !GeometryModel<Optical>);

struct WithoutNormals : Layers {
  template <class Real>
  struct Face : Layers::Face<Real> {
    void normal() const;
  };
};
static_assert(!GeometryFace<WithoutNormals::Face<float>, float>);

struct WithoutFission : Optical {
  static constexpr std::uint32_t features = feature::fission;
};
static_assert(!PhysicsModel<WithoutFission>);

/// The density, share, energy and depth of a ray from `point` that the uniforms choose.
template <class Real, class Problem>
std::array<Real, 4> next_event(const Problem& problem, Mask<Real> mask, const Vec3<float>& point,
                               float energy, const Vec3<Real>& uniforms) {
  const Real versine = 2.F * uniforms.x;
  const Vec3<Real> direction =
      deflect<PortableMath>(splat3<Real>({0, 0, 1}), versine, PortableMath::azimuth(uniforms.y));
  const auto location = location_of(problem.geometry, mask, splat3<Real>(point), direction);
  const auto medium = [&](Mask<Real> lanes, Word<Real> number) {
    return medium_of<typename Problem::Physics, Real>(problem.physics, lanes, number, energy);
  };
  const Scattering<Real> sent = problem.physics.template evaluate<PortableMath>(
      FeatureSet<feature::all>{problem.features}, mask, medium(mask, location.medium()),
      location.medium(), uniforms.z, versine, [&](Mask<Real> /*lanes*/) { return uniforms; });
  const auto ray = optical_depth<PortableMath>(
      problem.geometry, mask, location, direction, 100.F * uniforms.z,
      [&](Mask<Real> lanes, Word<Real> number) { return medium(lanes, number).attenuation; });
  return {sent.density, sent.share, sent.energy, ray.depth};
}

template <class Physics, class Geometry>
void expect_same_bits_in_lanes(const std::string& name, const Point& inside, float energy) {
  const std::vector<PinnedScenario> all = pinned_scenarios();
  const auto pinned = std::ranges::find(all, name, &PinnedScenario::name);
  if (pinned == all.end()) GTEST_SKIP() << "this build has no X-ray data";
  HostTables store;
  const auto problem = std::get<Problem<Physics, Geometry>>(
      make_problem(pinned->scenario, describe_outputs(pinned->scenario), store));
  const Vec3<float> point = narrow(frame_of(pinned->scenario).point(inside));

  for (std::uint32_t round = 0; round < 200; ++round) {
    const Words keys = 3 * (Words(lane_numbers()) + round * vector_width);
    const auto uniforms =
        to_uniforms<Floats>({mix_bits(keys), mix_bits(keys + 1), mix_bits(keys + 2)});
    const Ints mask = lane_numbers() != static_cast<int>(round % 7);
    const std::array<Floats, 4> together = next_event(problem, mask, point, energy, uniforms);
    for_each_lane(mask, [&](int lane) {
      EXPECT_THAT(next_event(problem, true, point, energy, lane_of(uniforms, lane)),
                  testing::ElementsAre(together[0][lane], together[1][lane], together[2][lane],
                                       together[3][lane]))
          << name;
    });
  }
}

TEST(NextEvent, LightHasTheSameBitsInVectorLanes) {
  expect_same_bits_in_lanes<Optical, Layers>("layers_phase_table_and_mix", {0, 0, 0.4}, 0);
}

TEST(NextEvent, NeutronsHaveTheSameBitsInVectorLanes) {
  expect_same_bits_in_lanes<Neutron, Solids>("neutron_solids_criticality", {1, 2, 0}, 0.5F);
}

TEST(NextEvent, XraysHaveTheSameBitsInVectorLanes) {
  expect_same_bits_in_lanes<Xray, Voxels>("xray_voxels_woodcock", {5, 3, 12}, 40);
}

TEST(NextEvent, CompilesWithNvrtc) {
  if (!nvrtc_version()) GTEST_SKIP() << "libnvrtc was not found";
  const std::string source = R"(
#include "core/kernel/geometry/optical_depth.hpp"
#include "core/kernel/transport/problem.hpp"
using namespace mcsim;

template <class Physics, class Geometry>
float estimate(const Problem<Physics, Geometry>& problem, Vec3<float> u) {
  typename Geometry::template Location<float> location{};
  typename Physics::template Medium<float> medium{};
  problem.geometry.template start<FastMath>(true, location, u, u);
  const auto ray = optical_depth<FastMath>(problem.geometry, true, location, u, endless,
                                           [&](bool mask, std::uint32_t number) {
    problem.physics.template load<FastMath>(mask, medium, number);
    return medium.attenuation;
  });
  return ray.depth * problem.physics.template evaluate<FastMath>(
      FeatureSet<feature::all>{problem.features}, true, medium, 0U, u.x, u.y,
      [&](bool) { return u; }).density;
}

extern "C" __global__ void next_event(Problem<Optical, Layers>* light, Problem<Xray, Voxels>* xrays,
                                      Problem<Neutron, Solids>* neutrons, Vec3<float>* u) {
  *u = {estimate(*light, *u), estimate(*xrays, *u), estimate(*neutrons, *u)};
})";
  EXPECT_THAT(compile_with_nvrtc({"sm_90", source}), testing::HasSubstr(".text.next_event"));
}

}  // namespace
}  // namespace mcsim::test
