// MCX inputs that have closed answers, which hold only under MCX's own conventions.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

/// The parts of an input. Media are [mua, mus, g, n], and the grid has 50 x 50 x 40 voxels of 1 mm.
struct McxProblem {
  std::string source;
  std::string media;
  std::string more_shapes{};
  std::string end_time = "2e-9";
  std::string more_session{};
};

class McxAnswers : public Program {
 protected:
  /// Expects that share of the light to be absorbed, within four binomial standard errors.
  void expect_absorbed(const McxProblem& problem, double share) const {
    constexpr double photons = 10'000;
    write_file(folder_ / "in.json",
               R"({"Session": {"DoSaveVolume": 0, "Photons": )" + std::to_string(photons) +
                   problem.more_session + R"(}, "Forward": {"T1": )" + problem.end_time +
                   R"(, "Dt": )" + problem.end_time +
                   R"(}, "Domain": {"OriginType": 1, "Media": [)" + problem.media +
                   R"(]}, "Shapes": [{"Grid": {"Tag": 1, "Size": [50, 50, 40]}})" +
                   problem.more_shapes + R"(], "Optode": {"Source": {)" + problem.source + "}}}");
    const Outcome run = mcsim({"run", "in.json", "--backend", "cpu", "--force"});
    ASSERT_EQ(run.status, 0) << run.err;
    const auto shown = nlohmann::json::parse(mcsim({"show", "in.h5", "--json"}).out);
    EXPECT_NEAR(shown.at("summary").at("absorbed").at("value").get<double>(), share,
                4 * std::sqrt(share * (1 - share) / photons) + 1e-4)
        << problem.source;
  }
};

// Half of the light heads out, and the face reflects 77.04% of that from inside.
TEST_F(McxAnswers, AnIsotropicSourceOnALowFaceIsInside) {
  const std::string isotropic = R"("Type": "isotropic", "Dir": [0, 0, 1], "Pos": )";
  const std::string media = "[0, 0, 1, 1], [1, 0, 1, 1.5]";
  for (const char* position : {"[25, 25, 0]", "[0, 25, 20]", "[25, 0, 20]"})
    expect_absorbed({isotropic + position, media}, 0.8852);
  expect_absorbed({isotropic + "[25, 25, 10]", media, R"(, {"ZLayers": [1, 10, 0]})"}, 0.8852);
  expect_absorbed({isotropic + "[25, 25, 40]", media}, 0.5);
}

// A step from n = 1 to 1.4 reflects 1/36 at normal incidence.
TEST_F(McxAnswers, ABeamKeepsItsSideOfAnInnerFace) {
  const std::string clear = "[0, 0, 1, 1], [0, 0, 1, 1], [5, 0, 1, 1.4]";
  const std::string deep = R"(, {"ZLayers": [21, 40, 2]})",
                    shallow = R"(, {"ZLayers": [1, 20, 2]})";
  expect_absorbed({R"("Pos": [25, 25, 19.999999], "Dir": [0, 0, 1])", clear, deep}, 35.0 / 36);
  expect_absorbed({R"("Pos": [25, 25, 20], "Dir": [0, 0, 1])", clear, deep}, 1);
  expect_absorbed({R"("Pos": [25, 25, 20], "Dir": [0, 0, -1])", clear, shallow}, 35.0 / 36);
}

// The 150 mm to the tissue take 0.5003 ns in a vacuum, and would take 0.6655 ns at n = 1.33.
TEST_F(McxAnswers, LightFliesToTheTissueAsInAVacuumOrInNoTime) {
  const std::string source = R"("Pos": [25, 25, -150], "Dir": [0, 0, 1])";
  const std::string media = "[0, 0, 1, 1.33], [100, 0, 1, 1.33]";
  expect_absorbed({source, media, "", "0.499e-9"}, 0);
  expect_absorbed({source, media, "", "0.502e-9"}, 1);
  expect_absorbed({source, media, "", "0.002e-9", R"(, "VoidTime": 0)"}, 1);
}

TEST_F(McxAnswers, AHugeEndTimeAndANullAnisotropyAreRead) {
  const std::string source = R"("Pos": [25, 25, 0], "Dir": [0, 0, 1])";
  expect_absorbed({source, "[0, 0, 1, 1], [0.025, 0, 1, 1]", "", "1e9"}, 1 - std::exp(-1));
  expect_absorbed({source, "[0, 0, 1, 1], [0.025, 0, null, 1]"}, 1 - std::exp(-1));
}

}  // namespace
}  // namespace mcsim::test
