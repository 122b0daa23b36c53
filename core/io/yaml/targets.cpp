#include "core/io/yaml/targets.hpp"
#include "core/scenario/study.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/yaml/probe.hpp"
#include "core/io/yaml/source.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim::scenario_io {
namespace {

/// Such as "summary.transmitted".
std::string watched_name(const Watched& watched, const Scenario& scenario) {
  if (watched.in_summary) return "summary." + watched.name;
  if (watched.detector) return "detectors." + scenario.detectors[*watched.detector].name;
  return watched.name == "detectors" ? watched.name : "tallies." + watched.name;
}

/// A result that `until` can watch, and the name that chooses it.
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
    tally = {tally.name, tally.score, {}};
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
  if (node.children.empty()) node.fail(node.label() + " needs at least one result");
  std::vector<Watched> watched;
  watched.reserve(node.children.size());
  for (const Node& item : node.children) watched.push_back(read_watched(item, choices));
  return watched;
}

std::string watched_text(const std::vector<Watched>& all, const Scenario& scenario) {
  std::string names;
  for (const Watched& watched : all)
    add_to_list(names, yaml_string(watched_name(watched, scenario)));
  return "[" + names + "]";
}

void check_separation(const Node& node, const Until& until, const Scenario& scenario) {
  const auto is_all = [](const Watched& one) { return one.name == "detectors" && !one.detector; };
  if (std::ranges::none_of(until.of, is_all))
    node.fail("'max_separation' chooses among the readings, so 'of' must have 'detectors'");
  const auto is_near = [&](const OptodePair& pair) {
    return is_within(scenario.detectors[pair.detector], until.max_separation.value(),
                     source_numbered(scenario, pair.source));
  };
  if (std::ranges::none_of(channels_of(scenario), is_near))
    node.fail("no detector is this near to a source");
}

void require_depth(const Node& node, const Scenario& scenario) {
  const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
  if (!stack || stack->layers.back().thickness < infinity) return;
  const auto has_bins = [](const Tally& tally) {
    return !tally.axes.empty() || !tally.at.empty() || tally.panel || tally.camera ||
           tally.by_stokes;
  };
  if (scenario.until || !scenario.detectors.empty() ||
      std::ranges::any_of(scenario.tallies, has_bins))
    return;
  node.fail(
      "'splitting: auto' cannot tell how deep into an infinite layer to go; add a tally with 'z' "
      "bins, or give {z: [...], importance: [...]}");
}

std::vector<double> read_zone_edges(const Node& node, std::size_t zones, const LengthUnit& unit) {
  const bool only_inner = node.items().size() + 1 == zones && zones > 1;
  if (!only_inner && node.items().size() != zones + 1) {
    node.fail_expecting(
        "a list of " + std::to_string(zones + 1) + " edges, one more than 'importance' has",
        "or one fewer, for the edges between the zones only");
  }
  // Inner edges must leave room for the outer ones that are added below.
  const double reach = keys::splitting()["z"].type.item().range.most / (only_inner ? 2 : 1);
  std::vector<double> edges = read_quantities(node, Dimension::length, unit, {-reach, reach});
  for (std::size_t index = 1; index < edges.size(); ++index) {
    if (edges[index] > edges[index - 1]) continue;
    culprit(node.children[index - 1], node.children[index])
        .fail("'z' must rise, but " + number_text(edges[index]) + " follows " +
              number_text(edges[index - 1]));
  }
  if (only_inner) {  // Any outer edges will do, since the outer zones reach on without end.
    edges.insert(edges.begin(), edges.front() - std::max(1.0, std::abs(edges.front())));
    edges.push_back(edges.back() + std::max(1.0, std::abs(edges.back())));
  }
  return edges;
}

}  // namespace

Until read_until(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::until());
  Until until;
  fields.read_plain(until, scenario);
  const Node& of = fields.require("of");
  until.of = context.remembered(of, [&] { return read_all_watched(of, scenario); });
  if (const Node* separation = fields.find("max_separation"); separation && !context.is_outline())
    check_separation(*separation, until, scenario);
  return until;
}

std::string until_text(const Until& until, const Scenario& scenario) {
  MapWriter out(keys::until(), until, scenario);
  out.put("of", watched_text(until.of, scenario));
  return out.flow();
}

Splitting read_splitting(const Node& node, const Scenario& scenario, Context& context) {
  Splitting splitting;
  if (node.kind != Node::Kind::map) {
    if (!same_in_any_case(node.text, "auto"))
      node.fail_expecting("'auto', {toward: [...]} or {z: [...], importance: [...]}");
    require_depth(node, scenario);
    splitting.automatic = true;
  } else {
    const Fields fields(node, keys::splitting());
    fields.read_plain(splitting, scenario);
    splitting.swept_text = text_if_swept(node);
    if (const Node* toward = fields.find("toward")) {
      splitting.automatic = true;
      splitting.toward =
          context.remembered(*toward, [&] { return read_all_watched(*toward, scenario); });
    } else {
      splitting.edges =
          read_zone_edges(fields.require("z"), splitting.importance.size(), scenario.length_unit);
    }
  }
  if (splitting.automatic && !scenario.detectors.empty() && !context.is_outline() &&
      scenario.materials.size() > max_steered_materials) {
    node.fail("a steered run with detectors has at most " + std::to_string(max_steered_materials) +
              " materials; join some, or give their properties as 'maps'");
  }
  return splitting;
}

std::string splitting_text(const Splitting& splitting, const Scenario& scenario) {
  if (is_written_as_given(scenario) && !splitting.swept_text.empty()) return splitting.swept_text;
  if (!splitting.toward.empty())
    return "{toward: " + watched_text(splitting.toward, scenario) + "}";
  if (splitting.automatic) return "auto";
  MapWriter out(keys::splitting(), splitting, scenario);
  out.put("z", list_text(splitting.edges));
  return out.flow();
}

}  // namespace mcsim::scenario_io
