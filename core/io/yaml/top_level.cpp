// The top level of a scenario, to and from YAML, and its small sections: the random numbers, the
// units and `eigenvalue`.
#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/ct.hpp"
#include "core/io/yaml/document.hpp"
#include "core/io/yaml/fluorescence.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/nuclides.hpp"
#include "core/io/yaml/optical_material.hpp"
#include "core/io/yaml/probe.hpp"
#include "core/io/yaml/source.hpp"
#include "core/io/yaml/sweep.hpp"
#include "core/io/yaml/tallies.hpp"
#include "core/io/yaml/targets.hpp"

namespace mcsim::scenario_io {
namespace {

void refuse_beside_eigenvalue(const Node& node, const Fields& root) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> conflicts{
      {{"batch_size", "each generation is a batch, of 'histories'"},
       {"until", "'generations' says when the run ends"},
       {"splitting", "it is for fixed sources"}}};
  for (const auto& [key, reason] : conflicts) {
    const Node* other = root.find_set(key);
    if (!other || (other->kind == Node::Kind::map && other->children.empty())) continue;
    culprit(node, *other)
        .fail(in_quotes(key) + " cannot go with 'eigenvalue': " + std::string(reason));
  }
}

void require_fissile_material(const Node& node, const Scenario& scenario) {
  for (const Material* material : materials_in(scenario.geometry, scenario.materials)) {
    if (is_fissile(*material)) return;
  }
  node.fail(
      is_continuous(scenario)
          ? "'eigenvalue' needs a nuclide that fissions in the geometry"
          : "'eigenvalue' needs a fissile material, with 'nu_fission' above 0, in the geometry");
}

/// Makes `scenario`, which has its geometry already, a criticality run, and sets its histories and
/// batch size. `root` holds `node`.
void read_eigenvalue(const Node& node, const Fields& root, Scenario& scenario,
                     const Context& context) {
  refuse_beside_eigenvalue(node, root);
  const Fields fields(node, keys::eigenvalue());
  Eigenvalue& eigenvalue = scenario.eigenvalue.emplace();
  fields.read_plain(eigenvalue, scenario);
  const Node* given = fields.find("inactive");
  if (!given) eigenvalue.inactive = eigenvalue.generations / 5;
  const std::uint64_t generations = eigenvalue.generations, inactive = eigenvalue.inactive;
  if (given && inactive + 2 > generations) {
    culprit(fields.require("generations"), *given)
        .fail("'generations' (" + std::to_string(generations) + ") counts the 'inactive' ones (" +
              std::to_string(inactive) + ") too, and must leave at least 2 for an error");
  }
  if (scenario.histories > max_generation_size) {
    root.require("histories")
        .fail_expecting("at most " + std::to_string(max_generation_size),
                        "with 'eigenvalue' it counts those of one generation");
  }
  if (!context.is_outline()) require_fissile_material(node, scenario);
  scenario.batch_size = scenario.histories;
  scenario.batch_size_was_given = true;
  scenario.histories *= generations - inactive;
}

void read_particle(const Fields& fields, Scenario& scenario, const Context& context) {
  fields.read_first("particle", scenario, scenario);
  if (scenario.particle != Particle::xray || has_xray_data() || context.is_outline()) return;
  fields.require("particle")
      .fail(
          "this build has no X-ray data; install libxrl-dev and python-fisx-common, and build "
          "again");
}

void check_batch_size(const Node& node, const Scenario& scenario) {
  const std::uint64_t least = (scenario.histories + max_batches - 1) / max_batches;
  if (scenario.batch_size >= least) return;
  node.fail_expecting("at least " + std::to_string(least),
                      "a run has at most " + std::to_string(max_batches) + " batches");
}

void read_rng(const Node& node, Scenario& scenario, Context& context) {
  const Fields fields(node, keys::random_numbers());
  fields.read_plain(scenario, scenario);
  const Node* seed = fields.find("seed");
  if (!seed) return;
  const std::vector<keys::Type>& forms = fields.type_of("seed").parts;
  if (!seed->text.empty() && seed->text.find_first_of("0123456789") == std::string::npos) {
    read_choice(*seed, forms.back().words);
    scenario.seed = context.remembered(*seed, [] {  // All the points of a sweep share it.
      std::random_device entropy;
      return std::uniform_int_distribution<std::uint64_t>()(entropy);
    });
    scenario.seed_was_drawn = true;
  } else {
    scenario.seed = read_count(*seed, forms.front().least, forms.front().most);
  }
}

void read_units(const Node& node, Scenario& scenario) {
  const Fields fields(node, keys::units());
  if (const Node* length = fields.find("length")) scenario.length_unit = read_length_unit(*length);
  fields.read_plain(scenario, scenario);
}

void check_roulette(const Node& node, const Roulette& roulette) {
  const Fields fields(node, *keys::scenario()["roulette"].type.section);
  const Node* below = fields.find("below");
  const Node* survival = fields.find("survival");
  if (roulette.below > roulette.survival) {
    culprit(survival ? *survival : node, below ? *below : node)
        .fail("roulette's 'below' (" + number_text(roulette.below) +
              ") cannot exceed its 'survival' (" + number_text(roulette.survival) +
              "), or a survivor would weigh more than a new history");
  }
}

/// Reads the keys that depend on no other section.
void read_settings(const Fields& fields, Scenario& scenario, Context& context) {
  read_particle(fields, scenario, context);
  if (const Node* units = fields.find("units")) read_units(*units, scenario);
  fields.read_plain(scenario, scenario);
  const Node* batch_size = fields.find("batch_size");
  scenario.batch_size_was_given = batch_size != nullptr;
  if (batch_size) check_batch_size(*batch_size, scenario);
  if (const Node* rng = fields.find("rng")) read_rng(*rng, scenario, context);
  if (const Node* roulette = fields.find("roulette")) check_roulette(*roulette, scenario.roulette);
  scenario.doppler_was_given = fields.find("doppler") != nullptr;
  scenario.bremsstrahlung_was_given = fields.find("bremsstrahlung") != nullptr;
}

void read_spectra(const Fields& fields, Scenario& scenario, Context& context) {
  if (scenario.particle != Particle::optical) return;
  scenario.wavelength = context.wavelength;
  if (const Node* absorbers = fields.find_set("absorbers"))
    scenario.absorbers = read_absorbers(*absorbers, scenario, context);
}

/// A scenario with a CT scan needs no `materials`, since the scan brings its tissues.
void read_all_materials(const Fields& fields, Scenario& scenario, Context& context) {
  const Node* geometry = fields.find("geometry");
  const bool has_tissues =
      geometry && scenario.particle == Particle::xray && needs_ct_tissues(*geometry);
  if (!has_tissues || fields.find_set("materials"))
    scenario.materials = read_materials(fields.require("materials"), scenario, context);
  if (has_tissues) add_ct_tissues(scenario.materials);
  if (scenario.particle == Particle::optical) read_emitted_bands(fields, scenario, context);
}

void read_any_sources(const Fields& fields, const Optodes& optodes, Scenario& scenario,
                      const Snapper& snapper, Context& context) {
  if (const Node* sources = optodes.find("sources")) {
    if (fields.find_set("source")) fields.refuse_both("source", "sources");
    read_sources(*sources, scenario, snapper, context);
  } else if (const Node* source = fields.find("source")) {
    read_source(optodes.find("source") ? *optodes.find("source") : *source, scenario, snapper,
                context);
  } else if (const Node* particle = fields.find("particle")) {
    set_default_emission(particle->location, scenario, scenario.source);
  }
}

/// Reads the sources and the detectors, or the probe that stands for them.
void read_optodes(const Node& root, const Fields& fields, Scenario& scenario, Context& context) {
  const Snapper snapper(fields.require("geometry"), scenario.geometry, context);
  const Optodes optodes(root, fields, scenario, context);
  read_any_sources(fields, optodes, scenario, snapper, context);
  if (const Node* detectors = optodes.find("detectors"))
    scenario.detectors = read_detectors(*detectors, scenario, snapper);
  optodes.complete(scenario, context);
}

bool sweeps_time_limit(const Fields& fields) {
  const Node* cutoff = fields.find("cutoff");
  return cutoff && std::ranges::any_of(cutoff->children, [](const Node& entry) {
           return entry.swept && same_in_any_case(entry.key, "time");
         });
}

void read_detection(const Fields& fields, Scenario& scenario) {
  if (const Node* times = fields.find_set("detector_times")) {
    read_detector_times(*times, scenario);
  } else if (!scenario.detectors.empty() && !has_groups(scenario)) {
    // Every point of a sweep must have the same bins.
    scenario.detector_times = default_detector_times(
        sweeps_time_limit(fields) ? infinity : scenario.cutoff.time, is_continuous(scenario));
  }
  if (const Node* records = fields.find("records")) {
    if (scenario.records && scenario.detectors.empty())
      records->fail("'records' needs 'detectors'");
    if (scenario.records && scenario.eigenvalue)
      records->fail("'records' cannot go with 'eigenvalue', whose generations may be run again");
  }
}

/// Makes the checks that need several sections.
void check_whole_scenario(const Node& root, const Fields& fields, const Scenario& scenario,
                          Context& context) {
  if (const Node* edges = fields.find_set("group_edges"))
    refuse_without_groups(*edges, "leave it out", scenario);
  check_source_energies(fields.find("source") ? *fields.find("source") : root, scenario, context);
  check_cell_set(fields, scenario, context);
  if (scenario.particle == Particle::optical) {
    check_optical_materials(fields.require("materials"), scenario, context);
    check_fluorescence(fields, scenario, context);
  }
  check_tracking(fields.require("geometry"), scenario);
}

/// Each needs the other. The summary that `until` names has more values with splitting, and
/// steering takes its targets from `until`.
void read_until_and_splitting(const Fields& fields, Scenario& scenario, Context& context) {
  const Node* splitting = fields.find_set("splitting");
  if (splitting && is_analogue(scenario))
    splitting->fail(
        "'splitting' cannot go with a 'pulse_height', which needs every history to be one real "
        "photon");
  if (splitting) scenario.splitting.emplace();
  if (const Node* until = fields.find_set("until"))
    scenario.until = read_until(*until, scenario, context);
  if (splitting) scenario.splitting = read_splitting(*splitting, scenario, context);
}

bool sweeps_histories(const Scenario& study) {
  return study.sweep && std::ranges::any_of(study.sweep->axes, [](const SweepAxis& axis) {
           return std::ranges::count(axis.columns, "histories", &SweepColumn::name) > 0;
         });
}

void put_histories(MapWriter& out, const Scenario& scenario) {
  if (scenario.eigenvalue) {
    out.put("histories", std::to_string(scenario.batch_size));
    out.put("eigenvalue", MapWriter(keys::eigenvalue(), *scenario.eigenvalue, scenario).flow());
  }
  if (scenario.eigenvalue || (!scenario.batch_size_was_given && sweeps_histories(scenario)))
    out.omit("batch_size");
}

void put_rng_and_units(MapWriter& out, const Scenario& scenario) {
  MapWriter rng(keys::random_numbers(), scenario, scenario);
  rng.put("seed", std::to_string(scenario.seed));
  out.put("rng", rng.flow());
  MapWriter units(keys::units(), scenario, scenario);
  units.put("length", scenario.length_unit.name);
  out.put("units", units.flow());
}

}  // namespace

