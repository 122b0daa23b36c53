// X-ray data, tables and single collisions.
#include "core/setup/xray.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/data/xray/atom.hpp"
#include "core/data/xray/cross_sections.hpp"
#include "core/data/xray/tables.hpp"
#include "core/data/xray_data.hpp"
#include "core/scenario/errors.hpp"
#include "mcsim/rng/uniform.hpp"
#include "tests/support/agreement.hpp"

namespace mcsim::test {
namespace {

const XrayProperties pure_water{1, {{1, 0.111898}, {8, 0.888102}}};
const XrayProperties pure_lead{11.35, {{82, 1}}};

/// The tables of some materials, in cm, and random numbers to use on them.
class XrayBench {
 public:
  explicit XrayBench(const std::vector<XrayProperties>& materials, const Media& variants = {},
                     bool doppler = false) {
    Scenario scenario;
    scenario.doppler = doppler;
    scenario.length_unit = {"cm", 10};
    scenario.source.spectrum.bins = {{50, 50, 1}};
    for (const XrayProperties& material : materials)
      scenario.materials.emplace_back().xray = material;
    Media media = media_of(scenario);
    media.insert(media.end(), variants.begin(), variants.end());
    xray = make_xray(scenario, media, tables_);
  }

  [[nodiscard]] XrayMedium<float> at(float energy, std::uint32_t number = 0) const {
    XrayMedium<float> medium{};
    medium.energy = energy;
    xray.load<PortableMath>(true, medium, number);
    return medium;
  }

  float uniform() { return rng::uniform(words_()); }

  /// Collides a photon that runs along z.
  XrayCollision<float> collide(const XrayMedium<float>& medium, float channel_uniform) {
    return xray.collide<PortableMath>(FeatureSet<0>{}, true, medium, {0, 0, 1}, channel_uniform,
                                      PortableMath::azimuth(uniform()), [&](bool /*mask*/) {
                                        return Vec3<float>{uniform(), uniform(), uniform()};
                                      });
  }

  Xray xray{};

