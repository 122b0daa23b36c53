// Whole runs of polarised light.
#include <array>
#include <cmath>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(PolarisedRuns);

/// A slab of tests/reference/polarised.txt, without its tallies.
std::string polarised_slab(const std::string& name, const std::string& light) {
  const std::vector<double> row = read_reference("polarised.txt").at(name);
  const double depth = row[0], albedo = row[1], cosine = row[3];
  testing::Message text;
  text << "wavelengths: [632.8]\ngeometry: {layers: [{material: m, thickness: 1}]}\n"
       << "source: {polarization: " << light << ", direction: [" << std::sqrt(1 - cosine * cosine)
       << ", 0, " << cosine << "]}\nmaterials: {m: {mua: " << depth * (1 - albedo)
       << ", mus: " << depth * albedo << ", n: " << row[2] << ", phase: ";
  if (row[4] == 0) return (text << "rayleigh}}\n").GetString();
  text << "{type: mie, index: 1.59, diameter: " << row[4] << " um, medium_index: " << row[5];
  return (text << "}}}\n").GetString();
}

TEST_P(PolarisedRuns, GiveTheSumsOfVectorDoubling) {
  for (const std::string name : {"normal_rayleigh_glass", "normal_1um_air", "normal_300nm_water"}) {
    const Result result = run(polarised_slab(name, "[1, 0.6, 0, 0.8]") + R"(tallies:
  top: {score: reflectance, basis: xy, bins: {stokes: all}}
  bottom: {score: transmittance, basis: xy, bins: {stokes: all}})",
                              2e5);
    const std::vector<double> sums = read_reference("polarised.txt").at(name + ".sums");
    for (const std::size_t face : {0, 1}) {
      const std::vector<Estimate> ours = tally(result, face == 0 ? "top" : "bottom");
      const std::array exact{sums[5 * face + 1], 0.6 * sums[5 * face + 3], 0.0,
                             0.8 * sums[5 * face + 4]};
      for (std::size_t part = 0; part < 4; ++part)
        EXPECT_TRUE(agrees(ours[part], {exact[part]}, 1.5e-3)) << name << face << part;
    }
    EXPECT_NEAR(balance(result), 1, 1e-6);
  }
}

TEST_P(PolarisedRuns, GiveTheMuellerMatricesOfAnObliqueBeam) {
  // The first bin of azimuth starts just beside the unscattered light.
  const std::string bins =
      "bins: {stokes: all, angle: {edges: [0, 45.572996, 90]}, azimuth: {edges: [1e-4, 60, 120, "
      "180]}}}\n";
  const Result result = run(polarised_slab("oblique_400nm_water", "mueller") +
                                "tallies:\n  top: {score: reflectance, " + bins +
                                "  bottom: {score: transmittance, " + bins,
                            5e5);
  const std::vector<double> rows = read_reference("polarised.txt").at("oblique_400nm_water.bins");
  ASSERT_EQ(rows.size(), 12U * 21);
  for (std::size_t start = 0; start < rows.size(); start += 21) {
    const double* const row = &rows[start];
    const std::vector<Estimate> ours = tally(result, row[0] == 0 ? "top" : "bottom");
    const std::size_t place = (row[1] == 0 ? 3 : 0) + static_cast<std::size_t>(row[3] / 60);
    const double steradians = (row[2] - row[1]) * std::acos(0.5);
    for (std::size_t element = 0; element < 16; ++element) {
      const Estimate found = ours[6 * (4 * (element % 4) + element / 4) + place];
      EXPECT_TRUE(agrees(scaled(found, steradians), {row[5 + element]}, 6e-4))
          << "row " << start / 21 << ", element " << element;
    }
  }
}

TEST_P(PolarisedRuns, GiveNatrajsRadiancesToCameras) {
  const std::vector<double> rows = read_reference("polarised.txt").at("natraj.radiances");
  constexpr double na = 0.01, field = 200;
  for (const std::size_t number : {9, 25, 36, 46}) {
    const double* const row = &rows[6 * number];
    const double sine = std::sqrt(1 - row[1] * row[1]), azimuth = row[2] / 60 * std::acos(0.5);
    const Point way{sine * std::cos(azimuth), sine * std::sin(azimuth),
                    row[0] == 0 ? -row[1] : row[1]};
    testing::Message view;
    view << "tallies: {view: {score: image, basis: meridian, bins: {stokes: all}, camera: {na: "
         << na << ", size: [200, 200], pixels: [1, 1], position: [" << 999 * way[0] << ", "
         << 999 * way[1] << ", " << 999 * way[2] << "], direction: [" << -way[0] << ", " << -way[1]
         << ", " << -way[2] << "]}}}";
    const std::vector<Estimate> ours =
        tally(run(polarised_slab("natraj", "[1, 0, 0, 0]") + view.GetString(), 1e5), "view");
    const double to_radiance = field * field / (na * na) * 0.2 / row[1];
    for (std::size_t part = 0; part < 3; ++part) {
      EXPECT_TRUE(agrees(scaled(ours[part], to_radiance), {row[3 + part]}, 0.015 * row[3]))
          << number << ' ' << part;
    }
  }
}

