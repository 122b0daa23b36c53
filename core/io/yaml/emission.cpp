#include "core/io/yaml/emission.hpp"

#include "core/io/yaml/given.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/shares.hpp"
#include "core/io/yaml/spectrum.hpp"
#include "core/io/yaml/spectrum_file.hpp"

namespace mcsim::scenario_io {
namespace {

std::vector<double> read_group_shares(const Node& node, std::size_t groups) {
  if (node.kind != Node::Kind::list || node.children.size() != groups) {
    node.fail_expecting("a list of " + std::to_string(groups),
                        "give the fraction in each of the materials' groups, fastest first");
  }
  const std::vector<double> weights = read_quantities(node, Dimension::none, {}, source_weights);
  if (sum_of(weights) == 0) node.fail("'groups' needs at least one fraction above 0");
  return shares_of(weights);
}

}  // namespace

bool read_emission(const Fields& fields, const Scenario& scenario, Context& context,
                   Source& source) {
  const Node* given = nullptr;
  for (const std::string_view key : {"energy", "spectrum", "groups"}) {
    const Node* node = fields.find_set(key);
    if (!node) continue;
    require_particle(key == "groups" ? Particle::neutron : Particle::xray, scenario.particle, *node,
                     node->label());
    if (given) fields.refuse_both("energy", "spectrum");
    given = node;
  }
  if (!given) return false;
  const std::string key = lower_case(given->key);
  if (key == "groups") {
    source.groups = read_group_shares(*given, group_count(scenario));
  } else if (key == "energy") {
    source.spectrum = read_line_energy(*given);
  } else {
    source.spectrum = context.remembered(*given, [&] { return read_spectrum(*given, context); });
  }
  if (is_swept(*given)) source.swept_emission = key + ": " + text_if_swept(*given);
  return true;
}

void set_default_emission(const Location& location, const Scenario& scenario, Source& source) {
  if (scenario.particle == Particle::xray)
    location.fail("a source of X-rays needs an 'energy' or a 'spectrum'");
  if (scenario.particle != Particle::neutron) return;
  source.groups.assign(group_count(scenario), 0);
  source.groups.front() = 1;
}

std::string emission_text(const Source& source) {
  if (!source.spectrum.bins.empty()) return spectrum_text(source.spectrum);
  return source.groups.empty() ? "" : "groups: " + list_text(source.groups);
}

}  // namespace mcsim::scenario_io