Scenario read_root(const Node& root, Context& context) {
  const Fields fields(root, keys::scenario());
  Scenario scenario;
  read_settings(fields, scenario, context);
  read_spectra(fields, scenario, context);
  read_nuclear_data(fields, scenario, context);
  read_all_materials(fields, scenario, context);
  if (scenario.cutoff.time < infinity)
    refuse_with_groups(fields.require("cutoff"), "'time'", "speeds", scenario);
  const Node& geometry = fields.require("geometry");
  scenario.geometry = read_geometry(geometry, scenario, context);
  fields.refuse_other_particles(scenario.particle);
  prepare_blood_maps(geometry, scenario, context);
  if (const Node* eigenvalue = fields.find_set("eigenvalue"))
    read_eigenvalue(*eigenvalue, fields, scenario, context);
  read_optodes(root, fields, scenario, context);
  read_detection(fields, scenario);
  if (const Node* tallies = fields.find_set("tallies")) read_tallies(*tallies, scenario, context);
  if (has_groups(scenario)) read_group_edges(fields, scenario, context);
  check_whole_scenario(root, fields, scenario, context);
  read_until_and_splitting(fields, scenario, context);
  if (!scenario.batch_size_was_given) scenario.batch_size = default_batch_size(scenario);
  return scenario;
}

}  // namespace mcsim::scenario_io

