#include "core/io/yaml/reader.hpp"

#include <limits>
#include <random>

#include "core/io/yaml/detectors.hpp"
#include "core/io/yaml/eigenvalue.hpp"
#include "core/io/yaml/emission.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/source.hpp"
#include "core/io/yaml/splitting.hpp"
#include "core/io/yaml/tallies.hpp"
#include "core/io/yaml/until.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::scenario_io {
namespace {

std::uint64_t read_batch_size(const Node& node, std::uint64_t histories) {
  const std::uint64_t size = read_count(node, 1, max_batch_size);
  const std::uint64_t least = (histories + max_batches - 1) / max_batches;
  if (size < least) {
    node.fail_expecting("at least " + std::to_string(least),
                        "a run has at most " + std::to_string(max_batches) + " batches");
  }
  return size;
}

void read_rng(const Node& node, Scenario& scenario, Context& context) {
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
    scenario.seed = context.remembered(*seed, [] {  // One for all the points of a sweep.
      std::random_device entropy;
      return std::uniform_int_distribution<std::uint64_t>()(entropy);
    });
    scenario.seed_was_drawn = true;
  } else {
    scenario.seed = read_count(*seed, 0, std::numeric_limits<std::uint64_t>::max());
  }
}

LengthUnit read_units(const Node& node) {
  const Node* length = Fields(node, {"length"}).find("length");
  return length ? read_length_unit(*length) : LengthUnit{};
}

Cutoff read_cutoff(const Node& node, Particle particle) {
  const Fields fields(node, {"time", "collisions", "reflections"});
  Cutoff cutoff;
  if (const Node* time = fields.find("time")) {
    cutoff.time = read_quantity(*time, Dimension::time, {}, positive_or_infinite);
    if (cutoff.time < infinity) refuse_time_of_neutrons(time, particle);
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

void read_any_sources(const Fields& fields, Scenario& scenario, const Snapper& snapper,
                      Context& context) {
  if (const Node* sources = fields.find_set("sources")) {
    if (fields.find_set("source")) fields.refuse_both("source", "sources");
    read_sources(*sources, scenario, snapper, context);
  } else if (const Node* source = fields.find("source")) {
    read_source(*source, scenario, snapper, context);
  } else if (const Node* particle = fields.find("particle")) {
    set_default_emission(particle->location, scenario, scenario.source);
  }
}

bool sweeps_time_limit(const Fields& fields) {
  const Node* cutoff = fields.find("cutoff");
  return cutoff && std::ranges::any_of(cutoff->children, [](const Node& entry) {
           return entry.swept && same_in_any_case(entry.key, "time");
         });
}

void read_detection(const Fields& fields, Scenario& scenario, const Snapper& snapper) {
  if (const Node* detectors = fields.find_set("detectors")) {
    scenario.detectors = read_detectors(*detectors, scenario, snapper);
  }
  if (const Node* times = fields.find_set("detector_times")) {
    read_detector_times(*times, scenario);
  } else if (!scenario.detectors.empty() && scenario.particle != Particle::neutron) {
    // Every point of a sweep must have the same bins.
    scenario.detector_times =
        default_detector_times(sweeps_time_limit(fields) ? infinity : scenario.cutoff.time);
  }
  if (const Node* records = fields.find("records")) {
    scenario.records = read_flag(*records);
    if (scenario.records && scenario.detectors.empty())
      records->fail("'records' needs 'detectors'");
    if (scenario.records && scenario.eigenvalue)
      records->fail("'records' cannot go with 'eigenvalue', whose generations may be run again");
  }
}

}  // namespace

Scenario read_root(const Node& root, Context& context) {
  const Fields fields(root, top_level_keys);
  Scenario scenario;
  scenario.particle = read_particle(fields.find("particle"), context);
  scenario.histories = read_count(fields.require("histories"), 1, max_histories);
  const Node* batch_size = fields.find("batch_size");
  scenario.batch_size_was_given = batch_size != nullptr;
  if (batch_size) scenario.batch_size = read_batch_size(*batch_size, scenario.histories);
  if (const Node* rng = fields.find("rng")) read_rng(*rng, scenario, context);
  if (const Node* units = fields.find("units")) scenario.length_unit = read_units(*units);
  if (const Node* cutoff = fields.find("cutoff"))
    scenario.cutoff = read_cutoff(*cutoff, scenario.particle);
  if (const Node* roulette = fields.find("roulette")) scenario.roulette = read_roulette(*roulette);
  scenario.materials = read_materials(fields.require("materials"), scenario, context);
  const Node& geometry = fields.require("geometry");
  scenario.geometry = read_geometry(geometry, scenario, context);
  if (const Node* eigenvalue = fields.find_set("eigenvalue"))
    read_eigenvalue(*eigenvalue, fields, scenario, context);
  const Snapper snapper(geometry, scenario.geometry, context);
  read_any_sources(fields, scenario, snapper, context);
  read_detection(fields, scenario, snapper);
  if (const Node* tallies = fields.find_set("tallies")) read_tallies(*tallies, scenario);
  check_tracking(geometry, scenario);
  if (const Node* splitting = fields.find_set("splitting"))
    scenario.splitting = read_splitting(*splitting, scenario);
  if (const Node* until = fields.find_set("until"))
    scenario.until = read_until(*until, scenario, context);
  if (!scenario.batch_size_was_given) scenario.batch_size = default_batch_size(scenario);
  return scenario;
}

}  // namespace mcsim::scenario_io