 private:
  HostTables tables_;
  std::mt19937 words_{7};
};

double versine_from_z(const Vec3<float>& u) {
  return u.z > 0 ? (double{u.x} * u.x + double{u.y} * u.y) / (1 + u.z) : 1.0 - u.z;
}

/// The distribution function of a density over the versine, on nodes that crowd toward zero.
std::function<double(double)> distribution_of(const std::function<double(double)>& density) {
  constexpr int steps = 4000;
  const auto node = [](double i) { return 2 * std::pow(i / steps, 4); };
  std::vector<double> sums{0};
  for (int i = 0; i < steps; ++i)
    sums.push_back(sums.back() + density(node(i + 0.5)) * (node(i + 1) - node(i)));
  return [=](double versine) {
    const int i = std::min(static_cast<int>(steps * std::pow(versine / 2, 0.25)), steps - 1);
    const double part = (versine - node(i)) / (node(i + 1) - node(i));
    return std::lerp(sums[i], sums[i + 1], part) / sums.back();
  };
}

/// The sums over a material's atoms of F^2 and of S.
std::pair<double, double> binding_of(const XrayProperties& material, double transfer) {
  std::pair<double, double> sums;
  for (const auto& [z, fraction] : material.mass_fractions) {
    const auto [form, scattering] = atomic_factors(z, std::max(transfer, 1e-3));
    sums.first += fraction / atomic_weight(z) * form * form;
    sums.second += fraction / atomic_weight(z) * scattering;
  }
  return sums;
}

const std::vector<std::pair<XrayProperties, float>> scattering_cases{
    {pure_water, 1.5F}, {pure_water, 60.F}, {pure_lead, 15.F}, {pure_lead, 3000.F}};

class XrayPhysics : public testing::Test {
  void SetUp() override {
    if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
  }
};

TEST(KleinNishina, BoundHoldsAndIsTightAtEveryEnergy) {
  for (int step = 0; step <= 200; ++step) {
    const auto energy = static_cast<float>(std::pow(highest_xray_energy, step / 200.0));
    const KleinNishina<float> law = klein_nishina<PortableMath>(energy);
    double greatest = 0, sum = 0;
    for (int i = 0; i <= 500; ++i) {
      const double chance = propose_compton<PortableMath>(law, static_cast<float>(i) / 500).chance;
      greatest = std::max(greatest, chance);
      sum += chance;
    }
    EXPECT_LE(greatest, law.bound) << energy;
    EXPECT_GT(sum / 501, 0.79 * law.bound) << energy;
  }
}

TEST_F(XrayPhysics, NamesGiveCompositions) {
  EXPECT_EQ(atomic_number("Pb"), 82);
  EXPECT_EQ(atomic_number("PB"), std::nullopt);
  EXPECT_EQ(element_symbol(heaviest_element), "Cf");
  EXPECT_NEAR(element_material(82).density, 11.35, 0.02);
  EXPECT_NEAR(compound_of_formula("Ca5(PO4)3OH").mass_fractions.at(20), 0.3989, 1e-3);
  EXPECT_NEAR(nist_material("Water, Liquid").mass_fractions.at(1), 0.1119, 1e-4);
  for (const std::string& name : nist_names()) EXPECT_GT(nist_material(name).density, 0) << name;
  for (const char* formula : {"", "h2o", "Xx2", "H2(O", "H0", "Fm", "H2 O"})
    EXPECT_THROW(compound_of_formula(formula), InputError) << formula;
  EXPECT_THROW(nist_material("Water"), InputError);
}

TEST_F(XrayPhysics, AttenuationIsXcoms) {
  EXPECT_NEAR(xray_attenuation(pure_lead, 1), 5209.2, 0.1);
  EXPECT_NEAR(xray_attenuation(pure_lead, 60), 5.0197, 1e-4);
  EXPECT_NEAR(xray_attenuation(pure_lead, 1250), 0.058752, 1e-6);
  EXPECT_NEAR(xray_attenuation(pure_lead, 3000), 0.042341, 1e-6);
  EXPECT_NEAR(xray_attenuation(pure_water, 60), 0.2059, 1e-4);
  EXPECT_NEAR(xray_attenuation(pure_water, 661.657), -std::log(0.4242) / 10, 2e-5);
  EXPECT_THROW(xray_attenuation(pure_water, 0.999), InputError);
  EXPECT_THROW(xray_attenuation(pure_water, 3001), InputError);
}

TEST_F(XrayPhysics, EdgeIsExactToOneFloat) {
  const XrayBench bench({pure_lead});
  EXPECT_NEAR(bench.at(std::nextafter(88.004F, 0.F)).attenuation / 11.35, 1.90986, 1e-4);
  EXPECT_NEAR(bench.at(88.004F).attenuation / 11.35, 7.68376, 1e-4);
  EXPECT_NEAR(xray_attenuation(pure_lead, 88.004), 7.68376, 1e-4);
}

TEST_F(XrayPhysics, TablesOfEveryElementFollowItsCrossSections) {
  for (int z = 1; z <= heaviest_element; ++z) {
    XrayBench bench({{1, {{z, 1}}}});
    const ElementCrossSections exact(z);
    std::vector<float> energies = exact.cuts();
    for (int i = 0; i < 300; ++i) energies.push_back(std::pow(3000.F, bench.uniform()));
    for (const float energy : energies) {
      const CrossSections parts = exact.at(energy, EdgeSide::above);
      const XrayMedium<float> medium = bench.at(energy);
      const XrayChannels<float>& shares = bench.xray.channels[medium.piece];
      const double total = parts.total();
      ASSERT_NEAR(medium.attenuation / total, 1, 1.2e-4) << z << " at " << energy;
      ASSERT_GE(bench.at(energy, bench.xray.majorant).attenuation, medium.attenuation) << z;
      ASSERT_NEAR(shares.pair.at(energy), parts.pair / total, 1e-4) << z << " at " << energy;
      ASSERT_NEAR(shares.compton.at(energy), (parts.pair + parts.compton) / total, 1e-4);
      ASSERT_NEAR(shares.rayleigh.at(energy), 1 - parts.photo / total, 1e-4);
    }
  }
}

TEST_F(XrayPhysics, MajorantIsTightOverMaterialsAndDensities) {
  const XrayProperties iodine{4.93, {{53, 1}}}, thin_lead{3, {{82, 1}}};
  XrayBench bench({pure_water, iodine, thin_lead}, {{0, 0, 0, 0, 1, 6}});
  ASSERT_EQ(bench.xray.majorant, 5);
  std::vector<float> energies{1, 3000};
  for (const int z : {53, 82}) {
    const ElementCrossSections element(z);
    for (const float edge : element.edges())
      energies.insert(energies.end(), {std::nextafter(edge, 0.F), edge});
  }
  for (int i = 0; i < 50'000; ++i) energies.push_back(std::pow(3000.F, bench.uniform()));
  for (const float energy : energies) {
    float greatest = 0;
    for (std::uint32_t medium = 0; medium < 5; ++medium)
      greatest = std::max(greatest, bench.at(energy, medium).attenuation);
    ASSERT_GE(bench.at(energy, 5).attenuation, greatest) << energy;
    ASSERT_LE(bench.at(energy, 5).attenuation, 1.01 * greatest) << energy;
  }
  EXPECT_NEAR(bench.at(60, 4).attenuation, 6 * bench.at(60, 0).attenuation, 1e-6);
  EXPECT_NEAR(bench.at(60, 4).inverse_density, 1.0 / 6, 1e-6);
}

TEST_F(XrayPhysics, VoidsAreEndless) {
  const XrayBench bench({XrayProperties{}});
  for (std::uint32_t number = 0; number <= bench.xray.majorant; ++number) {
    EXPECT_EQ(bench.at(60, number).attenuation, 0);
    EXPECT_EQ(bench.at(60, number).free_path, endless);
    EXPECT_EQ(bench.at(60, number).inverse_density, 0);
  }
}

TEST_F(XrayPhysics, ComptonAnglesFollowKleinNishinaTimesS) {
  for (const auto& scattering : scattering_cases) {
    XrayBench bench({scattering.first});
    const double energy = scattering.second;
    const XrayMedium<float> medium = bench.at(scattering.second);
    const auto kept = [&](double v) { return 1 / (1 + v * energy / electron_energy); };
    const float channel = bench.xray.channels[medium.piece].pair.at(medium.energy);
    double worst = 0;
    const auto sample = [&](float /*first*/, float /*second*/) {
      const auto collision = bench.collide(medium, channel);
      const double v = versine_from_z(collision.direction);
      worst = std::max({worst, std::abs(collision.energy / energy - kept(v)),
                        std::abs(1 - collision.absorbed_share - kept(v))});
      return v;
    };
    EXPECT_TRUE(follows(sample, distribution_of([&](double v) {
                          const double e = kept(v);
                          return e * e * (e + 1 / e - v * (2 - v)) *
                                 binding_of(scattering.first, energy * energy * v).second;
                        })))
        << energy;
    EXPECT_LT(worst, 1e-5) << energy;
  }
}

TEST_F(XrayPhysics, DopplerBroadeningShowsTheComptonProfile) {
  // Straight back, the momentum along the transfer follows from the two energies.
  // Its density at 0 is the profile's J(0) over the electrons. These are xraylib's for whole atoms,
  // in atomic units.
  for (const auto& [z, peak] : {std::pair{6, 2.89}, {8, 2.78}, {13, 5.15}}) {
    XrayBench bench({{1, {{z, 1}}}}, {}, true);
    const XrayMedium<float> medium = bench.at(300);
    const float channel = bench.xray.channels[medium.piece].pair.at(medium.energy);
    constexpr double window = 0.08, atomic_unit = 1 / 137.036;
    double all = 0, central = 0, gaining = 0;
    for (int i = 0; i < 400'000; ++i) {
      const auto collision = bench.collide(medium, channel);
      const double v = versine_from_z(collision.direction), before = 300, after = collision.energy;
      if (v < 1) continue;
      const double transfer =
          std::sqrt((before - after) * (before - after) + 2 * before * after * v);
      const double momentum = (before * after * v / electron_energy - before + after) / transfer;
      all += 1;
      central += std::abs(momentum) < window * atomic_unit ? 1 : 0;
      gaining += momentum > 0 ? 1 : 0;
    }
    EXPECT_NEAR(central / all / (2 * window) * z / peak, 1, 0.05) << z;
    EXPECT_NEAR(gaining / all, 0.5, 0.015) << z;
  }
}

TEST_F(XrayPhysics, ElectronsSlowAndRadiateAsInEstar) {
  struct Row {
    const XrayProperties& material;
    double energy, range, yield;
  };
  // NIST's ESTAR: keV, the CSDA range in g/cm2, and the yield that its stopping powers give.
  for (const Row& row : std::vector<Row>{{pure_water, 100, 0.01431, 0.000583},
                                         {pure_water, 1000, 0.4367, 0.00359},
                                         {pure_water, 3000, 1.514, 0.0109},
                                         {pure_lead, 100, 0.03113, 0.0116},
                                         {pure_lead, 1000, 0.7843, 0.0684},
                                         {pure_lead, 3000, 2.381, 0.145}}) {
    const ElectronSlowing slowing(row.material.mass_fractions);
    EXPECT_NEAR(slowing.range(row.energy) / row.range, 1, 0.04) << row.energy;
    EXPECT_NEAR(slowing.radiated_share(row.energy) / row.yield, 1, 0.07) << row.energy;
  }
}

TEST_F(XrayPhysics, RayleighAnglesFollowThomsonTimesFSquared) {
  for (const auto& scattering : scattering_cases) {
    XrayBench bench({scattering.first});
    const double energy = scattering.second;
    const XrayMedium<float> medium = bench.at(scattering.second);
    const float channel = bench.xray.channels[medium.piece].compton.at(medium.energy);
    const auto sample = [&](float /*first*/, float /*second*/) {
      return versine_from_z(bench.collide(medium, channel).direction);
    };
    EXPECT_TRUE(follows(sample, distribution_of([&](double v) {
                          return (2 - v * (2 - v)) *
                                 binding_of(scattering.first, energy * energy * v).first;
                        })))
        << energy;
    EXPECT_EQ(bench.collide(medium, channel).absorbed_share, 0);
    EXPECT_EQ(bench.collide(medium, channel).energy, medium.energy);
  }
}

TEST_F(XrayPhysics, PairGoesOnAsTwoIsotropicPhotons) {
  XrayBench bench({pure_lead});
  XrayMedium<float> medium = bench.at(2000);
  EXPECT_TRUE(follows([&](float, float) { return bench.collide(medium, 0).direction.z; },
                      [](double z) { return (1 + z) / 2; }));
  const auto collision = bench.collide(medium, 0);
  medium.energy = collision.energy;
  EXPECT_NEAR(collision.energy, 511, 0.01);
  const float weight = 2000 / bench.xray.mean_energy * (1 - collision.absorbed_share);
  EXPECT_NEAR(bench.xray.particles<PortableMath>(medium, weight), 2, 1e-5);
}

TEST_F(XrayPhysics, FluorescenceStartsAtTheEdge) {
  XrayBench bench({pure_lead, pure_water});
  const auto photons = [&](const XrayMedium<float>& medium, float from, float to) {
    constexpr int draws = 50'000;
    double sum = 0;
    for (int i = 0; i < draws; ++i) {
      const auto collision = bench.collide(medium, 1);
      if (collision.energy >= from && collision.energy < to)
        sum += (1 - collision.absorbed_share) * medium.energy / collision.energy;
    }
    return sum / draws;
  };
  // The K shell takes 79% by XCOM's jump, and 96% of its vacancies radiate.
  EXPECT_NEAR(photons(bench.at(88.004F), 70, 89), 0.79 * 0.96, 0.01);
  EXPECT_EQ(photons(bench.at(88.003F), 16, 89), 0);
  // L3 takes 60% and radiates from a third or more of its vacancies.
  EXPECT_NEAR(photons(bench.at(13.035F), 9, 14), 0.6 * 0.35, 0.03);
  EXPECT_EQ(photons(bench.at(13.034F), 0, 14), 0);
  EXPECT_EQ(photons(bench.at(20, 1), 0, 21), 0);
}

TEST_F(XrayPhysics, EveryElementsKLinesStartAtXcomsEdge) {
  for (int z = 12; z <= heaviest_element; ++z) {
    const XrayBench bench({{1, {{z, 1}}}});
    const auto radiated = [&](float energy) {
      const auto& band = bench.xray.bands[bench.xray.channels[bench.at(energy).piece].fluorescence];
      EXPECT_LE(band.carried, energy) << z;
      return band.chance * band.carried;
    };
    const float edge = ElementCrossSections(z).edges().back();
    EXPECT_GT(radiated(edge), 5 * radiated(std::nextafter(edge, 0.F))) << z;
  }
}

}  // namespace
}  // namespace mcsim::test
