// Each warning fires on a scenario that deserves it, and not on its nearest sound neighbour.
#include <gmock/gmock.h>

#include <algorithm>

#include "core/data/xray_data.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

class Warnings : public Program {
 protected:
  /// What `mcsim check` warns of.
  std::string checked(const std::string& scenario) { return said(scenario, {"check", "a.yaml"}); }

  /// What a quiet run warns of.
  std::string ran(const std::string& scenario, const Arguments& more = {"--force"}) {
    Arguments arguments{"run", "a.yaml", "--quiet", "--backend", "cpu", "--threads", "1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return said(scenario, arguments);
  }

  static std::ptrdiff_t lines_in(const std::string& text) { return std::ranges::count(text, '\n'); }

  const std::string tissue_ =
      "histories: 2000\nmaterials: {t: {mua: 0.3, mus: 2, n: 1.4}, air: {n: 1}}\n";
  const std::string half_space_ = tissue_ + "geometry: {layers: [{material: t, thickness: inf}]}\n";
  const std::string block_ =
      tissue_ + "geometry: {solids: [{box: {min: [-9, -9, 0], max: [9, 9, 9]}, material: t}]}\n";
  const std::string voxel_block_ =
      tissue_ + "geometry: {voxels: {shape: [18, 18, 9], origin: [-9, -9, 0], fill: t}}\n";
  const std::string voxel_ball_ = tissue_ + R"(geometry:
  voxels: {shape: [22, 22, 22], origin: [-11, -11, -1],
           paint: [{sphere: {center: [0, 0, 10], radius: 10}, material: t}]}
)";
  const std::string neutrons_ = R"(particle: neutron
histories: 2000
materials: {wall: {total: 1, scatter: 0.3}, door: {total: 0.1, scatter: 0.05}, gap: {},
            unused: {total: 1}}
)";
  const std::string shield_ = neutrons_ + R"(geometry:
  layers: [{material: gap, thickness: 1}, {material: wall, thickness: 29},
           {material: door, thickness: 10}]
)";

  /// One cell, which is bounded by a surface `wall` and the planes `low` and `high`.
  [[nodiscard]] std::string cell(const std::string& wall, const std::string& ends) const {
    return neutrons_ + "geometry:\n  cells: [{within: -wall +low -high, material: door}]\n" +
           "  surfaces: {wall: {" + wall +
           ", boundary: vacuum}, low: {z_plane: 0, boundary: " + ends +
           "}, high: {z_plane: 9, boundary: " + ends + "}}\n" +
           "source: {type: isotropic, position: [0, 0, 4]}\n";
  }

 private:
  std::string said(const std::string& scenario, const Arguments& arguments) {
    write_file(folder_ / "a.yaml", scenario);
    const Outcome outcome = mcsim(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  }
};

TEST_F(Warnings, DetectorReachesBothFacesOfLayers) {
  const std::string film = tissue_ + "geometry: {layers: [{material: t, thickness: 0.2}]}\n";
  EXPECT_THAT(checked(film + "detectors: {d: {position: [0, 0, 0], radius: 1}}"),
              HasSubstr("detectors.d: the sphere reaches both faces"));
  EXPECT_EQ(checked(film + "detectors: {d: {position: [0, 0, 0], radius: 0.15}}"), "");
  EXPECT_EQ(
      checked(film + "detectors: {d: {position: [0, 0, 0], radius: 1, direction: [0, 0, 1]}}"), "");
}

TEST_F(Warnings, SnappingSaysWhereItWentAndWarnsOfALongWay) {
  write_file(folder_ / "block.raw", std::string(1000, 1));
  const std::string scan = tissue_ + R"(wavelengths: [600, 700]
geometry: {voxels: {file: {path: block.raw, type: uint8}, shape: [10, 10, 10], labels: {1: t}}}
detectors: {d: {position: [8, 5, -1], radius: 1, snap: true}}
)";
  EXPECT_THAT(checked(scan + "source: {position: [5, 5, -9], snap: true}"),
              HasSubstr("source: snapping moved it 9 mm to [5, 5, 0], which is far"));
  EXPECT_EQ(checked(scan + "source: {position: [5, 5, -2], snap: true}"), "");
  EXPECT_THAT(mcsim({"check", "a.yaml"}).out, HasSubstr("to [8, 5, 0], 3 mm from the source"));
}

