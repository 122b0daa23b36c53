#include "core/io/yaml/eigenvalue.hpp"

#include <utility>

#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/shares.hpp"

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
    if (sum_of(material->neutron.nu_fission) > 0) return;
  }
  node.fail("'eigenvalue' needs a fissile material, with 'nu_fission' above 0, in the geometry");
}

}  // namespace

void read_eigenvalue(const Node& node, const Fields& root, Scenario& scenario,
                     const Context& context) {
  require_particle(Particle::neutron, scenario.particle, node, node.label());
  refuse_beside_eigenvalue(node, root);
  const Fields fields(node, {"generations", "inactive"});
  const Node& all = fields.require("generations");
  const std::uint64_t generations = read_count(all, 2, max_generations);
  const Node* given = fields.find("inactive");
  const std::uint64_t inactive = given ? read_count(*given, 0, max_generations) : generations / 5;
  if (given && inactive + 2 > generations) {
    culprit(all, *given)
        .fail("'generations' (" + std::to_string(generations) + ") counts the 'inactive' ones (" +
              std::to_string(inactive) + ") too, and must leave at least 2 for an error");
  }
  if (scenario.histories > max_generation_size) {
    root.require("histories")
        .fail_expecting("at most " + std::to_string(max_generation_size),
                        "with 'eigenvalue' it counts those of one generation");
  }
  if (!context.is_outline()) require_fissile_material(node, scenario);
  scenario.eigenvalue = {generations, inactive};
  scenario.batch_size = scenario.histories;
  scenario.batch_size_was_given = true;
  scenario.histories *= generations - inactive;
}

}  // namespace mcsim::scenario_io
