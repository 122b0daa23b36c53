// Cameras for light: their estimates against counts of exits, and points against geometry.
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(CameraRuns);

/// The same camera as the tallies `estimated` and `counted`.
std::string both_ways(const std::string& camera, const std::string& bins = "") {
  const std::string tally = ": {score: image, " + bins + "camera: {" + camera;
  return "\ntallies:\n  estimated" + tally + "}}\n  counted" + tally + ", next_event: false}}\n";
}

const std::string tilted_camera =
    "position: [-6, -3, -8], direction: [6, 3, 8], size: [3, 3], pixels: [2, 2], ";
const std::string camera_materials = R"(
materials: {tissue: {mua: 0.2, mus: 3, g: 0.6, n: 1.4}, matched: {mua: 0.2, mus: 3, g: 0.6}, glass: {n: 1.6}}
source: {position: [0.3, -0.2, -2]}
)";

TEST_P(CameraRuns, EstimateWhatTheyCount) {
  const std::string cover =
      "{layers: [{material: glass, thickness: 0.5}, {material: tissue, thickness: 1}]}";
  for (const auto& [geometry, aperture] : std::vector<std::pair<std::string, std::string>>{
           {cover, "na: 0.4"},
           {cover, "aperture: 9"},
           {"{solids: [{box: {min: [-1, -1, -1], max: [1, 1, 1]}, material: tissue}]}", "na: 0.4"},
           {"{solids: [{sphere: {center: [0, 0, 0], radius: 1}, material: matched}]}", "na: 0.4"},
           {"{voxels: {shape: [4, 4, 2], origin: [-2, -2, 0], fill: tissue}}", "na: 0.4"}}) {
    const Result result =
        run(camera_materials + "geometry: " + geometry + both_ways(tilted_camera + aperture), 1e5);
    const std::vector<Estimate> estimated = tally(result, "estimated");
    EXPECT_TRUE(profiles_agree(estimated, tally(result, "counted"), 4)) << geometry << aperture;
    EXPECT_NE(integral(result, "estimated"), integral(result, "counted"));
    EXPECT_NEAR(integral(result, "estimated") / integral(result, "counted"), 1, 0.08);
  }
}

TEST_P(CameraRuns, EstimateThePolarisationAndTheFluorescenceThatTheyCount) {
  const Result result = run(R"(
wavelengths: [600]
materials:
  m: {mus: 2, n: 1.33, phase: rayleigh, birefringence: {delta_n: 2e-4, axis: [1, 2, 0]},
      fluorophore: {mua: 1, quantum_yield: 1}}
geometry: {layers: [{material: m, thickness: 1}]}
source: {polarization: [1, 0.6, 0, 0.8]})" +
                                both_ways("position: [-6, -3, -4], direction: [6, 3, 4], size: [9, "
                                          "9], pixels: [1, 1], na: 0.4",
                                          "bins: {band: all, stokes: all}, "),
                            2e5);
  const std::vector<Estimate> estimated = tally(result, "estimated");
  const std::vector<Estimate> counted = tally(result, "counted");
  for (std::size_t bin = 0; bin < 8; ++bin)
    EXPECT_TRUE(agrees(estimated[bin], counted[bin], 0.02 * counted[bin / 4 * 4].value)) << bin;
}

TEST_P(CameraRuns, WithASmallApertureAreFarMorePreciseThanACount) {
  const Result result =
      run(camera_materials + "geometry: {layers: [{material: tissue, thickness: 2}]}" +
              both_ways("position: [0, 0, -9], size: [99, 99], pixels: [1, 1], na: 0.05"),
          1e5);
  const Estimate counted = tally(result, "counted")[0];
  EXPECT_TRUE(agrees(tally(result, "estimated")[0], counted, counted.error / 4));
}

double cone_share(double sine) { return (1 - std::sqrt(1 - sine * sine)) / 2; }

TEST_P(CameraRuns, FocusAPointUnderGlassAtItsDepthOverTheIndex) {
  const Result result = run(R"(
materials: {glass: {n: 1.5}}
geometry: {layers: [{material: glass, thickness: 6}], below: glass}
source: {type: isotropic, position: [0.004, -0.004, 3]}
tallies:
  view: {score: image, camera: {position: [0, 0, -9], focus: 11, na: 0.05, size: [0.016, 0.016], pixels: [2, 2]}})",
                            5e4);
  const double exact = 0.96 * cone_share(0.05 / 1.5) / (0.008 * 0.008);
  // The point is at a positive u and a negative v.
  EXPECT_TRUE(agrees(tally(result, "view")[1], {exact}, 0.012 * exact));
  EXPECT_NEAR(integral(result, "view"), tally(result, "view")[1].value * 0.008 * 0.008, 1e-15);
}

TEST_P(CameraRuns, SeeNothingOfWhatAnotherSolidHides) {
  // The camera is focused beyond the point, so the rays that the screen stops would be at u < 0.
  const Result result = run(R"(
materials: {air: {n: 1}, black: {mua: 100}}
source: {type: isotropic}
geometry:
  solids:
    - union: [{box: {min: [-1, -1, -1], max: [1, 1, 1]}}, {box: {min: [0, -3, -4], max: [3, 3, -3]}}]
      material: air
    - {box: {min: [0, -3, -4], max: [3, 3, -3]}, material: black})" +
                                both_ways("position: [0, 0, -9], focus: 11, na: 0.3, size: [4, 2], "
                                          "pixels: [2, 1]"),
                            1e5);
  const double exact = cone_share(0.3) / 2 / 4;
  for (const char* const name : {"estimated", "counted"}) {
    EXPECT_LT(tally(result, name)[0].value, 1e-3 * exact) << name;
    EXPECT_TRUE(agrees(tally(result, name)[1], {exact}, 0.04 * exact)) << name;
  }
}

TEST_P(CameraRuns, EstimateAPointInAClearMedium) {
  const Result result = run(R"(
materials: {air: {n: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 1}, material: air}]}
source: {type: isotropic}
tallies: {view: {score: image, camera: {position: [0, 0, -9], focus: 9, na: 0.01, size: [1, 1], pixels: [1, 1]}}})",
                            5e4);
  EXPECT_TRUE(agrees(tally(result, "view")[0], {cone_share(0.01)}, 0.012 * cone_share(0.01)));
}

}  // namespace
}  // namespace mcsim::test