TEST_F(Warnings, ShowRepeatsThoseOfTheResult) {
  const std::string warning = "detectors.far";
  EXPECT_THAT(ran(half_space_ + "detectors: {far: {position: [900, 0, 0], radius: 1}}"),
              HasSubstr(warning));
  EXPECT_THAT(mcsim({"show", "a.h5"}).err, HasSubstr(warning));
}

TEST_F(Warnings, PaintIsThinnerThanAVoxel) {
  const auto painted = [&](const std::string& top) {
    return tissue_ + "geometry: {voxels: {shape: [4, 4, 4], fill: t, paint: [{box: {min: [0, 0, " +
           top + "], max: [4, 4, 1.9]}, material: air}]}}";
  };
  EXPECT_THAT(checked(painted("1.4")), HasSubstr("'paint.0' is thinner than a voxel"));
  EXPECT_EQ(checked(painted("1")), "");
}

TEST_F(Warnings, ASolidIsCoveredFlushBesideAnotherShape) {
  EXPECT_THAT(checked(tissue_ + R"(geometry:
  solids:
    - {box: {min: [-9, -9, 0], max: [9, 9, 9]}, material: t}
    - {ellipsoid: {center: [-5, 0, 4], radii: [1, 2, 3]}, material: air}
    - {box: {min: [2, -5, 1], max: [2.1, 5, 8]}, material: air}
    - {box: {min: [1, -5, 1], max: [3, 5, 8]}, material: t}
)"),
              AllOf(HasSubstr("(solids.2) has no volume left"), HasSubstr("(solids.3)")));
}

