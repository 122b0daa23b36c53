#include "core/io/import/openmc/settings.hpp"

#include <algorithm>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;

bool is_among(std::string_view name, std::string_view names) {
  const std::vector<std::string_view> words = scenario_io::words_of(names, " ");
  return std::ranges::find(words, name) != words.end();
}

constexpr std::string_view translated_settings =
    "batches cross_sections cutoff eigenvalue energy_mode fixed_source generations_per_batch "
    "inactive particles ptables run_mode seed source temperature_default temperature_method";

/// They say only how OpenMC does its work and reports it, or belong to what is refused.
constexpr std::string_view idle_settings =
    "confidence_intervals delayed_photon_scaling electron_treatment energy_grid entropy "
    "entropy_mesh event_based log_grid_bins material_cell_offsets max_history_splits "
    "max_lost_particles max_particle_events max_particles_in_flight max_tracks "
    "max_write_lost_particles mesh no_reduce output plot_seed rel_max_lost_particles "
    "source_point source_rejection_fraction state_point stride tabular_legendre "
    "temperature_range temperature_tolerance trace trigger uniform_source_sampling verbosity "
    "weight_window_checkpoints weight_windows_on";

/// They change the noise, and no mean.
constexpr std::string_view steering_settings =
    "survival_biasing ufs_mesh weight_window_generators weight_windows weight_windows_file";

constexpr std::string_view output_settings =
    "collision_track ifp_n_generation surf_source_write track volume_calc write_initial_source";

/// Whether it asks for just what mcsim does anyway.
bool is_as_usual(const Element& setting) {
  if (is_among(setting.name, "create_delayed_neutrons create_fission_neutrons"))
    return flag_in(setting);
  if (is_among(setting.name,
               "photon_transport survival_biasing temperature_multipole write_initial_source"))
    return !flag_in(setting);
  if (setting.name == "resonance_scattering")
    return setting.find("enable") != nullptr && !is_on(setting, "enable");
  return setting.name == "free_gas_threshold" && number_in(setting) == 400;
}

void check_setting(const Element& setting, Output& out) {
  const std::string& name = setting.name;
  if (is_among(name, translated_settings) || is_among(name, idle_settings) || is_as_usual(setting))
    return;
  if (is_among(name, steering_settings)) {
    out.warn(setting, in_quotes(name) +
                          " is left out, which changes no mean; mcsim steers with `splitting`");
  } else if (is_among(name, output_settings)) {
    out.warn(setting, "the output that " + in_quotes(name) + " asks for is not written");
  } else if (name == "keff_trigger") {
    out.warn(setting, "'keff_trigger' is left out, so the run ends after 'batches'");
  } else {
    refuse(setting, "the setting " + in_quotes(name),
           name == "photon_transport" ? "mcsim follows a model's neutrons alone" : "");
  }
}

/// Old files have the counts within <eigenvalue> or <fixed_source>, and no <run_mode>.
const Element* read_mode(const Element& settings, Settings& read) {
  const Element* const mode = settings.find("run_mode");
  if (mode == nullptr) {
    read.is_eigenvalue = settings.find("fixed_source") == nullptr;
    const Element* const counts = settings.find(read.is_eigenvalue ? "eigenvalue" : "fixed_source");
    return counts != nullptr ? counts : &settings;
  }
  const std::string word = lower_case(mode->text);
  read.is_eigenvalue = word == "eigenvalue";
  if (!read.is_eigenvalue && word != "fixed source")
    refuse(*mode, "the run mode " + in_quotes(mode->text), "give 'eigenvalue' or 'fixed source'");
  return &settings;
}

void translate_counts(const Element& counts, const Settings& read, Output& out) {
  const auto count = [&](std::string_view name, double otherwise) {
    const Element* const given = counts.find(name);
    return given != nullptr ? static_cast<double>(id_in(*given)) : otherwise;
  };
  const Element& particles = counts.require("particles");
  const Element& batches = counts.require("batches");
  const double size = count("particles", 0), generations = count("generations_per_batch", 1);
  if (!read.is_eigenvalue) {
    out.add(particles, "histories: " + yaml_number(size * count("batches", 0)));
    return;
  }
  out.add(particles, "histories: " + yaml_number(size));
  out.add(batches, "eigenvalue: {generations: " + yaml_number(count("batches", 0) * generations) +
                       ", inactive: " + yaml_number(count("inactive", 0) * generations) + "}");
}

void translate_cutoff(const Element& cutoff, Settings& read, Output& out) {
  for (const Element& limit : cutoff.children) {
    if (is_among(limit.name, "energy energy_neutron") && number_in(limit) > 0)
      refuse(limit, "a cut-off of the neutrons' energy");
    if (limit.name != "time_neutron") continue;
    read.has_time_limit = true;
    out.add(limit, "cutoff: {time: " + yaml_number(number_in(limit)) + " s}");
  }
}

}  // namespace

Settings translate_settings(const Element& settings, Output& out) {
  for (const Element& setting : settings.children) check_setting(setting, out);
  Settings read;
  out.add(settings, "particle: neutron");
  out.add(settings, "units: {length: cm}");
  translate_counts(*read_mode(settings, read), read, out);
  if (const Element* mode = settings.find("energy_mode")) {
    read.has_groups = is_among(lower_case(mode->text), "mg multi-group");
    if (!read.has_groups && !is_among(lower_case(mode->text), "ce continuous-energy"))
      refuse(*mode, "the energy mode " + in_quotes(mode->text));
  }
  if (const Element* method = settings.find("temperature_method");
      method != nullptr && lower_case(method->text) != "nearest")
    refuse(*method, "the temperature method " + in_quotes(method->text), "give 'nearest'");
  if (const Element* usual = settings.find("temperature_default"))
    read.temperature = number_in(*usual);
  if (const Element* seed = settings.find("seed"))
    out.add(*seed, "rng: {seed: " + scenario_io::yaml_string(seed->text) + "}");
  if (const Element* tables = settings.find("ptables");
      tables && !read.has_groups && !flag_in(*tables))
    out.add(*tables, "probability_tables: false");
  if (const Element* cutoff = settings.find("cutoff")) translate_cutoff(*cutoff, read, out);
  return read;
}

}  // namespace mcsim::openmc
