// Steering and `until` where light is fluorescent or polarised.
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(SteeredLight);

/// Makes the materials `tissue` and `dyed`, whose dye has this mua. They scatter little, which
/// keeps the plain runs short.
std::string dyed_tissue(const std::string& mua, const std::string& lifetime = "0") {
  return "materials:\n"
         "  tissue: {mua: 0.1, mus: 1, n: 1.4, emission: {mua: 0.05}}\n"
         "  dyed: {mua: 0.1, mus: 1, n: 1.4, emission: {mua: 0.05},\n"
         "         fluorophore: {quantum_yield: 0.5, mua: " +
         mua + ", lifetime: " + lifetime + "}}\n";
}

std::string ball_in_tissue(const std::string& depth, const std::string& radius) {
  return "geometry: {solids: [{box: {min: [-30, -30, 0], max: [30, 30, 30]}, material: tissue},\n"
         "  {sphere: {center: [0, 0, " +
         depth + "], radius: " + radius + "}, material: dyed}]}\n";
}

const std::string dyed_half_space = "geometry: {layers: [{material: dyed, thickness: inf}]}\n";
const std::string glow_detector =
    "detectors: {glow: {position: [2, 0, 0], radius: 2, band: emission}}\n";
const std::string automatic = "splitting: auto\nrng: {seed: 2}\n";

double relative_error(const Estimate& estimate) { return estimate.error / estimate.value; }

TEST_P(SteeredLight, ReadsADyedInclusionAsAPlainRunDoesFromFewerHistories) {
  const std::string scene = dyed_tissue("0.05") + ball_in_tissue("4.5", "2") + glow_detector;
  const Estimate plain = tally(run(scene, 8e4), "detectors")[0];
  const Estimate steered = tally(run(scene + automatic, 2e4), "detectors")[0];
  EXPECT_TRUE(agrees(steered, plain, 0.04 * plain.value));
}

TEST_P(SteeredLight, AWeakDyeIsNoNoisierThanAStrongOneWhateverTheTargets) {
  for (const char* steering :
       {"splitting: auto", "splitting: {toward: [summary.reflected]}",
        "splitting: {toward: [summary.specular]}",
        "splitting: auto\ndetectors: {d: {position: [5, 0, 0], radius: 1, band: excitation}}"}) {
    const auto noise = [&](const std::string& mua) {
      const std::string tallies = "tallies: {R: {score: reflectance, bins: {band: all}}}\n";
      return relative_error(
          tally(run(dyed_tissue(mua) + dyed_half_space + tallies + steering, 2e4), "R")[1]);
    };
    const double strong = noise("0.02");
    EXPECT_LT(strong, 0.05) << steering;
    EXPECT_LT(noise("2e-7"), 1.5 * strong) << steering;
  }
}

TEST_P(SteeredLight, FindsADyeThatIsTinyOrThinOrInAClearMedium) {
  const std::string clear =
      "materials: {tissue: {}, dyed: {fluorophore: {mua: 1e-4, quantum_yield: 0.5}}}\n";
  const std::string world = "{box: {min: [-30, -30, 0], max: [30, 30, 30]}, material: tissue}";
  // The beam passes 0.02 of dye in each, and half of what that absorbs leaves as fluorescence.
  for (const std::string& geometry : std::vector<std::string>{
           "solids: [" + world + ", {sphere: {center: [0, 0, 7], radius: 0.01}, material: dyed}]",
           "layers: [{material: tissue, thickness: 7}, {material: dyed, thickness: 0.02}, "
           "{material: tissue, thickness: 9}]",
           "voxels: {shape: [41, 41, 99], spacing: [1, 1, 0.02], origin: [-20.5, -20.5, 0], fill: "
           "tissue, "
           "paint: [{box: {min: [-0.5, -0.5, 1], max: [0.5, 0.5, 1.02]}, material: dyed}]}"}) {
    const Result result = run(clear + "geometry: {" + geometry + "}\n" + automatic +
                                  "tallies: {out: {score: escape, bins: {band: all}}}",
                              1e4);
    EXPECT_TRUE(agrees(tally(result, "out")[1], {1e-6}, 0.05e-6)) << geometry;
  }
}

