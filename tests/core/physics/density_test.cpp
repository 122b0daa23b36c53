// What `evaluate` says of a collision, against what `collide` does.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/host_problem.hpp"

namespace mcsim::test {
namespace {

const std::string any_layer = "\ngeometry: {layers: [{material: m, thickness: 1}]}\n";

/// One outcome of a collision in the first material, of a particle that runs along z.
template <class Physics>
class OneOutcome {
 public:
  OneOutcome(const HostProblem& host, float energy, float outcome_uniform)
      : physics_(host.as<Physics>().physics),
        used_{host.as<Physics>().features},
        medium_(medium_of(physics_, true, 0U, energy)),
        uniform_(outcome_uniform) {}

  auto draw() {
    return [this](bool /*mask*/) {
      return Vec3<float>{rng::uniform(words_()), rng::uniform(words_()), rng::uniform(words_())};
    };
  }

  void select(float outcome_uniform) { uniform_ = outcome_uniform; }

  Scattering<float> evaluate(double versine) {
    return physics_.template evaluate<PortableMath>(used_, true, medium_, 0U, uniform_,
                                                    static_cast<float>(versine), draw());
  }

  /// Light has one outcome, and takes its angle from the uniform.
  auto collide(float polar_uniform = 0) {
    return physics_.template collide<PortableMath>(
        used_, true, medium_, Vec3<float>{0, 0, 1},
        Physics::traits.has_energy ? uniform_ : polar_uniform, Azimuth<float>{1, 0}, draw());
  }

  /// The density's integral up to each node.
  std::vector<double> integrals(int steps) {
    std::vector<double> sums{0};
    for (int i = 0; i < steps; ++i) {
      const double width = node((i + 1.0) / steps) - node(1.0 * i / steps);
      sums.push_back(sums.back() +
                     2 * std::numbers::pi * width * evaluate(node((i + 0.5) / steps)).density);
    }
    return sums;
  }

  /// The density integrates to 1, and sampled collisions follow it.
  void expect_agreement() {
    constexpr int steps = 8000;
    const std::vector<double> sums = integrals(steps);
    EXPECT_NEAR(sums.back(), 1, 1e-3);
    const auto cumulative = [&](double versine) {
      const double place = steps * std::pow(versine / 2, 0.25);
      const int i = std::min(static_cast<int>(place), steps - 1);
      return std::lerp(sums[i], sums[i + 1], place - i) / sums.back();
    };
    EXPECT_TRUE(
        follows([&](float u, float /*unused*/) { return versine_of(collide(u)); }, cumulative));
  }

  /// This suits only an outcome in which the angle decides all else.
  void expect_same_share_and_energy() {
    for (int i = 0; i < 100; ++i) {
      const auto collision = collide(0.5F);
      const Scattering<float> sent = evaluate(versine_of(collision));
      ASSERT_NEAR(sent.share, (1 - collision.absorbed_share) * (1 + collision.gain), 1e-5);
      ASSERT_NEAR(sent.energy, collision.energy, 1e-5 * collision.energy);
    }
  }

 private:
  /// Nodes crowd toward the forward peak.
  static double node(double part) { return 2 * part * part * part * part; }

  static double versine_of(const Collision<float>& collision) {
    const Vec3<float>& u = collision.direction;
    return u.z > 0 ? double{u.x} * u.x / (1 + u.z) : 1.0 - u.z;
  }

