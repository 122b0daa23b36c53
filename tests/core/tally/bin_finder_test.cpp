// The bins that kernels find for events, in tallies as a scenario sets them up.
#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/host_problem.hpp"

namespace mcsim::test {
namespace {

const std::string three_layers =
    "layers: [{material: a, thickness: 1}, {material: b, thickness: 1}, {material: c, thickness: "
    "1}]";

/// One tally, of light in the materials `a`, `b` and `c`.
class OneTally {
 public:
  explicit OneTally(const std::string& bins, const std::string& score = "absorption",
                    const std::string& geometry = three_layers)
      : host_("materials: {a: {mua: 1}, b: {mua: 1}, c: {mua: 1}}\ngeometry: {" + geometry +
              "}\ntallies: {one: {score: " + score + ", bins: {" + bins + "}}}") {}

  [[nodiscard]] const Tally& given() const { return host_.scenario.tallies.front(); }
  [[nodiscard]] const TallyView& view() const {
    return host_.tallies[static_cast<std::size_t>(info_of(given().score).event)].front();
  }

  /// Gives the bin, counted from the tally's first, or -1. A known form and one read at run time
  /// must agree.
  [[nodiscard]] int bin(const Point& point, double time = 0, std::uint32_t medium = 0,
                        const Vec3<float>& direction = {0, 0, 1}) const {
    const Coordinates<float> at{
        narrow(host_.frame.point(point)), direction, narrow(time), 0, medium, 0, 0};
    EXPECT_EQ(find<true>(true, at), find<false>(true, at));
    EXPECT_EQ(find<false>(false, at), -1);
    return find<false>(true, at);
  }

 private:
  template <bool FormIsKnown>
  [[nodiscard]] int find(bool mask, const Coordinates<float>& at) const {
    const FoundBin<float> found = BinFinder<PortableMath, Particle::optical, FormIsKnown>::find(
        view().form, view(), mask, at);
    return found.inside ? static_cast<int>(found.bin - view().first_bin) : -1;
  }

