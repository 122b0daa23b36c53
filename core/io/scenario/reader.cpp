// The top level of a scenario, and the settings that need no file of their own.
#include <cerrno>
#include <fstream>
#include <limits>
#include <random>
#include <system_error>

#include "core/io/scenario/geometry.hpp"
#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/materials.hpp"
#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/overrides.hpp"
#include "core/io/scenario/source.hpp"
#include "core/io/scenario/tallies.hpp"
#include "core/io/scenario/yaml.hpp"
#include "core/io/scenario_file.hpp"
#include "core/model/errors.hpp"
#include "core/model/footprint.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_file_bytes = 16'000'000;

/// Reads in pieces, because a pipe has no size to ask for.
std::string read_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    text.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > max_file_bytes) {
      throw InputError(file.string(), "a scenario file can be at most " +
                                          format_bytes(static_cast<double>(max_file_bytes)));
    }
  }
  if (!stream.eof()) {
    const std::error_code error(errno, std::generic_category());
    throw InputError(file.string(), "cannot read the scenario: " + error.message());
  }
  return text;
}

/// Comes before the other keys are checked, because another particle brings keys of its own.
void check_particle(const Node& root) {
  constexpr auto particles = std::to_array<std::string_view>({"optical", "xray", "neutron"});
  for (const Node& entry : root.children) {
    if (!same_in_any_case(entry.key, "particle")) continue;
    if (read_choice(entry, particles) == 0) return;
    entry.fail("the particle " + in_quotes(entry.text) +
               " is not supported by this version, which has only 'optical'");
  }
}

std::uint64_t read_batch_size(const Node& node, std::uint64_t histories) {
  const std::uint64_t size = read_count(node, 1, max_batch_size);
  const std::uint64_t least = (histories + max_batches - 1) / max_batches;
  if (size < least) {
    node.fail_expecting("at least " + std::to_string(least),
                        "a run has at most " + std::to_string(max_batches) + " batches");
  }
  return size;
}

void read_rng(const Node& node, Scenario& scenario) {
  const Fields fields(node, {"engine", "seed"});
  if (const Node* engine = fields.find("engine")) {
    std::vector<std::string_view> names;
    for (const rng::EngineInfo& info : rng::engines()) names.push_back(info.name);
    scenario.engine = names[read_choice(*engine, names)];
  }
  const Node* seed = fields.find("seed");
  if (!seed) return;
  if (!seed->text.empty() && seed->text.find_first_of("0123456789") == std::string::npos) {
    read_choice(*seed, std::to_array<std::string_view>({"random"}));
    std::random_device entropy;
    scenario.seed = std::uniform_int_distribution<std::uint64_t>()(entropy);
    scenario.seed_was_drawn = true;
  } else {
    scenario.seed = read_count(*seed, 0, std::numeric_limits<std::uint64_t>::max());
  }
}

LengthUnit read_units(const Node& node) {
  const Node* length = Fields(node, {"length"}).find("length");
  return length ? read_length_unit(*length) : LengthUnit{};
}

Cutoff read_cutoff(const Node& node) {
  const Fields fields(node, {"time", "collisions", "reflections"});
  Cutoff cutoff;
  if (const Node* time = fields.find("time")) {
    cutoff.time = read_quantity(*time, Dimension::time, {}, positive_or_infinite);
  }
  if (const Node* collisions = fields.find("collisions")) {
    cutoff.collisions = read_count(*collisions, 1, max_event_limit);
  }
  if (const Node* reflections = fields.find("reflections")) {
    cutoff.reflections = read_count(*reflections, 1, max_event_limit);
  }
  return cutoff;
}

Roulette read_roulette(const Node& node) {
  // A float uniform cannot draw a chance much nearer to 0 or 1.
  constexpr Range chances{1e-6, 0.999999};
  const Fields fields(node, {"below", "survival"});
  const Node* below = fields.find("below");
  const Node* survival = fields.find("survival");
  Roulette roulette;
  if (below) roulette.below = read_number(*below, {0, chances.most});
  if (survival) roulette.survival = read_number(*survival, chances);
  if (roulette.below > roulette.survival) {
    culprit(survival ? *survival : node, below ? *below : node)
        .fail("roulette's 'below' (" + number_text(roulette.below) +
              ") cannot exceed its 'survival' (" + number_text(roulette.survival) +
              "), or a survivor would weigh more than a new history");
  }
  return roulette;
}

Scenario read_root(const Node& root, const std::filesystem::path& folder) {
  check_particle(root);
  const Fields fields(root, {"particle", "histories", "batch_size", "rng", "units", "materials",
                             "geometry", "source", "tallies", "cutoff", "roulette"});
  Scenario scenario;
  scenario.histories = read_count(fields.require("histories"), 1, max_histories);
  const Node* batch_size = fields.find("batch_size");
  scenario.batch_size = batch_size ? read_batch_size(*batch_size, scenario.histories)
                                   : default_batch_size(scenario.histories);
  if (const Node* rng = fields.find("rng")) read_rng(*rng, scenario);
  if (const Node* units = fields.find("units")) scenario.length_unit = read_units(*units);
  if (const Node* cutoff = fields.find("cutoff")) scenario.cutoff = read_cutoff(*cutoff);
  if (const Node* roulette = fields.find("roulette")) scenario.roulette = read_roulette(*roulette);
  scenario.materials = read_materials(fields.require("materials"), scenario.length_unit, folder);
  scenario.geometry = read_geometry(fields.require("geometry"), scenario, folder);
  if (const Node* source = fields.find("source")) read_source(*source, scenario, folder);
  if (const Node* tallies = fields.find("tallies")) {
    scenario.tallies = read_tallies(*tallies, scenario);
  }
  return scenario;
}

}  // namespace
}  // namespace mcsim::scenario_io

namespace mcsim {

Scenario read_scenario(const std::filesystem::path& file, const std::vector<Override>& overrides) {
  return parse_scenario(scenario_io::read_file(file), file, overrides);
}

Scenario parse_scenario(const std::string& text, const std::filesystem::path& file,
                        const std::vector<Override>& overrides) {
  using namespace scenario_io;
  const std::string name = file.string();
  Node root = parse_yaml(text, name, Origin::file);
  if (root.kind == Node::Kind::null) Location{name, 1}.fail("the scenario is empty");
  if (root.kind != Node::Kind::map) {
    root.fail("this is not a scenario, which has lines of 'key: value' such as 'histories: 1e6'");
  }
  for (const Override& change : overrides) apply_override(root, change);
  return read_root(root, file.parent_path());
}

}  // namespace mcsim
