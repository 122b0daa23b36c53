// Images against line integrals, and against the photons that really cross a plane.
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(PanelImages);

const std::string imaging = "particle: xray\nunits: {length: cm}\n";

TEST_P(PanelImages, PrimaryIsTheLineIntegralOverTheSpectrum) {
  MCSIM_NEEDS_XRAY_DATA();
  const std::string yaml = imaging + R"(
materials: {water: water, tin: Sn}
geometry: {layers: [{material: water, thickness: 10}, {material: tin, thickness: 0.02}]}
source: {type: collimated, position: [0, 0, -40], size: [60, 60], distance: 80,
         spectrum: {edges: [20, 100], weights: [1]}}
tallies:
  image: {score: image, bins: {scatter: all}, panel: {distance: 80, size: [50, 0.1], pixels: [500, 1]}}
)";
  const Scenario scenario = scenario_of(yaml, 100);
  const std::vector<Estimate> image = tally(run(yaml, 100), "image");
  const double solid_angle = 4 * std::asin(900.0 / (900 + 6400));
  for (const int pixel : {0, 130, 250}) {
    const double secant = std::hypot(80, -24.95 + 0.1 * pixel) / 80;
    double passing = 0;
    for (int step = 0; step < 40'000; ++step) {
      const double energy = 20 + (step + 0.5) / 500;
      const auto depth = [&](int material, double thickness) {
        const XrayProperties& xray = scenario.materials[material].xray;
        return xray_attenuation(xray, energy) * xray.density * thickness * secant;
      };
      passing += energy / 60 * std::exp(-depth(0, 10) - depth(1, 0.02)) / 40'000;
    }
    EXPECT_NEAR(image[pixel].value * solid_angle * 6400 * std::pow(secant, 3) / passing, 1, 3e-4);
  }
}

TEST_P(PanelImages, AreWhatCrossesThePlane) {
  MCSIM_NEEDS_XRAY_DATA();
  for (const auto& [keys, counts] :
       {std::pair{"  tracking: woodcock\nsource: {energy: 50, ", "energy"},
        {"  tracking: surface\nsource: {energy: 100, ", "particles"},
        {"bremsstrahlung: true\nsource: {energy: 2500, ", "particles"}}) {
    const std::string both =
        std::string("counts: ") + counts + ", bins: {energy: {edges: [0, 45, 90, 600, 2501]}";
    const Result result =
        run(imaging + R"(
materials: {water: water, lead: {element: Pb, density: 0.1}, nothing: {}}
tallies:
  image: {score: image, panel: {center: [0, 0, 12], normal: [0, 0, 1], size: [24, 24], pixels: [3, 3]}, )" +
                both + R"(}}
  crossing: {score: transmittance, )" +
                both + R"(, x: {from: -12, to: 12, count: 3}, y: {from: -12, to: 12, count: 3}}}
geometry:
  voxels: {shape: [12, 12, 6], spacing: 2, origin: [-12, -12, 0], fill: nothing,
           paint: [{box: {min: [-6, -6, 0], max: [6, 6, 6]}, material: water},
                   {box: {min: [0, -6, 4], max: [6, 2, 6]}, material: lead}]}
)" + keys + "type: collimated, position: [0, 0, -20], size: [8, 6], distance: 20}",
            3e5);
    EXPECT_TRUE(profiles_agree(tally(result, "image"), tally(result, "crossing"), 12)) << keys;
  }
}

std::string flat_field(const std::string& panel_keys) {
  return imaging + R"(
materials: {nothing: {}}
geometry: {layers: [{material: nothing, thickness: 1}]}
source: {type: collimated, position: [0, 0, -50], size: [20, 20], distance: 100, energy: 60}
tallies:
  image: {score: image, counts: particles, panel: {distance: 100, size: [0.1, 0.1], pixels: [1, 1], )" +
         panel_keys + "}}";
}

TEST_P(PanelImages, GridsAndScintillatorsTakeTheirShares) {
  MCSIM_NEEDS_XRAY_DATA();
  const auto share = [](const std::string& keys) {
    return integral(run(flat_field(keys), 100), "image") /
           integral(run(flat_field(""), 100), "image");
  };
  const std::string grid = "grid: {ratio: 10, lines: 40 /cm, strip: 50 um";
  // The strips cover a fifth, and 2 mm of lead stop all. XCOM gives CsI 7.921 cm2/g.
  EXPECT_NEAR(share(grid + "}"), 0.8, 1e-3);
  EXPECT_NEAR(share("scintillator: {material: CsI, thickness: 0.3 mm}"),
              1 - std::exp(-7.921 * 4.51 * 0.03), 2e-3);
  // Parallel strips shade half of each gap from a ray at half of 1 / ratio, but for their corners.
  const double shaded = share("offset: [5, 0], " + grid + ", focus: inf}");
  EXPECT_NEAR(shaded, 0.4 + 0.4 / (5.02 * 11.35 * 0.1), 0.005);
}

TEST_P(PanelImages, AnOrbitIsItsViewsTogether) {
  MCSIM_NEEDS_XRAY_DATA();
  const auto doses = [](const std::string& place) {
    return tally(run(imaging + R"(
materials: {water: water}
geometry: {voxels: {shape: [3, 3, 2], spacing: 4, origin: [-6, -6, -4], fill: water}}
tallies: {map: {score: kerma, bins: voxels}}
source: {type: collimated, size: [6, 2], distance: 30, energy: 60, up: [0, 0, 1], )" +
                         place + "}",
                     2e5),
                 "map");
  };
  std::vector<Estimate> sum = doses("position: [0, -30, -2], direction: [0, 1, 0]");
  const std::vector<Estimate> second = doses("position: [30, 0, 1], direction: [-1, 0, 0]");
  for (std::size_t bin = 0; bin < sum.size(); ++bin) {
    sum[bin] = {0.25 * sum[bin].value + 0.75 * second[bin].value,
                std::hypot(0.25 * sum[bin].error, 0.75 * second[bin].error)};
  }
  EXPECT_TRUE(profiles_agree(doses("position: [0, -30, -2], direction: [0, 1, 0], "
                                   "orbit: {views: 2, arc: 180, feed: 12, currents: [1, 3]}"),
                             sum, 18));
}

TEST_P(PanelImages, ABowtieAttenuatesByTheAngle) {
  MCSIM_NEEDS_XRAY_DATA();
  const auto fan = [](const std::string& keys) {
    return run(imaging + R"(
materials: {nothing: {}}
geometry: {layers: [{material: nothing, thickness: 1}]}
tallies:
  image: {score: image, panel: {distance: 101, size: [40, 4], pixels: [8, 1]}}
  crossing: {score: transmittance, bins: {x: {from: -20, to: 20, count: 8}, y: {edges: [-2, 2]}}}
  centre: {score: air_kerma, at: [0, 0, 0.5]}
source: {type: collimated, position: [0, 0, -100], size: [40, 4], distance: 101, mAs: 1, )" +
                   keys + "}",
               2e5);
  };
  const Result shaped =
      fan("spectrum: {tube: {kvp: 80, filters: {Al: 2 mm}}}, "
          "bowtie: {material: Al, angles: [-9, 1, 9], thickness: [20 mm, 0, 5 mm]}");
  EXPECT_TRUE(profiles_agree(tally(shaped, "crossing"), tally(shaped, "image"), 8));
  const Estimate flat = tally(fan("spectrum: {tube: {kvp: 80, filters: {Al: 4 mm}}}"), "centre")[0];
  EXPECT_TRUE(agrees(tally(shaped, "centre")[0], flat, 0.004 * flat.value));
}

}  // namespace
}  // namespace mcsim::test
