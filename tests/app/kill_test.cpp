// A run of any kind that is killed after a checkpoint resumes to the bits of an unbroken run.
#include <gmock/gmock.h>
#include <signal.h>

#include "core/data/xray_data.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test::killed {
namespace {

struct Kind {
  const char* name;
  std::string scenario;
};

const std::string tissue = R"(materials: {m: {mua: 0.1, mus: 5, g: 0.5, n: 1.4}}
)";
const std::string layer = "geometry: {layers: [{material: m, thickness: 4}]}\n";
const std::string water = R"(particle: xray
materials: {m: {formula: H2O, density: 1}}
geometry: {layers: [{material: m, thickness: 50}]}
)";
const std::string rods = R"(particle: neutron
units: {length: cm}
nuclear_data: ')" MCSIM_SOURCE_DIR R"(/tests/data/nuclides'
materials: {fuel: {nuclides: {U235: 0.01}}, water: {nuclides: {H1: 0.4}, thermal: c_H_toy}}
geometry:
  surfaces: {pin: {z_cylinder: [0, 0, 0.7]}, tank: {sphere: [0, 0, 0, 4], boundary: vacuum}}
  universes:
    rod: [{name: rods, within: -pin, material: fuel}, {within: +pin, material: water}]
    pool: [{material: water}]
  cells: [{within: -tank, lattice: {pitch: 2, center: [0, 0], shape: [3, 3], fill: rod}, outer: pool}]
source: {type: isotropic, spectrum: {watt: {}}}
tallies: {rates: {score: reaction_rate, reaction: absorption, bins: {region: all, nuclide: all}}}
)";

const std::vector<Kind> kinds{
    {"steered", tissue + layer + R"(detectors: {far: {position: [6, 0, 0], radius: 1}}
records: true
splitting: auto
tallies: {j: {score: jacobian, bins: {z: {from: 0, to: 4, count: 4}}}})"},
    {"point_tallies", water + R"(source: {energy: 80}
tallies: {p: {score: air_kerma, at: [[5, 0, 20], [0, 9, 70]], bins: {energy: {edges: [0, 60, 81]}}}})"},
    {"panel_image",
     water +
         R"(source: {type: collimated, energy: 60, position: [0, 0, -90], size: [20, 20], distance: 90}
tallies: {i: {score: image, panel: {distance: 200, size: [60, 60], pixels: [4, 4]}, bins: {scatter: all}}})"},
    {"pulse_heights", water + R"(source: {energy: 662}
tallies: {h: {score: pulse_height, in: m, fwhm: 20, bins: {energy: {from: 0, to: 700, count: 35}}}})"},
    {"shared_paths", tissue + layer + R"(sweep: {materials.m.mua: [0.1, 0.2, 0.4]}
tallies: {r: {score: reflectance, bins: {r: {from: 0, to: 4, count: 4}}}})"},
    {"polarised", "materials: {m: {mua: 0.1, mus: 2, n: 1.4, phase: rayleigh}}\n" + layer +
                      R"(source: {polarization: mueller}
tallies: {r: {score: reflectance, bins: {stokes: all}}})"},
    {"fluorescent", "materials: {m: {mua: 0.1, mus: 5, fluorophore: {mua: 0.2, lifetime: 1}}}\n" +
                        layer +
                        R"(detectors: {glow: {position: [1, 0, 0], radius: 1, band: emission}}
records: true
tallies: {r: {score: reflectance, bins: {band: all, t: {from: 0, to: 3, count: 3}}}})"},
    {"camera", tissue + layer +
                   "tallies: {i: {score: image, camera: {position: [0, 0, -50], size: [6, 6], "
                   "pixels: [4, 4], na: 0.1}}}"},
    {"tetrahedra", tissue + R"(geometry:
  tetrahedra:
    nodes: [[-4, -3, 0], [5, -3, 0], [0, 6, 0], [0, 0, 5], [0, 0, 1]]
    elements: [[1, 2, 3, 5], [1, 2, 4, 5], [2, 3, 4, 5], [3, 1, 4, 5]]
    fill: m
tallies: {f: {score: fluence, bins: elements}})"},
    {"lattice", R"(materials: {m: {mua: 0.1, mus: 2, n: 1.4}, bead: {mua: 1, mus: 1, n: 1.6}}
geometry:
  parts: {ball: [{sphere: {center: [0, 0, 2], radius: 0.7}, material: bead}]}
  solids:
    - {box: {min: [-4, -4, 0], max: [4, 4, 4]}, material: m}
    - {lattice: {type: hexagonal, pitch: 2, center: [0, 0], shape: [3, 3], fill: ball}}
tallies: {a: {score: absorption, bins: {material: all}}})"},
    {"nuclides_in_cells", rods},
    {"criticality_in_cells", rods + "eigenvalue: {generations: 1e6, inactive: 2}"}};

class KilledRun : public Program, public testing::WithParamInterface<Kind> {
 protected:
  /// The number of histories in a batch, or in a generation.
  static constexpr std::uint64_t batch = 500;

  static bool is_critical() { return GetParam().scenario.find("eigenvalue") != std::string::npos; }

  /// The arguments for so many scored batches.
  static Arguments run(std::uint64_t batches, const std::string& output, const Arguments& more) {
    Arguments all{"run",
                  "job.yaml",
                  "--backend",
                  "cpu",
                  "-o",
                  output,
                  "-n",
                  std::to_string(is_critical() ? batch : batches * batch),
                  "--set",
                  is_critical() ? "eigenvalue.generations=" + std::to_string(2 + batches)
                                : "batch_size=" + std::to_string(batch)};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
};

TEST_P(KilledRun, ResumesToTheBitsOfAnUnbrokenOne) {
  if (GetParam().scenario.starts_with("particle: xray") && !has_xray_data())
    GTEST_SKIP() << "this build has no X-ray data";
  write_file(folder_ / "job.yaml", GetParam().scenario);

  // This run is far too long to end before it is killed. Its launches end within batches.
  Process first(folder_.path(),
                run(900'000, "job.h5",
                    {"--checkpoint-every", "1ms", "--launch-size", "337", "--threads", "1"}));
  ASSERT_TRUE(first.wait_until([&] {
    return std::filesystem::exists(folder_ / "job.h5") && provenance("job.h5").histories > batch;
  })) << first.err();
  first.send(SIGKILL);
  ASSERT_EQ(first.finish().signal, SIGKILL);
  ASSERT_FALSE(provenance("job.h5").complete);

  const std::uint64_t saved = provenance("job.h5").histories, batches = saved / batch + 3;
  const Outcome resumed = mcsim(run(batches, "job.h5", {"--resume", "--threads", "2"}));
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, testing::HasSubstr("resuming job.h5"));
  const Outcome unbroken = mcsim(run(batches, "unbroken.h5", {"--threads", "1"}));
  ASSERT_EQ(unbroken.status, 0) << unbroken.err;

  SCOPED_TRACE("resumed from " + std::to_string(saved));
  expect_same_bits("job.h5", "unbroken.h5");
}

INSTANTIATE_TEST_SUITE_P(, KilledRun, testing::ValuesIn(kinds),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace mcsim::test::killed