TEST_F(Warnings, NothingLiesBeforeThePanel) {
  if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
  const auto imaged = [](const std::string& distance) {
    return R"(particle: xray
histories: 100
materials: {water: water}
geometry: {solids: [{sphere: {center: [0, 0, 900], radius: 50}, material: water}]}
source: {type: collimated, energy: 60, size: [100, 100], distance: 1000}
tallies: {i: {score: image, panel: {size: [99, 99], pixels: [2, 2], distance: )" +
           distance + "}}}";
  };
  EXPECT_THAT(checked(imaged("100")), HasSubstr("none of the geometry lies between"));
  EXPECT_EQ(checked(imaged("100 cm")), "");
}

TEST_F(Warnings, MaterialBehindAShieldHadNoHits) {
  const std::string said =
      ran(shield_ + "tallies: {a: {score: absorption, bins: {material: all}}}");
  EXPECT_THAT(said, AllOf(HasSubstr("warning: tallies.a (door): no hits"), HasSubstr("histories")));
  EXPECT_EQ(lines_in(said), 1);
}

TEST_F(Warnings, SmallTalliesAreJudgedByPlace) {
  EXPECT_THAT(ran(shield_ + "tallies: {T: {score: transmittance}}"),
              HasSubstr("tallies.T: no hits"));
  const std::string said =
      ran(shield_ + "tallies: {a: {score: absorption, bins: {z: {edges: [0, 1, 8, 20, 40, 50]}}}}");
  EXPECT_THAT(said, AllOf(HasSubstr("warning: tallies.a (z 20 to 40): no hits"),
                          HasSubstr("warning: tallies.a (z 8 to 20): very few hits")));
}

TEST_F(Warnings, TrueZerosAreLeftInPeace) {
  EXPECT_EQ(ran(half_space_ + R"(tallies:
  T: {score: transmittance}
  late: {score: reflectance, bins: {t: {edges: [0, 1, 100, 200]}}}
  by_material: {score: absorption, bins: {material: all}}
  map: {score: fluence, bins: {x: {from: -90, to: 90, count: 9}, y: {from: -90, to: 90, count: 9}}}
)"),
            "");
}

TEST_F(Warnings, LargeMapIsJudgedWholeInEachCase) {
  const std::string said = ran(half_space_ + R"(
sources: {a: {position: [50, 50, 0]}, b: {position: [500, 0, 0]}, c: {position: [-50, -50, 0]}}
tallies:
  map: {score: absorption,
        bins: {x: {from: -60, to: 60, count: 600}, y: {from: -60, to: 60, count: 600}}}
)");
  EXPECT_THAT(said, HasSubstr("tallies.map: no hits (at source b)."));
}

TEST_F(Warnings, StatisticsAreJudgedOnTheWholeResult) {
  const std::string scenario = shield_ + "tallies: {T: {score: transmittance}}";
  EXPECT_EQ(ran(scenario, {"--shard", "0/2", "-o", "0.h5"}), "");
  EXPECT_EQ(ran(scenario, {"--shard", "1/2", "-o", "1.h5"}), "");
  EXPECT_THAT(mcsim({"merge", "0.h5", "-o", "half.h5"}).err, Not(HasSubstr("no hits")));
  EXPECT_THAT(mcsim({"merge", "0.h5", "1.h5", "-o", "all.h5"}).err, HasSubstr("T: no hits"));
  EXPECT_THAT(ran(scenario, {"--resume", "-o", "half.h5"}), HasSubstr("T: no hits"));
  EXPECT_THAT(ran(scenario, {"--resume", "-o", "all.h5"}), HasSubstr("T: no hits"));
}

TEST_F(Warnings, MergeKnowsTheMaterialsOfAGrid) {
  ran(neutrons_ + R"(geometry:
  voxels: {shape: [9, 9, 40], origin: [-4, -4, 0], fill: wall,
           paint: [{box: {min: [-4, -4, 38], max: [5, 5, 40]}, material: door}]}
tallies: {f: {score: fluence, bins: {material: all}}, R: {score: reflectance}}
sweep: {source.position.0: [0.5, 1.5]}
source: {position: [0, 0, 0]}
)");
  EXPECT_THAT(mcsim({"merge", "a.h5", "-o", "b.h5"}).err,
              HasSubstr("warning: tallies.f (door): no hits"));
}

TEST_F(Warnings, SweepGivesOneLine) {
  const std::string said = ran(shield_ + R"(tallies: {T: {score: transmittance}}
sweep: {geometry.layers.1.thickness: [1, 30, 40, 50]})");
  EXPECT_THAT(said, HasSubstr("(at geometry.layers.1.thickness = 30, and in 2 more)"));
  EXPECT_EQ(lines_in(said), 1);
}

TEST_F(Warnings, DetectorNeedsOneSourceAndPairNeedsItsOwn) {
  const std::string probe = half_space_ + R"(
sources: {left: {position: [0, 0, 0]}, right: {position: [100, 0, 0]}}
detectors:
  a: {position: [1, 0, 0], radius: 1}
  b: {position: [101, 0, 0], radius: 1}
)";
  EXPECT_EQ(ran(probe + "tallies: {J: {score: jacobian, pairs: 5}}"), "");
  EXPECT_THAT(ran(probe + "tallies: {J: {score: jacobian}}"),
              HasSubstr("tallies.J (left/b), tallies.J (right/a): no or very few hits"));
  EXPECT_THAT(ran(probe, {"--force", "--set", "sources.right.position=[50, 0, 0]"}),
              AllOf(HasSubstr("warning: detectors.b: no hits from any source"),
                    HasSubstr("warning: sources.right: no detector")));
}

TEST_F(Warnings, DetectorOffTheSurface) {
  for (const std::string& world : {half_space_, block_, voxel_block_}) {
    EXPECT_THAT(checked(world + R"(detectors:
  buried: {position: [0, 0, 4], radius: 1}
  touching: {position: [0, 0, 0.9], radius: 1}
  snapped: {position: [0, 0, 4], radius: 1, snap: true}
  floating: {position: [0, 0, -1.1], radius: 1}
)"),
                ContainsRegex("warning: detectors.buried, detectors.floating: .*snap"));
  }
}

TEST_F(Warnings, DetectorOffTheBoundariesOfCells) {
  for (const char* wall : {"z_cylinder: [0, 0, 8]", "quadric: [1, 1, 0, 0, 0, 0, 0, 0, 0, -64]"}) {
    EXPECT_THAT(checked(cell(wall, "vacuum") + R"(detectors:
  buried: {position: [3, 0, 4], radius: 1}
  at_wall: {position: [7.1, 0, 4], radius: 1}
  at_end: {position: [0, 0, 8.1], radius: 1}
  floating: {position: [7.5, 7.5, 4], radius: 1}
)"),
                ContainsRegex("warning: detectors.buried, detectors.floating: .*`vacuum`"));
  }
}

TEST_F(Warnings, SourceMissesTheGeometry) {
  for (const std::string& world : {block_, voxel_block_}) {
    const std::string beside = world + "source: {position: [12, 0, -5], ";
    EXPECT_THAT(checked(beside + "type: disk, radius: 2}"), HasSubstr("source: the beam misses"));
    EXPECT_EQ(checked(beside + "type: disk, radius: 4}"), "");
    EXPECT_EQ(checked(beside + "type: cone, half_angle: 30}"), "");
    EXPECT_EQ(checked(beside + "direction: [-1, 0, 1]}"), "");
    EXPECT_EQ(checked(world + "source: {position: [-6e5, 0, -8e5], direction: [3, 0, 4]}"), "");
  }
  EXPECT_THAT(checked(half_space_ + "source: {position: [0, 0, -1], direction: [0, 1, -1]}"),
              HasSubstr("misses"));
  // This one crosses the grid, but only its empty voxels.
  EXPECT_THAT(ran(voxel_ball_ + "source: {position: [10.5, 10.5, -5]}"),
              HasSubstr("source: nothing was absorbed"));
}

TEST_F(Warnings, WeightLeavesWhereNoTallyLooks) {
  const std::string cube = R"(histories: 2000
materials: {t: {mua: 0.01, mus: 0.01}}
geometry: {solids: [{box: {min: [0, -5, 0], max: [9, 5, 9]}, material: t}]}
)";
  const std::string map = "bins: {x: {from: 0, to: 9, count: 30}, y: {from: -5, to: 5, count: 30}}";
  const std::string both =
      "tallies: {T: {score: transmittance, " + map + "}, R: {score: reflectance}}\n";
  EXPECT_THAT(ran(cube + both + "source: {position: [0, 0, 4], direction: [1, 0, 0], power: 9}"),
              ContainsRegex("tallies.T, tallies.R: 8[6-9]% of the weight left where no tally"));
  EXPECT_EQ(ran(cube + both + "source: {position: [4, 0, 0], power: 1 mW}"), "");
  EXPECT_EQ(ran(cube + "tallies: {R: {score: reflectance}}\nsource: {position: [4, 0, 0]}"), "");
}