namespace mcsim {

std::string scenario_text(const Scenario& scenario) {
  using namespace scenario_io;
  MapWriter out(keys::scenario(), scenario, scenario);
  put_histories(out, scenario);
  put_rng_and_units(out, scenario);
  if (is_written_as_given(scenario) && !scenario.wavelengths.empty()) {
    out.put("wavelengths", list_text(scenario.wavelengths));
  } else if (scenario.wavelength > 0) {
    out.put("wavelengths", list_text(std::array{scenario.wavelength}));
  }
  out.put("emission_wavelengths", emission_wavelengths_text(scenario));
  out.put("absorbers", absorbers_text(scenario));
  if (is_continuous(scenario)) out.put("nuclear_data", yaml_string(scenario.nuclear_data));
  if (has_groups(scenario)) {
    MapWriter cutoff(*keys::scenario()["cutoff"].type.section, scenario.cutoff, scenario);
    cutoff.omit("time");
    out.put("cutoff", cutoff.flow());
  }
  out.put("materials", materials_text(scenario));
  out.put("group_edges", group_edges_text(scenario));
  out.put("geometry", geometry_text(scenario));
  put_sources_and_probe(out, scenario);
  if (scenario.detectors.empty()) {
    out.omit("records");
  } else {
    out.put("detectors", detectors_text(scenario));
    if (!has_groups(scenario))
      out.put("detector_times", axis_text(scenario.detector_times, scenario));
  }
  out.put("tallies", tallies_text(scenario));
  if (scenario.splitting) out.put("splitting", splitting_text(*scenario.splitting, scenario));
  if (scenario.until) out.put("until", until_text(*scenario.until, scenario));
  if (scenario.sweep) out.put("sweep", sweep_text(scenario));
  return out.block().substr(1) + "\n";
}

}  // namespace mcsim
