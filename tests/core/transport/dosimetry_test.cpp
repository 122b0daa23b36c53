// Doses along flights, the strengths of sources, and pulse heights.
#include <cmath>
#include <numbers>

#include "core/data/xray/curves.hpp"
#include "core/data/xray/spectra.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(Dosimetry);

const std::string photons_in_cm = "particle: xray\nunits: {length: cm}\n";
const std::string empty_ball = R"(
materials: {nothing: {}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 200}, material: nothing}]}
)";
constexpr double sphere_at_a_metre = 4e4 * std::numbers::pi;

double first_of(const Result& result, const char* name) { return tally(result, name)[0].value; }

TEST_P(Dosimetry, APointInAVoidGivesThePublishedCoefficients) {
  MCSIM_NEEDS_XRAY_DATA();
  const Result result = run(photons_in_cm + empty_ball + R"(
source: {type: isotropic, energy: 600, strength: 1e12}
tallies:
  ambient: {score: ambient_dose, at: [100, 0, 0]}
  front: {score: effective_dose, at: [100, 0, 0]}
  around: {score: effective_dose, irradiation: ISO, at: [100, 0, 0]}
  air: {score: air_kerma, at: [100, 0, 0]}
  own: {score: fluence, response: {energies: [500, 700], values: [1, 5]}, at: [100, 0, 0]}
)",
                            1000);
  // ICRP 74 and 116 in pSv cm2, and NIST's 0.02953 cm2/g for air.
  EXPECT_NEAR(first_of(result, "ambient") * sphere_at_a_metre, 3.44, 0.003);
  EXPECT_NEAR(first_of(result, "front") * sphere_at_a_metre, 2.91, 0.003);
  EXPECT_NEAR(first_of(result, "around") * sphere_at_a_metre, 1.97, 0.003);
  EXPECT_NEAR(first_of(result, "air") * sphere_at_a_metre / (600e15 * joules_per_kev), 0.02953,
              1e-4);
  EXPECT_NEAR(first_of(result, "own") * sphere_at_a_metre / 1e12, 3, 0.003);
}

TEST_P(Dosimetry, AnActivityCountsThePhotonsOfEachDecay) {
  MCSIM_NEEDS_XRAY_DATA();
  // ENSDF's yields. Half of a cone's sphere is behind it, which changes nothing within it.
  for (const auto& [source, yield] : {std::pair{"type: isotropic, nuclide: Cs-137", 0.851},
                                      {"type: isotropic, nuclide: Co-60", 1.998},
                                      {"type: cone, half_angle: 90, nuclide: F-18", 1.935}}) {
    const Result result = run(photons_in_cm + empty_ball + "source: {activity: 1 mCi, " + source +
                                  "}\ntallies: {flux: {score: fluence, at: [0, 0, 100]}}",
                              20'000);
    EXPECT_NEAR(first_of(result, "flux") * sphere_at_a_metre / 3.7e7 / yield, 1, 0.004) << source;
  }
}

TEST_P(Dosimetry, NeutronsHaveAStrengthAndADose) {
  const Result result = run(R"(
particle: neutron
units: {length: cm}
group_edges: [1.001 MeV, 0.999 MeV]
source: {type: isotropic, strength: 1e12 /s}
tallies: {ambient: {score: ambient_dose, at: [100, 0, 0]}})" +
                                empty_ball,
                            1000);
  EXPECT_NEAR(first_of(result, "ambient") * sphere_at_a_metre, 416, 0.5);
}

TEST_P(Dosimetry, KermaAlongFlightsIsTheDoseAtCollisions) {
  MCSIM_NEEDS_XRAY_DATA();
  for (const std::string keys :
       {"  tracking: woodcock\nsource: {energy: 60}", "  tracking: surface\nsource: {energy: 120}",
        "source: {energy: 2500}\nbremsstrahlung: true"}) {
    const Result result = run(photons_in_cm + R"(
materials: {water: water, lead: {element: Pb, density: 1}}
tallies:
  flights: {score: kerma, bins: {material: all}}
  collisions: {score: dose, bins: {material: all}}
geometry:
  voxels: {shape: [4, 4, 4], spacing: 3, origin: [-5, -5, 0], fill: water,
           paint: [{box: {min: [-5, -5, 6], max: [7, 7, 9]}, material: lead}]}
)" + keys,
                              4e5);
    for (const int material : {0, 1}) {
      const Estimate expected = tally(result, "collisions")[material];
      EXPECT_TRUE(agrees(tally(result, "flights")[material], expected, 0.007 * expected.value))
          << keys;
    }
  }
}

