// What a tally of a reaction rate has beyond other tallies.
#include <algorithm>

#include "core/io/yaml/nuclides.hpp"
#include "core/io/yaml/tallies.hpp"

namespace mcsim::scenario_io {
namespace {

bool any_nuclide(const Scenario& scenario,
                 const std::function<bool(const nuclear::NuclideData&)>& test) {
  return std::ranges::any_of(ingredients_of(scenario),
                             [&](const nuclear::Ingredient* one) { return test(*one->nuclide); });
}

void read_nuclide_bins(const Node& node, const Scenario& scenario, const Context& context,
                       Tally& tally) {
  refuse_with_groups(node, "the axis 'nuclide'", "nuclides", scenario);
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(tally.nuclides, name) == 0) tally.nuclides.push_back(name);
  };
  if (same_in_any_case(node.text, "all")) {
    for (const nuclear::Ingredient* one : ingredients_of(scenario)) add(one->nuclide->name);
    return;
  }
  for (const Node& item : items_of(&node)) {
    const std::string name = spelt(read_text(item, "a nuclide or an element"));
    add(name);
    const auto matches = [&](const nuclear::NuclideData& one) {
      return one.name == name || nuclear::element_of(one.name) == name;
    };
    if (!context.is_outline() && !any_nuclide(scenario, matches))
      item.fail("no material has " + in_quotes(name));
  }
  if (tally.nuclides.empty()) node.fail_expecting("'all', or a list of nuclides");
}

}  // namespace

void read_reaction_rate(const Fields& fields, const Scenario& scenario, Context& context,
                        Tally& tally) {
  const Node* const reaction = fields.find("reaction");
  const Node* const bins = fields.find("bins");
  const Node* const nuclides =
      bins && bins->kind == Node::Kind::map ? Fields(*bins, keys::bins()).find("nuclide") : nullptr;
  if (tally.score != Score::reaction_rate) {
    for (const Node* node : {reaction, nuclides}) {
      if (node) node->fail(node->label() + " needs 'score: reaction_rate'");
    }
    return;
  }
  const auto canonical =
      nuclear::canonical_reaction(lower_case(read_text(*reaction, "a reaction")));
  if (!canonical) {
    reaction->fail_expecting("one of " + joined(words(nuclear::Rate{})) +
                             ", a name such as '(n,2n)' in quotes, or an MT number");
  }
  tally.reaction = *canonical;
  const std::optional<nuclear::Rate> rate = nuclear::rate_named(tally.reaction);
  if (!rate || rate == nuclear::Rate::elastic)
    refuse_with_groups(*reaction, "the reaction " + in_quotes(reaction->text),
                       "cross section for it", scenario);
  const auto has_it = [&](const nuclear::NuclideData& one) {
    return !one.parts_of(std::stoi(tally.reaction)).empty();
  };
  if (!rate && !context.is_outline() && !any_nuclide(scenario, has_it))
    context.warn(reaction->location, "none of the nuclides has data for " +
                                         in_quotes(reaction->text) + ", so its rate is 0");
  if (nuclides) read_nuclide_bins(*nuclides, scenario, context, tally);
}

std::string nuclide_bins_text(const Tally& tally) {
  std::string text;
  for (const std::string& name : tally.nuclides) add_to_list(text, yaml_string(name));
  return text.empty() ? "" : "[" + text + "]";
}

}  // namespace mcsim::scenario_io