  Physics physics_;
  FeatureSet<feature::all> used_;
  typename Physics::template Medium<float> medium_;
  float uniform_;
  std::mt19937 words_{5};
};

TEST(Densities, OfLightAreThoseOfItsCollisions) {
  for (const std::string phase :
       {"g: 0", "g: -0.8", "g: 0.995", "phase: {type: two_term, g1: 0.95, g2: -0.6, fraction: 0.8}",
        "phase: {type: gegenbauer, g: 0.9, alpha: 1.3}"}) {
    SCOPED_TRACE(phase);
    const HostProblem host("materials: {m: {mua: 1, mus: 3, " + phase + "}}" + any_layer);
    OneOutcome<Optical> outcome(host, 0, 0);
    outcome.expect_agreement();
    outcome.expect_same_share_and_energy();
  }
}

TEST(Densities, EachMaterialHasItsOwnPhaseFunction) {
  const HostProblem host(R"(
materials:
  m: {mus: 1, phase: {type: gegenbauer, g: 0.6, alpha: 0.5}}
  plain: {mus: 1, g: 0.6}
  air: {mus: 1, phase: {type: rayleigh}})" +
                         any_layer);
  const Optical& optical = host.as<Optical>().physics;
  for (const float versine : {-1e-6F, 0.01F, 0.7F, 1.5F, 2.000001F}) {
    const auto density = [&](std::uint32_t number) {
      return optical
          .evaluate<PortableMath>(FeatureSet<feature::all>{feature::phase_tables}, true,
                                  medium_of(optical, true, number, 0), number, 0.F, versine, 0)
          .density;
    };
    const double cosine = 1.0 - versine;
    const double closed_form = 0.64 / (4 * std::numbers::pi * std::pow(1.36 - 1.2 * cosine, 1.5));
    EXPECT_NEAR(density(0) / closed_form, 1, 0.01) << versine;
    EXPECT_NEAR(density(1) / closed_form, 1, 2e-5) << versine;
    EXPECT_NEAR(density(2) * 16 * std::numbers::pi / 3, 1 + cosine * cosine, 0.005) << versine;
  }
}

TEST(Densities, LightThatGoesOneWayHasNone) {
  for (const float g : {-1.F, 1.F}) {
    for (const float versine : {0.F, 1.F, 2.F})
      EXPECT_EQ(henyey_greenstein_density<PortableMath>(g, versine), 0);
  }
}

HostProblem neutron_problem(const std::string& material) {
  return HostProblem("particle: neutron\nmaterials: {m: {" + material + "}}" + any_layer);
}

TEST(Densities, OfNeutronsAreThoseOfTheSelectedGroup) {
  // From the first group, a fifth is absorbed, and a half stays. The rest goes down, with a series
  // that is negative over a third of the cosines.
  const HostProblem host = neutron_problem(R"(total: [1, 2], multiplicity: [[1, 1.5], [1, 1]],
    scatter: [[[0.5, 0.3], [0, 1]], [[0.1, 0.27], [0, 0]]],
    nu_fission: [0.5, 0], chi: [0.25, 0.75])");
  for (const auto& [uniform, energy, share] : {std::array{0.5F, 0.5F, 1.F}, {0.9F, 1.5F, 1.5F}}) {
    OneOutcome<Neutron> outcome(host, 0.5F, uniform);
    outcome.expect_agreement();
    outcome.expect_same_share_and_energy();
    EXPECT_EQ(outcome.evaluate(1).energy, energy);
    EXPECT_EQ(outcome.evaluate(1).share, share);
  }
  EXPECT_EQ(OneOutcome<Neutron>(host, 0.5F, 0.9F).evaluate(1.5).density, 0);
  EXPECT_EQ(OneOutcome<Neutron>(host, 1.5F, 0.9F).evaluate(1.5).density, isotropic_density);
  EXPECT_EQ(OneOutcome<Neutron>(host, 1.5F, 0.1F).evaluate(1).share, 0);

  OneOutcome<Neutron> fission(host, 0.5F, 0.1F);
  EXPECT_EQ(fission.evaluate(0.3).density, isotropic_density);
  EXPECT_EQ(fission.evaluate(0.3).share, fission.collide().offspring);
  int fast = 0;
  for (int i = 0; i < 4000; ++i) fast += fission.evaluate(0.3).energy == 0.5F ? 1 : 0;
  EXPECT_NEAR(fast, 1000, 120);
}

TEST(Densities, EveryCutOffSeriesIntegratesToOne) {
  // The moments of Henyey and Greenstein's function are the powers of g, and ring when cut off.
  for (const double g : {-0.7, 0.9, 1.0}) {
    std::string moments = "1";
    for (std::size_t order = 1; order < max_legendre_orders; ++order) {
      moments += ", " + std::to_string(std::pow(g, order));
      const HostProblem host = neutron_problem("total: 1, scatter: [" + moments + "]");
      OneOutcome<Neutron> outcome(host, 0.5F, 0.5F);
      EXPECT_NEAR(outcome.integrals(2000).back(), 1, 5e-4) << moments;
      if (g == 0.9 && order == 7) outcome.expect_agreement();
    }
  }
}

HostProblem xray_problem(const std::string& material) {
  return HostProblem("particle: xray\nsource: {energy: 50}\nmaterials: {m: {density: 1, " +
                     material + "}}" + any_layer);
}

/// What goes on from collisions of one energy: sums by the versine, and then by the energy.
class Emission {
 public:
  static constexpr int angles = 8, energies = 8;