TEST(Tubes, HaveSpekPysHalfValueLayersAndOutputs) {
  MCSIM_NEEDS_XRAY_DATA();
  struct Row {
    const char* tube;
    double half_value_layer, output;
  };
  const auto air =
      energy_transfer(nist_material("Air, Dry (near sea level)").mass_fractions, true, true);
  const XrayProperties aluminium = element_material(13);
  // SpekPy 2.5.4: mm of aluminium, and the air kerma at a metre in uGy/mAs.
  for (const Row& row : std::vector<Row>{
           {"kvp: 100, anode_angle: 11, filters: {Al: 2.708}", 3.665, 110.3},
           {"kvp: 120, anode_angle: 11, filters: {Al: 2.861}", 4.584, 143.3},
           {"kvp: 30, anode_angle: 15, anode: Mo, filters: {Mo: 0.0386}", 0.3371, 59.64},
           {"kvp: 50, filters: {Al: 2.5}", 1.75, 33.36},
           {"kvp: 70, filters: {Al: 2.5}", 2.397, 64.9},
           {"kvp: 90, filters: {Al: 4}", 3.994, 68.37},
           {"kvp: 140, filters: {Al: 2.5, Cu: 0.3}", 9.483, 85.79}}) {
    const Spectrum spectrum = scenario_of("particle: xray\nsource: {spectrum: {tube: {" +
                                              std::string(row.tube) + "}}}" + empty_ball,
                                          1)
                                  .source.spectrum;
    const auto kerma_behind = [&](double mm) {
      double sum = 0;
      for (const EnergyBin& bin : spectrum.bins) {
        const double energy = (bin.low + bin.high) / 2;
        sum += bin.share * energy * air(static_cast<float>(energy), EdgeSide::above) *
               std::exp(-xray_attenuation(aluminium, energy) * aluminium.density * mm / 10);
      }
      return sum * spectrum.yield * joules_per_kev * 1e5;
    };
    double layer = row.half_value_layer;
    for (int step = 0; step < 20; ++step)
      layer *= -1 / std::log2(kerma_behind(layer) / kerma_behind(0));
    EXPECT_NEAR(layer / row.half_value_layer, 1, 0.03) << row.tube;
    EXPECT_NEAR(kerma_behind(0) / row.output, 1, 0.03) << row.tube;
  }
}

std::string crystal_in(double energy, const std::string& keys) {
  return photons_in_cm + R"(
materials: {nai: {formula: NaI, density: 3.667}}
geometry: {solids: [{cylinder: {from: [0, 0, 10], to: [0, 0, 17.62], radius: 3.81}, material: nai}]}
source: {type: cone, half_angle: 20.857, energy: )" +
         std::to_string(energy) + "}\ntallies: {pulses: {score: pulse_height, in: nai, " + keys +
         "}}\n";
}

std::string pulses_between(double low, double high) {
  return "bins: {energy: {edges: [" + std::to_string(low) + ", " + std::to_string(high) + "]}}";
}

TEST_P(Dosimetry, NaiHasGeant4sEfficiencies) {
  MCSIM_NEEDS_XRAY_DATA();
  // Geant4 11.4.2 with local electrons; see tests/reference/xray_imaging.txt.
  for (const auto& [energy, total, peak] : {std::array{59.541, 0.99233, 0.87767},
                                            {661.657, 0.61469, 0.35248},
                                            {2614.5, 0.42584, 0.11625}}) {
    const auto efficiency = [&, source = energy](double low) {
      return integral(run(crystal_in(source, pulses_between(low, source + 0.5)), 4e5), "pulses");
    };
    EXPECT_NEAR(efficiency(1) / total, 1, 0.02) << energy;
    EXPECT_NEAR(efficiency(energy - 0.5) / peak, 1, 0.02) << energy;
  }
}

TEST_P(Dosimetry, PulsesHaveEscapePeaksAndAddUpToWhatIsAbsorbed) {
  MCSIM_NEEDS_XRAY_DATA();
  const Result result = run(crystal_in(2000.5, "bins: {energy: {from: 0, to: 2001, count: 2001}}") +
                                "bremsstrahlung: true",
                            2e5);
  const std::vector<Estimate> pulses = tally(result, "pulses");
  double deposit = 0;
  for (std::size_t bin = 0; bin < pulses.size(); ++bin)
    deposit += pulses[bin].value * (static_cast<double>(bin) + 0.5);
  EXPECT_NEAR(deposit / 2000.5, value(result, "absorbed"), 2e-5);
  for (const int escape : {1489, 978})
    EXPECT_GT(pulses[escape].value, 10 * pulses[escape + 9].value);
}

TEST_P(Dosimetry, BroadeningHasTheGivenWidth) {
  MCSIM_NEEDS_XRAY_DATA();
  const auto peak = [](const std::string& keys) {
    return integral(run(crystal_in(20, keys + pulses_between(19, 21)), 1e5), "pulses");
  };
  // A Gaussian has this share within its width at half height.
  const double within = std::erf(std::sqrt(std::numbers::ln2)), sharp = peak("");
  EXPECT_NEAR(peak("fwhm: 2, ") / sharp, within, 0.006);
  EXPECT_NEAR(peak("fwhm: {resolution: 0.04, at: 80, noise: 1.2}, ") / sharp, within, 0.006);
}

TEST(PulseHeights, RefuseSplitting) {
  MCSIM_NEEDS_XRAY_DATA();
  EXPECT_THROW(scenario_of(crystal_in(60, pulses_between(0, 70)) + "splitting: auto", 100),
               InputError);
}

TEST_P(Dosimetry, WeightedAndAnalogueRunsRadiateAlike) {
  MCSIM_NEEDS_XRAY_DATA();
  const std::string wall = photons_in_cm + R"(
bremsstrahlung: true
materials: {lead: lead}
geometry: {layers: [{material: lead, thickness: 0.5}]}
source: {energy: 2600}
tallies:
  out: {score: escape, counts: particles, bins: {energy: {edges: [1, 70, 90, 300, 500, 520, 1000, 2590]}}}
)";
  EXPECT_TRUE(profiles_agree(
      tally(run(wall, 5e5), "out"),
      tally(run(wall + "  pulses: {score: pulse_height, in: lead, " + pulses_between(0, 1) + "}",
                5e5),
            "out"),
      6));
}

}  // namespace
}  // namespace mcsim::test
