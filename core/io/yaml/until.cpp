#include "core/io/yaml/until.hpp"

#include <algorithm>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim::scenario_io {
namespace {

struct Choice {
  std::string name;
  Watched watched;
  bool ends_in_users_name = false;

  [[nodiscard]] bool matches(std::string_view typed) const {
    return same_in_any_case(typed, name) &&
           (!ends_in_users_name || typed.ends_with(name.substr(name.find('.'))));
  }
};

/// Only the names matter here, and the axes could take more memory than there is.
Outputs outputs_without_bins(Scenario scenario) {
  for (Tally& tally : scenario.tallies) {
    tally.axes.clear();
    tally.pairs.clear();
  }
  scenario.detector_times = {AxisKind::t, 1, 0, 1, {}};
  return describe_outputs(scenario);
}

std::vector<Choice> choices_of(const Scenario& scenario) {
  std::vector<Choice> choices;
  const auto add = [&](const Watched& watched, bool ends_in_users_name) {
    choices.push_back({watched_name(watched, scenario), watched, ends_in_users_name});
  };
  const Outputs outputs = outputs_without_bins(scenario);
  for (const Output& output : outputs.summary) add({true, output.name, {}}, false);
  for (std::size_t index = 0; index < outputs.tallies.size(); ++index) {
    add({false, outputs.tallies[index].name, {}}, index < scenario.tallies.size());
  }
  for (std::uint32_t index = 0; index < scenario.detectors.size(); ++index)
    add({false, "detectors", index}, true);
  if (!scenario.detectors.empty())
    choices.push_back({"tallies.detectors", {false, "detectors", {}}});
  return choices;
}

Watched read_watched(const Node& node, const std::vector<Choice>& choices) {
  const std::string& typed = node.scalar("a name such as summary.reflected");
  std::vector<std::string_view> names;
  for (const Choice& choice : choices) {
    if (choice.matches(typed)) return choice.watched;
    names.push_back(choice.name);
  }
  // A bare "reflected" is nearer to the right name's end than to the whole of any.
  const auto whole = std::ranges::find_if(
      names, [&](std::string_view name) { return name.ends_with("." + typed); });
  if (whole != names.end()) names = {*whole};
  node.fail(unknown_word("result", typed, names));
}

std::vector<Watched> read_all_watched(const Node& node, const Scenario& scenario) {
  const std::vector<Choice> choices = choices_of(scenario);
  if (node.kind != Node::Kind::list) return {read_watched(node, choices)};
  if (node.children.empty()) node.fail("'of' needs at least one result");
  std::vector<Watched> watched;
  watched.reserve(node.children.size());
  for (const Node& item : node.children) watched.push_back(read_watched(item, choices));
  return watched;
}

}  // namespace

Until read_until(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, {"relative_error", "of", "above"});
  const Node& error = fields.require("relative_error");
  const Node& of = fields.require("of");
  Until until;
  until.relative_error = read_number(error, {});
  if (until.relative_error <= 0 || until.relative_error >= 1) {
    error.fail_expecting("above 0 and below 1", "0.01 is 1%");
  }
  until.of = context.remembered(of, [&] { return read_all_watched(of, scenario); });
  if (const Node* above = fields.find("above")) until.above = read_number(*above, {0, 1});
  return until;
}

std::string watched_name(const Watched& watched, const Scenario& scenario) {
  if (watched.in_summary) return "summary." + watched.name;
  if (watched.detector) return "detectors." + scenario.detectors[*watched.detector].name;
  return watched.name == "detectors" ? watched.name : "tallies." + watched.name;
}

}  // namespace mcsim::scenario_io
