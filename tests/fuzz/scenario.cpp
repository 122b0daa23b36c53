// An input is a scenario's text.
#include <cstdlib>

#include "core/io/scenario_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

/// With the keys that no example has.
constexpr const char* rare_scenarios[]{R"(histories: 1e3
rng: {engine: philox, seed: 7}
units: {length: cm}
materials:
  a: &a {mua: 1 /mm, musp: 2, n: 1.4, phase: {type: two_term, g1: 0.9, g2: -0.3, fraction: 0.8}}
  b: {<<: *a, phase: {type: table, angles: [0, 90, 180], values: [8, 1, 2]}}
  c: {mus: 1, phase: {type: gegenbauer, g: 0.5, alpha: 1}}
geometry:
  solids:
    - {box: {min: [-5, -5, 0], max: [5, 5, 4]}, material: a}
    - {cylinder: {from: [-5, 0, 1], to: [5, 0, 1], radius: 0.2}, material: b}
    - {sphere: {center: [0, 2, 2], radius: 0.5}, material: c}
  boundaries: {all: periodic, z_min: open, z_max: absorb}
source:
  power: 2 mW
  mix:
    - {weight: 3, type: pattern, size: [1, 2], image: [[1, 0], [0.5, 1]], focus: 2}
    - {type: volume, sphere: {center: [0, 0, 1], radius: 1}}
    - {type: cone, half_angle: 0.1 rad, radius: 1, direction: [0, 1, 1], snap: true}
    - {type: rectangle, edges: [[2, 0, 0], [0, 1, 1]]}
tallies: {out: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 3}, t: {edges: [0, 1]}}}}
splitting: {z: [1, 2], importance: [1, 4, 16]}
roulette: {below: 1e-3, survival: 0.5}
)",
                                       R"(histories: 100
batch_size: 10
materials: {a: {mua: 1, mus: 2}, b: {n: 1.3, phase: rayleigh}}
geometry:
  outside: b
  voxels:
    shape: [4, 3, 5]
    spacing: [1, 2, 0.5]
    origin: [-2, -3, 0]
    fill: a
    paint: [{sphere: {center: [0, 0, 1], radius: 1}, material: null}]
sources:
  left: {type: fiber, position: [-1, 0, -1], radius: 0.2, na: 0.22, snap: true}
  right: {type: gaussian, waist: 1, entry: direct}
detectors: {near: {position: [1, 0, 0], radius: 1, na: 0.5, snap: true}}
detector_times: {from: 0, to: 1 ns, count: 4}
records: true
tallies: {map: {score: jacobian, bins: voxels, pairs: [[left, near]]}}
until: {relative_error: 0.1, of: [summary.absorbed, tallies.map], above: 0.1}
cutoff: {time: 2, collisions: 1000, reflections: 10}
sweep:
  materials.a.mua: {from: 0.1, to: 1, count: 2, scale: log}
  rows: [{materials.a.g: 0, label: 1}, {materials.a.g: 0.5, label: 2}]
)",
                                       R"(particle: xray
histories: 100
materials:
  a: {formula: C2H4, density: 0.9 g/cc}
  b: {mass_fractions: {H: 0.112, 8: 0.888}, density: 1}
geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: inf}]}
source: {type: collimated, size: [1, 2], distance: 5, spectrum: {edges: [20, 40, 80], weights: [3, 1]}}
tallies: {e: {score: fluence, counts: energy, bins: {energy: {edges: [0, 50]}, material: all}}}
sweep: {materials.b.density: [1, 2]}
)"};

std::vector<std::string> scenario_seeds() {
  std::vector<std::string> seeds(std::begin(rare_scenarios), std::end(rare_scenarios));
  for (const auto& entry : std::filesystem::directory_iterator(MCSIM_SOURCE_DIR "/configs")) {
    if (entry.path().extension() == ".yaml") seeds.push_back(test::read_file(entry.path()));
  }
  return seeds;
}

/// A sweep may have a million points, and checking them all would look like a hang.
bool sweeps_far(const std::string& text) {
  constexpr std::string_view key = "count:";
  double points = 1;
  for (auto at = text.find(key, text.find("sweep")); at != std::string::npos;
       at = text.find(key, at + 1)) {
    points *= std::strtod(&text[at + key.size()], nullptr);
  }
  return points > 50 && points <= 1e6;
}

void read_scenario_text(std::string_view input, const std::filesystem::path& folder) {
  const std::string text(input);
  if (!sweeps_far(text)) exercise(parse_scenario(text, folder / "in.yaml"));
}

}  // namespace

const Target scenario_target{"scenario", scenario_seeds, read_scenario_text};

}  // namespace mcsim::fuzz
