#include "core/io/yaml/particle.hpp"

#include "core/data/xray_data.hpp"

namespace mcsim::scenario_io {

Particle read_particle(const Node* node, const Context& context) {
  const Particle particle = node ? read_enum<Particle>(*node) : Particle::optical;
  if (particle == Particle::xray && !has_xray_data() && !context.is_outline()) {
    node->fail(
        "this build has no X-ray data; install libxrl-dev and python-fisx-common, and build again");
  }
  return particle;
}

void require_particle(Particle owner, Particle particle, const Node& node, const std::string& what,
                      std::string_view reason) {
  if (particle == owner) return;
  node.fail(what + " needs 'particle: " + std::string(word_for(owner)) +
            "', but this scenario's particle is " + in_quotes(word_for(particle)) +
            (reason.empty() ? "" : "; " + std::string(reason)));
}

void refuse_keys_of(Particle owner, Particle particle, const Node& map, Words keys,
                    std::string_view reason) {
  if (particle == owner) return;
  for (const Node& entry : map.entries()) {
    if (find_in_any_case(entry.key, keys))
      require_particle(owner, particle, entry, entry.label(), reason);
  }
}

void refuse_time_of_neutrons(const Node* node, Particle particle) {
  if (!node || particle != Particle::neutron) return;
  node->fail(node->label() + " is not for neutrons, whose groups have no speeds");
}

}  // namespace mcsim::scenario_io