TEST_F(Warnings, CurvedWorldHasNoReflectance) {
  const auto cylinder_to = [&](const std::string& end) {
    return checked(tissue_ + "tallies: {R: {score: reflectance}}\ngeometry: {solids: " +
                   "[{cylinder: {from: [0, 0, 0], to: " + end + ", radius: 8}, material: t}]}");
  };
  EXPECT_THAT(cylinder_to("[30, 0, 0]"), ContainsRegex("tallies.R: .*flat face"));
  EXPECT_EQ(cylinder_to("[0, 0, 30]"), "");
}

TEST_F(Warnings, CellsWithNoOpenEndHaveNoReflectance) {
  const std::string tally = "tallies: {R: {score: reflectance}}";
  EXPECT_THAT(checked(cell("z_cylinder: [0, 0, 8]", "mirror") + tally),
              ContainsRegex("tallies.R: .*flat face"));
  EXPECT_EQ(checked(cell("z_cylinder: [0, 0, 8]", "vacuum") + tally), "");
}

TEST_F(Warnings, ClosedCavityOfNullVoxels) {
  const auto hollow = [&](const std::string& centre, const std::string& material) {
    return checked(tissue_ + "source: {type: isotropic, position: " + centre + "}\n" +
                   "geometry: {voxels: {shape: [20, 20, 20], fill: t, paint: [{sphere: {center: " +
                   centre + ", radius: 4}, material: " + material + "}]}}");
  };
  EXPECT_THAT(hollow("[10, 10, 10]", "null"),
              AllOf(ContainsRegex("geometry.voxels: a closed cavity.*n: 1"),
                    HasSubstr("source: it lies in a closed")));
  EXPECT_EQ(hollow("[10, 10, 10]", "air"), "");
  EXPECT_EQ(hollow("[10, 10, 2]", "null"), "");
}