  HostProblem host_;
};

TEST(BinFinder, ABinHoldsItsLowerEdgeAndTheLastItsUpperToo) {
  for (const auto& [bins, layout] :
       {std::pair{"z: {from: 0, to: 2.1, count: 21}", Layout::even_zr},
        {"z: {from: 0.3, to: 2.4, count: 70}", Layout::even_xyzt},
        {"z: {from: -1.1, to: 2.2, count: 33}", Layout::even_xyzt},
        {"z: {from: 0.3, to: 2.4, count: 7}, material: all", Layout::general},
        {"z: {edges: [0, 0.001, 0.1, 0.7, 0.75, 3]}", Layout::general},
        {"z: {edges: [0.2, 0.3, 3]}", Layout::general}}) {
    SCOPED_TRACE(bins);
    const OneTally tally(bins);
    EXPECT_EQ(tally.view().form.layout, layout);
    const Axis& z = tally.given().axes.back();
    const auto count = static_cast<int>(z.count);
    for (int edge = 0; edge <= count; ++edge) {
      EXPECT_EQ(tally.bin({0, 0, z.edge(edge)}), std::min(edge, count - 1));
      EXPECT_EQ(tally.bin({0, 0, z.edge(edge) - 1e-5}), edge - 1);
    }
    EXPECT_EQ(tally.bin({0, 0, z.to + 1e-5}), -1);
    for (const double wild : {1e20, -1e20, std::nan("")}) EXPECT_EQ(tally.bin({0, 0, wild}), -1);
  }
}

TEST(BinFinder, RingsHoldTheirInnerEdges) {
  const OneTally tally("z: {from: 0, to: 3, count: 3}, r: {from: 0, to: 10, count: 4}");
  EXPECT_EQ(tally.view().form.layout, Layout::even_zr);
  EXPECT_EQ(tally.bin({0, 0, 0}), 0);
  EXPECT_EQ(tally.bin({3, -3.999, 1}), 5);
  EXPECT_EQ(tally.bin({3, -4, 1}), 6);
  EXPECT_EQ(tally.bin({-6, 8, 3}), 11);
  EXPECT_EQ(tally.bin({-6, 8.001, 3}), -1);
}

TEST(BinFinder, MaterialsHaveABinEachAndVacuumNone) {
  const OneTally tally("material: all, z: {from: 0, to: 3, count: 2}");
  for (std::uint32_t medium = 0; medium < 3; ++medium)
    EXPECT_EQ(tally.bin({0, 0, 2}, 0, medium), 2 * medium + 1);
  EXPECT_EQ(tally.bin({0, 0, 2}, 0, 3), -1);
  EXPECT_EQ(tally.bin({0, 0, 4}, 0, 1), -1);
}

TEST(BinFinder, ATotalTakesEverything) { EXPECT_EQ(OneTally("").bin({1e9, -1e9, -5}, 1e6, 2), 0); }

TEST(BinFinder, ExitAnglesAreFromTheNormal) {
  const OneTally tally("angle: {from: 0, to: 90, count: 900}", "reflectance");
  for (const double degrees : {0.05, 0.15, 29.95, 30.05, 89.95}) {
    const double angle = degrees * std::acos(-1.0) / 180;
    const Point up{0.6 * std::sin(angle), 0.8 * std::sin(angle), -std::cos(angle)};
    EXPECT_EQ(tally.bin({}, 0, 0, narrow(up)), static_cast<int>(10 * degrees));
  }
  EXPECT_EQ(tally.bin({}, 0, 0, {1, 0, 0}), 899);
}

/// The place in C order, by a plain search of each axis; nothing if the event is near an edge.
std::optional<int> searched_bin(const Tally& tally, const Point& point, double time,
                                std::uint32_t medium) {
  int place = 0;
  for (const Axis& axis : tally.axes) {
    int bin = static_cast<int>(medium);
    if (axis.kind != AxisKind::material) {
      double value = axis.kind == AxisKind::t ? time : std::hypot(point[0], point[1]);
      if (const int coordinate = info_of(axis.kind).coordinate; coordinate >= 0)
        value = point[coordinate];
      bin = -1;
      for (std::uint64_t edge = 0; edge <= axis.count; ++edge) {
        if (std::abs(value - axis.edge(edge)) < 1e-4) return std::nullopt;
        bin += value > axis.edge(edge) ? 1 : 0;
      }
    }
    if (bin < 0 || bin >= static_cast<int>(axis.count)) return -1;
    place = place * static_cast<int>(axis.count) + bin;
  }
  return place;
}

void expect_searched_bins(const OneTally& tally) {
  std::mt19937 words(2);
  const auto draw = [&] { return 6.0 * rng::uniform(words()) - 3; };
  int inside = 0;
  for (int i = 0; i < 3000; ++i) {
    const Point point{draw(), draw(), draw()};
    const double time = draw();
    const auto medium = static_cast<std::uint32_t>(words() % 4);
    const std::optional<int> expected = searched_bin(tally.given(), point, time, medium);
    if (!expected) continue;
    ASSERT_EQ(tally.bin(point, time, medium), *expected) << i;
    inside += *expected >= 0 ? 1 : 0;
  }
  EXPECT_GT(inside, 100);
}

TEST(BinFinder, EveryLayoutGivesTheBinsOfAPlainSearch) {
  const std::string x = "x: {from: -2, to: 3, count: 5}, ", y = "y: {from: -3, to: 2, count: 3}, ",
                    z = "z: {from: 0, to: 2.5, count: 7}, ", r = "r: {from: 0, to: 3, count: 4}, ",
                    t = "t: {from: -2, to: 2, count: 2}, ";
  for (const auto& [bins, layout] : {std::pair{z + r, Layout::even_zr},
                                     {r, Layout::even_zr},
                                     {x + y + z, Layout::even_xyzt},
                                     {y + t, Layout::even_xyzt},
                                     {x + y + z + t, Layout::even_xyzt},
                                     {z + r + t, Layout::general},
                                     {z + "r: {from: 1, to: 3, count: 4}", Layout::general},
                                     {x + "t: {edges: [-3, 0, 0.1, 2]}", Layout::general},
                                     {x + y + z + t + "material: all", Layout::general}}) {
    SCOPED_TRACE(bins);
    const OneTally tally(bins);
    EXPECT_EQ(tally.view().form.layout, layout);
    expect_searched_bins(tally);
  }
}

TEST(BinFinder, AxesStayTheWorldsInAnObliqueGrid) {
  for (const std::string bins : {"x: {from: -2, to: 3, count: 5}, y: {edges: [-1, 0, 2]}",
                                 "r: {from: 0, to: 3, count: 4}"}) {
    const OneTally tally(bins, "absorption", R"(voxels: {shape: [4, 4, 4], origin: [-1, -2, 0],
      axes: [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]], fill: a})");
    EXPECT_TRUE(tally.view().form.is_framed);
    expect_searched_bins(tally);
  }
}

}  // namespace
}  // namespace mcsim::test
