#include "core/io/yaml/phase.hpp"

namespace mcsim::scenario_io {
namespace {

/// Returns a phase function of the right kind, whose parameters are not yet set.
Phase read_kind_of_phase(const Node& node) {
  const keys::Section& rows = keys::phase();
  const bool is_map = node.kind == Node::Kind::map;
  const Words type_names = rows["type"].type.words;
  const std::size_t type =
      read_choice(is_map ? Fields(node, rows).require("type") : node, type_names);
  const Words bare = keys::material(Particle::optical)["phase"].type.parts.front().words;
  if (!is_map && !find_in_any_case(node.text, bare)) {
    node.fail("this phase function has parameters; write {type: " + std::string(type_names[type]) +
              ", ...}");
  }
  return std::array<Phase, std::variant_size_v<Phase>>{
      HenyeyGreenstein{}, TwoTerm{}, Gegenbauer{}, Rayleigh{}, PhaseTable{}, Mie{}}[type];
}

Fields fields_of_phase(const Node& node, const Phase& kind) {
  return {node, keys::phase(), keys::phase().names_for(keys::types(kind.index()))};
}

}  // namespace

std::pair<std::shared_ptr<const Phase>, double> read_phase(const Node& node, double index,
                                                           const AtWavelength& light) {
  Phase phase = read_kind_of_phase(node);
  // Spheres depend on more than their own keys, so their tables are remembered by value.
  if (std::holds_alternative<Mie>(phase)) {
    const Mie mie = read_mie(fields_of_phase(node, phase), index, light);
    return {std::make_shared<const Phase>(mie), mie.table->mean_cosine};
  }
  return light.context.remembered(node, [&] {
    if (node.kind == Node::Kind::map) {
      const Fields fields = fields_of_phase(node, phase);
      if (std::holds_alternative<PhaseTable>(phase))
        phase = read_phase_table(fields, light.context);
      fields.read_plain(phase, light.scenario);
    }
    const bool is_plain = std::holds_alternative<HenyeyGreenstein>(phase);
    return std::pair(std::make_shared<const Phase>(phase),
                     is_plain ? 0 : phase_steps(phase).mean_cosine());
  });
}

std::string phase_text(const Phase& phase, const GivenOptics* makeup, const Scenario& scenario) {
  MapWriter out(keys::phase(), phase, scenario);
  out.put("type", std::string(keys::phase()["type"].type.words[phase.index()]));
  if (const auto* table = std::get_if<PhaseTable>(&phase)) put_phase_table(out, *table);
  if (const auto* mie = std::get_if<Mie>(&phase)) put_mie(out, *mie, scenario);
  if (makeup && makeup->amount_is_in_phase)
    out.put(makeup->amount_key, amount_text(*makeup, scenario));
  return out.flow();
}

}  // namespace mcsim::scenario_io