  void add(double versine, double energy_share, double weight) {
    const int angle = std::min(static_cast<int>(angles * std::sqrt(versine / 2)), angles - 1);
    const int energy = std::min(static_cast<int>(energies * energy_share), energies - 1);
    for (const int bin : {angle, angles + energy}) {
      sums_[bin] += weight;
      squares_[bin] += weight * weight;
    }
  }

  [[nodiscard]] std::vector<Estimate> estimates() const {
    std::vector<Estimate> bins;
    bins.reserve(sums_.size());
    for (std::size_t bin = 0; bin < sums_.size(); ++bin)
      bins.push_back({sums_[bin], std::sqrt(squares_[bin])});
    return bins;
  }

 private:
  std::array<double, angles + energies> sums_{}, squares_{};
};

TEST(Densities, OfXraysSendOnWhatTheirCollisionsDo) {
  MCSIM_NEEDS_XRAY_DATA();
  std::mt19937 words(3);
  for (const auto& [material, energy] : {std::pair{"formula: H2O", 5.F},
                                         {"formula: H2O", 60.F},
                                         {"element: Pb", 20.F},
                                         {"element: Pb", 100.F},
                                         {"element: Pb", 3000.F}}) {
    const HostProblem host = xray_problem(material);
    OneOutcome<Xray> outcome(host, energy, 0);
    Emission sampled, evaluated;
    for (int i = 0; i < 300'000; ++i) {
      outcome.select(rng::uniform(words()));
      const auto collision = outcome.collide();
      sampled.add(std::max(1.0 - collision.direction.z, 0.0), collision.energy / energy,
                  1 - collision.absorbed_share);
      const double part = rng::uniform(words()), versine = 2 * std::pow(part, 4);
      const Scattering<float> sent = outcome.evaluate(versine);
      evaluated.add(versine, sent.energy / energy,
                    16 * std::numbers::pi * std::pow(part, 3) * sent.density * sent.share);
    }
    EXPECT_TRUE(profiles_agree(evaluated.estimates(), sampled.estimates(), 9))
        << material << " at " << energy;
  }
}

TEST(Densities, OfXraysIntegrateToTheChanceThatAPhotonGoesOn) {
  MCSIM_NEEDS_XRAY_DATA();
  for (const std::string element : {"H", "C", "Ca", "I", "U"}) {
    const HostProblem host = xray_problem("element: " + element);
    const Xray& xray = host.as<Xray>().physics;
    for (int step = 0; step <= 12; ++step) {
      const auto energy = static_cast<float>(std::pow(highest_xray_energy, step / 12.0));
      const XrayChannels<float>& shares = xray.channels[medium_of(xray, true, 0U, energy).piece];
      const double scatters = shares.rayleigh.at(energy);
      const double glows = shares.fluorescence != 0 ? xray.bands[shares.fluorescence].chance : 0;
      EXPECT_NEAR(OneOutcome<Xray>(host, energy, 0.5F).integrals(4000).back() /
                      (scatters + (1 - scatters) * glows),
                  1, 1e-3)
          << element << " at " << energy;
    }
  }
}

}  // namespace
}  // namespace mcsim::test
