// Whole runs of X-rays, against XCOM, Geant4 and AAPM Task Group 195.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using Figures = std::map<std::string, std::vector<double>>;

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::ostringstream text;
  text.precision(9);
  (text << ... << parts);
  return text.str();
}

const std::string xrays_in_cm = "particle: xray\nunits: {length: cm}\nmaterials:\n";
const std::map<char, std::string> slab_materials{
    {'w', "{mass_fractions: {H: 0.111898, O: 0.888102}, density: 1}"},
    {'a', "{formula: Al, density: 2.699}"},
    {'p', "{formula: Pb, density: 11.35}"}};
const std::string tg195_air =
    "  air: {mass_fractions: {C: 0.000124, N: 0.755268, O: 0.231781, Ar: 0.012827}, "
    "density: 0.001205}\n";

/// Passes if `ours` lies between the least and greatest of `others`, widened by the share `margin`,
/// or as near as the errors allow. Our own error is at most a tenth.
testing::AssertionResult within_spread(Estimate ours, const std::vector<double>& others,
                                       double margin, double their_error = 0) {
  const auto [least, greatest] = std::ranges::minmax(others);
  const double nearest = std::clamp(ours.value, least * (1 - margin), greatest * (1 + margin));
  return agrees(ours, {nearest, their_error}, 0.1 * greatest);
}

/// `beam` is one energy, as "30keV", or a spectrum's name.
std::string tg195_energies(const Figures& figures, const std::string& beam) {
  if (beam.ends_with("keV")) return joined("energy: ", std::stod(beam));
  std::string edges = "3.5", weights;
  double edge = 3.5;
  for (const double weight : figures.at(beam)) {
    edges += joined(", ", edge += 0.5);
    weights += joined(weights.empty() ? "" : ", ", weight);
  }
  return joined("spectrum: {edges: [", edges, "], weights: [", weights, "]}");
}

/// The mean energy of its photons, in eV.
double tg195_launched(const Figures& figures, const std::string& beam) {
  if (beam.ends_with("keV")) return 1000 * std::stod(beam);
  double photons = 0, energy = 0, centre = 3.25;
  for (const double weight : figures.at(beam)) {
    photons += weight;
    energy += weight * (centre += 0.5);
  }
  return 1000 * energy / photons;
}

MCSIM_ON_EVERY_BACKEND(XrayAnswers);

TEST_P(XrayAnswers, SlabsMatchGeant4AndXcom) {
  MCSIM_NEEDS_XRAY_DATA();
  const Figures figures = read_reference("xray_geant4.txt");
  for (const std::string name : {"water10_30", "water10_60", "water10_100", "water10_662", "al2_30",
                                 "al2_60", "al2_100", "pb005_100", "pb2_1250"}) {
    SCOPED_TRACE(name);
    const std::vector<double>& slab = figures.at(name);
    const Result result =
        run(joined(xrays_in_cm, "  slab: ", slab_materials.at(name[0]),
                   "\ngeometry: {layers: [{material: slab, thickness: ", slab[1],
                   "}]}\nsource: {type: pencil, energy: ", slab[0],
                   "}\ntallies:\n  photons: {score: reflectance, counts: particles}\n"
                   "  depth: {score: absorption, bins: {z: {from: 0, to: ",
                   slab[1], ", count: 20}}}\n"),
            1e6);
    const auto matches = [&](Estimate ours, const char* quantity) {
      const std::vector<double>& row = figures.at(name + "." + quantity);
      return within_spread(ours, {row[0], row[1]}, 0.01, row[2]);
    };
    const Estimate through = summary_value(result, "transmitted");
    const Estimate uncollided = summary_value(result, "transmitted_unscattered");
    EXPECT_TRUE(within_spread(uncollided, {slab[2]}, 0.001));
    EXPECT_TRUE(matches(summary_value(result, "absorbed"), "absorbed"));
    EXPECT_TRUE(matches(summary_value(result, "reflected"), "reflected"));
    EXPECT_TRUE(matches({through.value - uncollided.value, through.error}, "scattered_through"));
    EXPECT_TRUE(matches(tally(result, "photons")[0], "photons_reflected"));
    EXPECT_NEAR(balance(result), 1, 1e-5);
    EXPECT_EQ(value(result, "lost"), 0);

    if (!figures.contains(name + ".depth.error")) continue;
    const std::vector<Estimate> depth = tally(result, "depth");
    for (std::size_t i = 0; i < 20; ++i) {
      const auto figure = [&](const char* row) { return figures.at(name + ".depth." + row)[i]; };
      EXPECT_TRUE(within_spread(scaled(depth[i], slab[1] / 20),
                                {figure("livermore"), figure("penelope")}, 0.01, figure("error")))
          << "layer " << i;
    }
  }
}