TEST_F(Warnings, FibresOnAStaircase) {
  const std::string optodes = R"(
source: {type: fiber, radius: 0.5, na: 0.2, position: [-6, 0, 2], snap: true}
detectors:
  fibre: {position: [6, 0, 2], radius: 1.5, na: 0.39, snap: true}
  open: {position: [0, 6, 2], radius: 1.5, snap: true}
)";
  EXPECT_THAT(checked(voxel_ball_ + optodes),
              AllOf(ContainsRegex("warning: detectors.fibre.na: .*staircase"),
                    ContainsRegex("warning: source: .*entry: direct")));
  EXPECT_EQ(checked(voxel_block_ + optodes), "");
}

TEST_F(Warnings, JacobianByTimeIsNoGate) {
  const std::string scenario = half_space_ + R"(detectors: {d: {position: [1, 0, 0], radius: 1}}
tallies: {J: {score: jacobian, bins: {t: {edges: [0, 1, 2]}}}})";
  EXPECT_THAT(checked(scenario), ContainsRegex("tallies.J: .*no time gate"));
  EXPECT_THAT(ran(scenario), HasSubstr("no time gate"));
}

TEST_F(Warnings, AbsorptionByEnergyIsNoPulseHeight) {
  EXPECT_THAT(checked(R"(particle: xray
histories: 1000
materials: {nai: {formula: NaI, density: 3.67}}
geometry: {layers: [{material: nai, thickness: 70}]}
source: {energy: 662}
tallies:
  spec: {score: absorption, bins: &bins {energy: {from: 0, to: 700, count: 14}}}
  flux: {score: fluence, bins: *bins}
)"),
              ContainsRegex("warning: tallies.spec: .*no pulse-height"));
}

TEST_F(Warnings, WhereElectronsMatter) {
  const auto wall = [&](const std::string& material, const std::string& rest) {
    return checked("particle: xray\nhistories: 1000\nmaterials: {m: " + material +
                   "}\ngeometry: {layers: [{material: m, thickness: 20}]}\n" + rest);
  };
  const std::string cobalt = "source: {nuclide: Co-60}\n";
  EXPECT_THAT(wall("lead", cobalt), ContainsRegex("warning: bremsstrahlung: .*unsafe side"));
  EXPECT_EQ(wall("lead", cobalt + "bremsstrahlung: false"), "");
  EXPECT_EQ(wall("lead", "source: {energy: 140}"), "");
  const std::string fine = ", bins: {z: {from: 0, to: 20, count: 20}}}}";
  EXPECT_THAT(wall("water", cobalt + "tallies: {d: {score: dose" + fine),
              ContainsRegex("warning: tallies.d: electrons do not move"));
  EXPECT_EQ(wall("water", cobalt + "tallies: {d: {score: kerma" + fine), "");
}

TEST_F(Warnings, FieldThatTurnsInMidRotation) {
  const auto views = [&](const std::string& size, const std::string& first,
                         const std::string& second) {
    const std::string field = "{type: collimated, distance: 60, size: " + size + ", direction: ";
    return checked(block_ + "sources: {a: " + field + first + "}, b: " + field + second + "}}");
  };
  EXPECT_THAT(views("[30, 4]", "[1, 0, 0]", "[0, 1, 0]"),
              ContainsRegex("sources.a.size has its width along .0, 0, -1., but sources.b.size"));
  EXPECT_THAT(views("[30, 4]", "[454, 891, 0]", "[423, 906, 0]"), HasSubstr("turn"));
  EXPECT_EQ(views("[30, 30]", "[1, 0, 0]", "[0, 1, 0]"), "");
  EXPECT_EQ(views("[30, 4]", "[1, 0, 0]", "[0, 0, 1]"), "");
  EXPECT_EQ(views("[30, 4]", "[0, 0, 1]", "[0, 1, 0]"), "");
}