TEST_P(SteeredLight, FollowsADyesDecayIntoALateGate) {
  const std::string gates =
      "tallies: {R: {score: reflectance, bins: {band: all, t: {edges: [8, 10, 12]}}}}\n";
  const std::string whole = "tallies: {R: {score: reflectance, bins: {band: all}}}";
  const std::string scene = dyed_tissue("1e-3", "4") + dyed_half_space;
  const Estimate all = tally(run(scene + whole, 3e4), "R")[1];
  const std::vector<Estimate> late =
      tally(run(scene + gates + "splitting: {toward: [tallies.R]}", 2e4), "R");
  // Light spends about 0.04 ns in the tissue, which shifts the decay by that much.
  for (const int gate : {0, 1}) {
    const double share = std::exp(-(8 + 2 * gate - 0.04) / 4) * (1 - std::exp(-0.5)) / 2;
    EXPECT_TRUE(agrees(late[2 + gate], scaled(all, share), 0.07 * all.value * share));
  }
}

TEST_P(SteeredLight, ChangesNoImageOfEitherBand) {
  const std::string scene = dyed_tissue("0.05") + ball_in_tissue("4", "2") + R"(
tallies:
  C: {score: image, bins: {band: all},
      camera: {position: [4, 0, -50], size: [8, 8], pixels: [3, 2], na: 0.1}}
)";
  const std::vector<Estimate> steered = tally(run(scene + automatic, 1.5e4), "C");
  EXPECT_TRUE(profiles_agree(steered, tally(run(scene, 5e4), "C"), 12));
  for (const Estimate& pixel : steered) EXPECT_LT(relative_error(pixel), 0.15);
}

const std::string polarised_slab = R"(
wavelengths: [532]
materials:
  m: {mua: 0.4, mus: 1, n: 1.33, phase: {type: mie, diameter: 0.5 um, index: 1.59},
      birefringence: {delta_n: 2e-5, axis: [1, 1, 0]}}
geometry: {layers: [{material: m, thickness: 8}]}
)";

TEST_P(SteeredLight, ChangesNoMuellerMatrix) {
  const std::string scene = polarised_slab + R"(
source: {polarization: mueller}
tallies: {M: {score: transmittance, basis: xy, bins: {stokes: all, azimuth: {edges: [0, 45, 360]}}}}
)";
  const std::vector<Estimate> plain = tally(run(scene, 6e4), "M");
  const std::vector<Estimate> steered =
      tally(run(scene + "splitting: {toward: [tallies.M]}\nrng: {seed: 2}", 2e4), "M");
  for (std::size_t bin = 0; bin < plain.size(); ++bin)
    EXPECT_TRUE(agrees(steered[bin], plain[bin], 0.04 * plain[bin % 2].value)) << bin;
}

TEST(Until, JudgesStokesParametersByTheirIntensity) {
  const Result result = simulate(scenario_of(R"(
materials: {m: {mua: 0.3, mus: 1, phase: rayleigh}}
geometry: {layers: [{material: m, thickness: 2}]}
source: {polarization: mueller}
tallies: {M: {score: reflectance, bins: {stokes: all}}}
until: {relative_error: 0.005, of: tallies.M}
)",
                                             1e6),
                                 on_cpu());
  EXPECT_TRUE(result.converged);
  const std::vector<Estimate> matrix = tally(result, "M");
  for (const Estimate& element : matrix) EXPECT_LE(element.error, 0.005 * matrix[0].value);
  EXPECT_GT(matrix[2].error, 0.1 * std::abs(matrix[2].value));  // It is 0 by symmetry.
}

TEST(Until, WaitsForTheFaintBandWhateverItsAbove) {
  const std::string scene = dyed_tissue("1e-6") + dyed_half_space + R"(
detectors: {bright: {position: [0, 0, 0], radius: 9, band: excitation},
            glow: {position: [4, 0, 0], radius: 2, band: emission}}
tallies: {R: {score: reflectance, bins: {band: all, r: {edges: [0, 1]}}}}
until: {relative_error: 0.03, above: 0.1, of: )";
  for (const std::string name : {"R", "detectors"}) {
    const Result result =
        simulate(scenario_of(scene + "tallies." + name + "}\nbatch_size: 500", 1e7), on_cpu());
    EXPECT_TRUE(result.converged);
    EXPECT_LE(relative_error(tally(result, name)[1]), 0.03) << name;
  }
}

}  // namespace
}  // namespace mcsim::test