TEST_P(XrayAnswers, UncollidedBeamSeesEachSideOfLeadsKEdge) {
  MCSIM_NEEDS_XRAY_DATA();
  for (const auto& [energy, by_mass] : {std::pair{88.003, 1.9099}, {88.005, 7.6836}}) {
    const Result result = run(joined(xrays_in_cm, "  lead: ", slab_materials.at('p'),
                                     "\ngeometry: {layers: [{material: lead, thickness: 0.02}]}"
                                     "\nsource: {type: pencil, energy: ",
                                     energy, "}\n"),
                              5e5);
    EXPECT_TRUE(agrees(summary_value(result, "transmitted_unscattered"),
                       {std::exp(-by_mass * 11.35 * 0.02), 1e-5}, 1e-3))
        << energy;
  }
}

TEST_P(XrayAnswers, PointSourcesInWaterMatchGeant4) {
  MCSIM_NEEDS_XRAY_DATA();
  const Figures figures = read_reference("xray_geant4.txt");
  for (const std::string name : {"point_100", "point_1000"}) {
    const std::vector<double>& point = figures.at(name);
    const std::vector<double>& shells = figures.at(name + ".shells");
    std::string materials, solids;
    for (std::size_t i = 0; i <= shells.size(); ++i) {
      const double radius = i < shells.size() ? point[2] * static_cast<double>(i + 1) : point[1];
      materials += joined("  shell", i, ": ", slab_materials.at('w'), "\n");
      solids.insert(0, joined("    - {sphere: {center: [0, 0, 0], radius: ", radius,
                              "}, material: shell", i, "}\n"));
    }
    const Result result =
        run(joined(xrays_in_cm, materials, "geometry:\n  solids:\n", solids,
                   "source: {type: isotropic, position: [0, 0, 0], energy: ", point[0],
                   "}\ntallies: {shells: {score: absorption, bins: {material: all}}}\n"),
            1e5);
    const std::vector<Estimate> ours = tally(result, "shells");
    for (std::size_t i = 0; i < shells.size(); ++i) {
      EXPECT_TRUE(within_spread(ours[i], {shells[i]}, 0.01, figures.at(name + ".error")[i]))
          << name << ", shell " << i;
    }
  }
}

// The beam is so narrow that an unbounded filter scatters no more into the detector than the disc.
TEST_P(XrayAnswers, HalfValueLayersMatchTg195Case1) {
  MCSIM_NEEDS_XRAY_DATA();
  const Figures figures = read_reference("xray_tg195.txt");
  const std::vector<double>& air = figures.at("air");
  for (const std::string beam : {"30keV", "100keV", "30kVp", "100kVp"}) {
    const auto kerma = [&](const char* filter, double thickness) {
      // The bins are raised a little, since the report counts a line on an edge in the bin below.
      const Result result =
          run(joined(xrays_in_cm, tg195_air, "  aluminium: ", slab_materials.at('a'),
                     "\ngeometry: {layers: [{material: air, thickness: 10}, {material: ", filter,
                     ", thickness: ", thickness, "}, {material: air, thickness: ", 90 - thickness,
                     "}]}\nsource: {type: cone, half_angle: ",
                     std::atan(0.005) * 180 / std::numbers::pi, ", ", tg195_energies(figures, beam),
                     "}\ntallies:\n  photons: {score: transmittance, counts: particles, bins: "
                     "{energy: {from: 3.5002, to: 100.0002, count: 193}, "
                     "r: {from: 0, to: 0.5, count: 1}}}\n"),
              1e6);
      Estimate sum;
      std::size_t bin = 0;
      for (const Estimate photons : tally(result, "photons")) {
        const double centre = 3.75 + 0.5 * static_cast<double>(bin);
        const Estimate part =
            scaled(photons, 0.5 * 0.01 * centre * air.at(bin++));  // For each mm2.
        sum = {sum.value + part.value, std::hypot(sum.error, part.error)};
      }
      return sum;
    };
    const Estimate open = kerma("air", 1);
    EXPECT_TRUE(within_spread(open, figures.at("1." + beam + ".kerma"), 0.005)) << beam;
    int number = 0;
    for (const double thickness : figures.at("1." + beam + ".filters")) {
      Estimate ratio = scaled(kerma("aluminium", thickness), 1 / open.value);
      ratio.error = std::hypot(ratio.error, ratio.value * open.error / open.value);
      EXPECT_TRUE(within_spread(ratio, figures.at(joined("1.", beam, ".ratio", ++number)), 0.005))
          << beam << ", filter " << number;
    }
  }
}