const std::string birefringent_block = R"(
wavelengths: [600]
materials:
  muscle: {mua: 0.1, mus: 1.5, n: 1.4, phase: {type: mie, diameter: 0.4 um, index: 1.7},
           birefringence: {delta_n: 3e-4, axis: [1, 2, 0.5]}}
  glass: {n: 1.6}
geometry:
  solids: [{box: {min: [-2, -2, 0], max: [2, 2, 2]}, material: muscle},
           {sphere: {center: [0.5, 0.2, 1], radius: 0.6}, material: glass}]
  boundaries: {x_min: mirror}
)";

std::string lit_block(const std::string& light) {
  return birefringent_block + "source: {direction: [0.5, 0.3, 1], polarization: " + light + "}\n";
}

TEST_P(PolarisedRuns, ForTheMuellerMatrixAgreeWithRunsOfOneVector) {
  const std::string tallies = "tallies: {S: {score: escape, basis: xy, bins: {stokes: all}}}";
  const std::vector<Estimate> matrix = tally(run(lit_block("mueller") + tallies, 2e5), "S");
  for (const std::size_t input : {1, 2, 3}) {
    const std::string light = std::array{"[1, 1, 0, 0]", "[1, 0, 1, 0]", "[1, 0, 0, 1]"}[input - 1];
    const std::vector<Estimate> ours = tally(run(lit_block(light) + tallies, 1e5), "S");
    for (std::size_t part = 0; part < 4; ++part) {
      const Estimate plain = matrix[part], more = matrix[4 * input + part];
      EXPECT_TRUE(
          agrees(ours[part], {plain.value + more.value, std::hypot(plain.error, more.error)}, 2e-3))
          << input << part;
    }
  }
}

TEST_P(PolarisedRuns, GiveAnalysersTheSameLightInAReplayAndWithALedger) {
  const std::string scenario = birefringent_block + R"(
source: {polarization: {angle: 0}}
detectors:
  crossed: {position: [0, 0, -1000], radius: 1000.1, direction: [0, 0, 1], analyzer: {angle: 90}}
  parallel: {position: [0, 0, -1000], radius: 1000.1, direction: [0, 0, 1], analyzer: {angle: 0}}
  open: {position: [0, 0, -1000], radius: 1000.1, direction: [0, 0, 1]}
tallies:
  map: {score: jacobian, bins: {z: {from: 0, to: 2, count: 1}}}
)";
  const Result replayed = run(scenario, 1e4);
  const Result kept = run(scenario + "  F: {score: reading, bins: {frequency: [0]}}", 1e4);
  const std::vector<Estimate> readings = tally(replayed, "detectors");
  EXPECT_GT(readings[1].value, 1.05 * readings[0].value);
  EXPECT_NEAR(readings[0].value + readings[1].value, readings[2].value, 1e-6);
  for (const char* const name : {"detectors", "detector_paths", "map"}) {
    const std::vector<Estimate> first = tally(replayed, name), second = tally(kept, name);
    for (std::size_t bin = 0; bin < first.size(); ++bin)
      EXPECT_NEAR(first[bin].value, second[bin].value, 0.01 * first[bin].value) << name << bin;
  }
  EXPECT_NEAR(tally(kept, "F")[0].value, readings[0].value, 1e-6);
}

// A plate's far face sends the field back as it came, whichever side the beam is on.
TEST_P(PolarisedRuns, MeasureAnglesInTheLaboratoryWhicheverWayLightTravels) {
  for (const std::string beam :
       {"position: [0, 0, -1]", "position: [0, 0, 2], direction: [0, 0, -1]"}) {
    const Result result = run(R"(
materials: {glass: {n: 1.5}}
geometry: {layers: [{material: glass, thickness: 1}]}
tallies:
  parallel: {score: escape, analyzer: {angle: 30}}
  crossed: {score: escape, analyzer: {angle: 120}}
source: {polarization: {angle: 30}, )" +
                                  beam + "}",
                              1e3);
    EXPECT_NEAR(tally(result, "parallel")[0].value, 0.96, 1e-5) << beam;
    EXPECT_NEAR(tally(result, "crossed")[0].value, 0, 1e-5) << beam;
  }
}

TEST_P(PolarisedRuns, KeepTheirBitsWhenStokesBinsOrACameraAreAdded) {
  const std::string scenario = lit_block("[1, 0.6, 0, 0.8]") + R"(tallies:
  z: {score: fluence, bins: {z: {from: 0, to: 2, count: 8}}}
  up: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 4}}}
)";
  const Result few = run(scenario, 5e3);
  const Result many = run(scenario + R"(
  S: {score: escape, bins: {stokes: all}}
  C: {score: image, camera: {position: [0, 0, -9], size: [4, 4], pixels: [2, 2], na: 0.1}})",
                          5e3);
  EXPECT_GT(integral(many, "C"), 0);
  for (std::size_t bin = 0; bin < few.sums.moments.size(); ++bin)
    ASSERT_TRUE(few.sums.moments[bin] == many.sums.moments[bin]) << bin;
}

}  // namespace
}  // namespace mcsim::test
