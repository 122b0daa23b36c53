#include "core/io/yaml/tallies.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/io/yaml/instruments.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/polarisation.hpp"
#include "core/io/yaml/probe.hpp"
#include "core/io/yaml/source.hpp"
#include "core/setup/footprint.hpp"

namespace mcsim::scenario_io {
namespace {

std::vector<Coefficient> read_derivatives(const Node& node, Score score) {
  if (score == Score::jacobian)
    node.fail("a jacobian is a derivative already; choose its coefficient with 'of'");
  std::set<Coefficient> chosen;
  for (const Node& item :
       node.kind == Node::Kind::list ? std::span(node.children) : std::span(&node, 1))
    chosen.insert(read_enum<Coefficient>(item));
  return {chosen.begin(), chosen.end()};
}

Counted read_counts(const Node* node, Score score, Particle particle) {
  const Counting counting = info_of(score).counting;
  if (node && counting == Counting::particles_only)
    node->fail(std::string(word_for(score)) + " has no choice of 'counts'");
  if (!node)
    return particle == Particle::xray && counting >= Counting::particles_by_default
               ? Counted::particles
               : Counted::energy;
  const auto counts = read_enum<Counted>(*node);
  if (counts == Counted::particles && !has_choice_of_counts(info_of(score)))
    node->fail(std::string(word_for(score)) +
               " counts the energy that is deposited, not particles");
  return counts;
}

void read_points(const Node& node, const Scenario& scenario, Tally& tally) {
  if (!keys::has_points(tally.score))
    node.fail(std::string("only fluence ") +
              (scenario.particle == Particle::optical
                   ? ""
                   : "and the doses that follow from it, such as kerma, ") +
              "can be scored 'at' points");
  for (const Axis& axis : tally.axes) {
    if (info_of(axis.kind).rank < info_of(AxisKind::material).rank && axis.kind != AxisKind::region)
      continue;
    node.fail("a tally 'at' points has no " + in_quotes(word_for(axis.kind)) +
              " bins; it can have those of time, energy, group or band");
  }
  if (scenario.particle == Particle::optical && tally.radius == 0)
    node.fail("light is averaged over a sphere about each point, so this tally needs a 'radius'");
  const std::vector<Node>& items = node.items();
  if (items.empty() || items.size() > max_tally_points)
    node.fail_expecting("a list of 1 to " + std::to_string(max_tally_points) + " points");
  const bool is_one = items.front().kind == Node::Kind::scalar;
  for (const Node& item : is_one ? std::span(&node, 1) : std::span(items))
    tally.at.push_back(read_point(item, Dimension::length, scenario.length_unit));
}

void require_fission_data(const Node& node, const Scenario& scenario) {
  for (const Material& material : scenario.materials) {
    if (material.neutron.fission.empty() && sum_of(material.neutron.nu_fission) > 0) {
      node.fail("the score " + in_quotes(node.text) + " needs the cross section 'fission' of " +
                in_quotes(material.name) + ", which has only 'nu_fission'");
    }
  }
}

void check_tally_suits_scenario(const Node& node, const Fields& fields, const Tally& tally,
                                const Scenario& scenario) {
  if (const Node* of = fields.find("of"); of && tally.score != Score::jacobian)
    of->fail("only a jacobian has 'of'; give other scores 'derivatives'");
  if (tally.score == Score::reading && scenario.detectors.empty())
    fields.require("score").fail("a reading needs 'detectors'");
  if (needs_ledger(tally) && scenario.materials.size() > max_ledger_materials) {
    node.fail("with the tally " + node.label() + " a scenario has at most " +
              std::to_string(max_ledger_materials) +
              " materials; join some, or give their properties as 'maps'");
  }
}

/// Only a Jacobian has any.
std::vector<OptodePair> read_tally_pairs(const Fields& fields, Score score,
                                         const Scenario& scenario) {
  const Node* pairs = fields.find("pairs");
  if (!info_of(score).is_replayed) {
    if (pairs) pairs->fail("only a jacobian has 'pairs'");
    return {};
  }
  if (scenario.detectors.empty()) fields.require("score").fail("a jacobian needs 'detectors'");
  return pairs ? read_pairs(*pairs, scenario) : channels_of(scenario);
}

Tally read_tally(const Node& node, const Scenario& scenario, Context& context) {
  if (node.key == "detectors" || node.key.starts_with("detector_")) {
    node.fail("the tally name " + node.label() +
              " is reserved, like 'detectors' and all that start with 'detector_'");
  }
  const Fields fields(node, keys::tally());
  Tally tally;
  tally.name = node.key;
  fields.read_plain(tally, scenario);
  require_particles(info_of(tally.score).particles, scenario.particle, fields.require("score"),
                    "the score " + in_quotes(word_for(tally.score)));
  fields.refuse_other_particles(scenario.particle);
  read_instruments(fields, scenario, context, tally);
  tally.counts = read_counts(fields.find("counts"), tally.score, scenario.particle);
  read_reaction_rate(fields, scenario, context, tally);
  if (needs_fission_data(tally)) require_fission_data(fields.require("score"), scenario);
  if (const Node* bins = fields.find("bins")) read_bins(*bins, scenario, tally);
  read_stokes_bins(fields, scenario, tally);
  if (const Node* at = fields.find("at")) read_points(*at, scenario, tally);
  if (const Node* derivatives = fields.find("derivatives"))
    tally.derivatives = read_derivatives(*derivatives, tally.score);
  check_tally_suits_scenario(node, fields, tally, scenario);
  tally.pairs = read_tally_pairs(fields, tally.score, scenario);
  return tally;
}

/// `added` is the node of the bins that the scenario was given last.
void check_bin_limit(const Node& added, const Scenario& scenario) {
  const auto [bins, bytes] = largest_load(scenario);
  if (bins <= static_cast<double>(max_bins)) return;
  added.fail("with " + added.label() + " the tallies have " + number_text(bins) +
             " bins, which would need " + format_bytes(bytes) + " of memory; the limit is " +
             std::to_string(max_bins) + " bins");
}

std::string tally_text(const Tally& tally, const Scenario& scenario) {
  MapWriter out(keys::tally(), tally, scenario);
  if (has_choice_of_counts(info_of(tally.score)))
    out.put("counts", std::string(word_for(tally.counts)));
  out.put("bins", bins_text(tally, scenario));
  out.put("reaction", tally.reaction);
  put_instruments(out, tally, scenario);
  out.put("analyzer", analyser_text(tally.analyser));
  std::string points;
  for (const Point& point : tally.at) points += item_text(list_text(point));
  out.put("at", points);
  std::string derivatives;
  for (const Coefficient by : tally.derivatives) add_to_list(derivatives, word_for(by));
  if (!derivatives.empty()) out.put("derivatives", "[" + derivatives + "]");
  if (info_of(tally.score).is_replayed) out.put("pairs", pairs_text(tally.pairs, scenario));
  return out.block();
}

}  // namespace

void read_tallies(const Node& node, Scenario& scenario, Context& context) {
  for (const Node* entry : named_entries(node, keys::scenario()["tallies"].type.most)) {
    scenario.tallies.push_back(read_tally(*entry, scenario, context));
    check_bin_limit(*entry, scenario);
  }
}

std::string tallies_text(const Scenario& scenario) {
  std::string text;
  for (const Tally& tally : scenario.tallies)
    text += entry_text(yaml_string(tally.name), tally_text(tally, scenario));
  return text.empty() ? "{}" : text;
}

void read_detector_times(const Node& node, Scenario& scenario) {
  const Axis axis = read_axis(node, AxisKind::t, scenario);
  if (scenario.detectors.empty()) return;  // So that --set can drop the detectors alone.
  scenario.detector_times = axis;
  check_bin_limit(node, scenario);
}

}  // namespace mcsim::scenario_io