TEST_P(XrayAnswers, TissueBlockMatchesTg195Case2) {
  MCSIM_NEEDS_XRAY_DATA();
  const Figures figures = read_reference("xray_tg195.txt");
  const char* tissue =
      ": {mass_fractions: {H: 0.105, C: 0.256, N: 0.027, O: 0.602, Na: 0.001, P: 0.002, S: 0.003, "
      "Cl: 0.002, K: 0.002}, density: 1.03}\n";
  const std::vector<Point> centres{{0, -15, 165}, {-15, 0, 165}, {0, 0, 165},
                                   {15, 0, 165},  {0, 15, 165},  {0, 0, 159},
                                   {0, 0, 162},   {0, 0, 168},   {0, 0, 171}};
  std::string materials = joined(tg195_air, "  body", tissue);
  std::string solids =
      "    - {box: {min: [-50, -50, -10], max: [50, 50, 200]}, material: air}\n"
      "    - {box: {min: [-19.5, -19.5, 155], max: [19.5, 19.5, 175]}, material: body}\n";
  int number = 0;
  for (const auto& [x, y, z] : centres) {
    materials += joined("  cube", ++number, tissue);
    solids += joined("    - {box: {min: [", x - 1.5, ", ", y - 1.5, ", ", z - 1.5, "], max: [",
                     x + 1.5, ", ", y + 1.5, ", ", z + 1.5, "]}, material: cube", number, "}\n");
  }

  for (const std::string beam : {"56.4keV", "120kVp"}) {
    const Result result =
        run(joined(xrays_in_cm, materials, "geometry:\n  solids:\n", solids,
                   "source: {type: collimated, position: [0, 0, 0], direction: [0, 0, 1], "
                   "size: [39, 39], distance: 180, ",
                   tg195_energies(figures, beam),
                   "}\ntallies: {parts: {score: absorption, bins: {material: all}}}\n"),
            7e5);
    const std::vector<Estimate> parts = tally(result, "parts");
    const double launched = tg195_launched(figures, beam);
    Estimate body = parts[1];
    for (std::size_t cube = 1; cube <= centres.size(); ++cube) {
      body.value += parts[cube + 1].value;
      EXPECT_TRUE(within_spread(scaled(parts[cube + 1], launched),
                                figures.at(joined("2.", beam, ".", cube)), 0.005))
          << beam << ", cube " << cube;
    }
    EXPECT_TRUE(within_spread(scaled(body, launched), figures.at("2." + beam + ".body"), 0.005))
        << beam;
  }
}

// The report's geometry is turned, so that the beam runs along z and the cylinder along y.
TEST_P(XrayAnswers, CylinderMatchesTg195Case4) {
  MCSIM_NEEDS_XRAY_DATA();
  const Figures figures = read_reference("xray_tg195.txt");
  for (const std::string beam : {"56.4keV", "120kVp"}) {
    const Result result = run(joined(xrays_in_cm, tg195_air, R"(
  pmma: {mass_fractions: {H: 0.080541, C: 0.599846, O: 0.319613}, density: 1.19}
geometry:
  solids:
    - {box: {min: [-70, -160, -70], max: [70, 160, 70]}, material: air}
    - {cylinder: {from: [0, -150, 0], to: [0, 150, 0], radius: 16}, material: pmma}
tallies:
  slices: {score: absorption, bins: {material: all, y: {from: -0.5, to: 3.5, count: 4}}}
source: {type: collimated, position: [0, 0, -60], direction: [0, 0, 1], size: [32, 1], )",
                                     "distance: 60, ", tg195_energies(figures, beam), "}\n"),
                              1e6);
    const std::vector<Estimate> slices = tally(result, "slices");
    for (std::size_t slice = 0; slice < 4; ++slice) {
      EXPECT_TRUE(within_spread(scaled(slices[4 + slice], tg195_launched(figures, beam)),
                                figures.at(joined("4.", beam, ".", slice + 1)), 0.005))
          << beam << ", slice " << slice + 1;
    }
  }
}

}  // namespace
}  // namespace mcsim::test