TEST_F(Warnings, APointOnAPencilOrAPointSource) {
  const auto at = [&](const std::string& point, const std::string& source) {
    return checked(neutrons_ + "geometry: {layers: [{material: wall, thickness: 5}]}\nsource: " +
                   source + "\ntallies: {p: {score: fluence, at: " + point + "}}");
  };
  EXPECT_THAT(at("[0, 0, 3]", "{type: pencil}"), HasSubstr("tallies.p: a point lies on a pencil"));
  EXPECT_THAT(at("[0, 0, 1]", "{type: isotropic, position: [0, 0, 1]}"), HasSubstr("infinite"));
  EXPECT_EQ(at("[0, 0, 3]", "{type: isotropic, position: [0, 0, 1]}"), "");
  EXPECT_EQ(at("[0, 0, 3]", "{type: disk, radius: 1}"), "");
}

TEST_F(Warnings, APointOutsideAGridWithGaps) {
  const auto with = [&](const std::string& gap) {
    return checked(neutrons_ + "geometry: {voxels: {shape: [4, 4, 9], spacing: 1, fill: wall, " +
                   "paint: [{box: {min: [0, 0, 3], max: [4, 4, 5]}, material: " + gap + "}]}}\n" +
                   "source: {type: isotropic, position: [2, 2, 1]}\n" +
                   "tallies: {p: {score: fluence, at: [2, 2, 20]}}");
  };
  EXPECT_THAT(with("null"), HasSubstr("does not shield the point"));
  EXPECT_EQ(with("wall"), "");
}

TEST_F(Warnings, SteeringIsSuggestedAndJudged) {
  const auto wall = [&](const std::string& thickness, const std::string& more) {
    return neutrons_ + "geometry: {layers: [{material: wall, thickness: " + thickness + "}]}\n" +
           more;
  };
  const auto notes = [&](const std::string& scenario) {
    write_file(folder_ / "a.yaml", scenario);
    return mcsim({"run", "a.yaml", "--backend", "cpu", "-n", "1e6", "--force"}).err;
  };
  EXPECT_THAT(notes(wall("12", "")), HasSubstr("Add `splitting: {toward: [summary.transmitted]}`"));
  EXPECT_THAT(notes(wall("3", "")), Not(HasSubstr("splitting")));
  EXPECT_THAT(ran(wall("12", "splitting: auto"), {"-n", "200", "--force"}),
              ContainsRegex("summary.transmitted: in effect only ..? histories contribute"));
  EXPECT_EQ(ran(wall("12", "splitting: auto"), {"-n", "2e4", "--force"}), "");
  EXPECT_THAT(ran(wall("42", "splitting: auto"), {"-n", "2e4", "--force"}), HasSubstr("rounding"));
}

TEST_F(Warnings, NeutronsWouldFlyOnAcrossAHollowWorld) {
  const auto within = [&](const std::string& world) {
    return checked(
        "particle: neutron\nhistories: 10\nmaterials: {m: {total: 1}}\n"
        "source: {type: isotropic, position: [3, 0, 0]}\n"
        "geometry: {solids: [{material: m, " +
        world + "}]}");
  };
  EXPECT_THAT(within("torus: {center: [0, 0, 0], radii: [3, 1]}"), HasSubstr("is not convex"));
  EXPECT_EQ(within("ellipsoid: {center: [0, 0, 0], radii: [4, 1, 1]}"), "");
}

TEST_F(Warnings, LaterPointsOfASweepAreChecked) {
  const std::string said = checked(block_ + R"(source: {position: [0, 0, -1]}
sweep: {source.position.0: {from: 0, to: 20, count: 500}})");
  EXPECT_THAT(said, ContainsRegex("the beam misses.*at source.position.0 = "));
  EXPECT_EQ(lines_in(said), 1);
}

TEST_F(Warnings, NoneBeforeAnExampleRuns) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(MCSIM_SOURCE_DIR "/configs")) {
    if (entry.path().extension() != ".yaml") continue;
    // A slow machine also says how long it has been reading.
    const Outcome outcome = mcsim({"check", entry.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, MatchesRegex("([^\n]* info: reading [^\n]* so far\n)*"))
        << entry.path();
    ++examples;
  }
  EXPECT_GE(examples, 11);
}

}  // namespace
}  // namespace mcsim::test
