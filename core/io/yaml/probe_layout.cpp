// The optodes and channels of a probe, from its files and from the keys that add to them.
#include "core/io/yaml/probe_layout.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace mcsim::scenario_io {
namespace {

using probe_io::ProbeFile;

ProbeFile read_named_files(const std::filesystem::path& file, probe_io::BidsFiles bids,
                           bool wants_channels) {
  if (file.empty() || !probe_io::is_snirf(file)) {
    if (!file.empty()) probe_io::assign_bids_file(file, bids);
    return probe_io::read_bids(bids, wants_channels);
  }
  ProbeFile read = probe_io::read_snirf(file);
  if (!bids.channels.empty()) probe_io::read_bids_channels(bids.channels, read);
  if (!bids.coordsystem.empty()) probe_io::read_bids_coordinates(bids.coordsystem, read);
  return read;
}

/// With '_' for what a scenario's names cannot hold.
std::string as_name(std::string label) {
  const bool is_text = is_utf8(label);
  for (char& letter : label) {
    if (letter == '.' || letter == '/' || is_control(letter) || (!is_text && (letter & 0x80) != 0))
      letter = '_';
  }
  return label.size() < keys::max_name_bytes ? label : "";
}

/// They are numbered after `letter` unless each has a label of its own.
std::vector<ProbeOptode> named_optodes(const std::vector<probe_io::Optode>& optodes, char letter) {
  std::vector<ProbeOptode> named;
  std::set<std::string> names{""};
  for (const auto& [label, position] : optodes) {
    named.push_back({as_name(label), position});
    names.insert(named.back().name);
  }
  for (std::size_t place = 0; place < named.size() && names.size() <= named.size(); ++place)
    named[place].name = letter + std::to_string(place + 1);
  return named;
}

/// Some files number both kinds from 1.
void tell_kinds_apart(ProbeLayout& layout) {
  const auto is_detector = [&](const ProbeOptode& source) {
    return std::ranges::count(layout.detectors, source.name, &ProbeOptode::name) > 0;
  };
  if (std::ranges::none_of(layout.sources, is_detector)) return;
  for (ProbeOptode& source : layout.sources) source.name.insert(0, "S");
  for (ProbeOptode& detector : layout.detectors) detector.name.insert(0, "D");
}

/// `node` is a map from names to places, or a list of places that are their own names.
void put_on_head(const Node& node, std::string_view kind, bool has_file, Head& head,
                 std::vector<ProbeOptode>& optodes) {
  const auto put = [&](const std::string& name, const Node& place) {
    check_name(name, place.location);
    if (!has_file && std::ranges::count(optodes, name, &ProbeOptode::name) == 0)
      optodes.push_back({name, std::nullopt});
    ProbeOptode& optode = optodes[index_of_name(optodes, name, kind, place.location)];
    if (optode.in_world) place.fail(in_quotes(name) + " is repeated");
    optode = {name, std::nullopt, head.read_place(place)};
  };
  if (node.kind == Node::Kind::list) {
    for (const Node& item : node.children) put(item.scalar("a position such as C3"), item);
  } else {
    for (const Node* entry : named_entries(node, max_detectors)) put(entry->key, *entry);
  }
}

/// A file that lacks 3-D positions may call its optodes after those of the 10-20 system. It must
/// call all of them so, since T3 may also be just a third transmitter.
void put_by_own_names(Head& head, ProbeLayout& layout) {
  std::vector<ProbeOptode*> lacking;
  for (auto* optodes : {&layout.sources, &layout.detectors}) {
    for (ProbeOptode& optode : *optodes) {
      if (optode.in_world) continue;
      if (!usual_landmark_name(optode.name)) return;
      if (!optode.in_file || layout.file->is_2d) lacking.push_back(&optode);
    }
  }
  for (ProbeOptode* optode : lacking) {
    if (const auto place = head.find(optode->name)) *optode = {optode->name, std::nullopt, place};
  }
}

bool lacks_position(const ProbeOptode& optode) { return !optode.in_file && !optode.in_world; }

/// Leaves out the optodes that have no position and are in no channel. `own` is their index in one.
void drop_unplaced(const Node& node, std::uint32_t OptodePair::*own, const std::string& kind,
                   std::vector<ProbeOptode>& optodes, std::vector<OptodePair>& channels,
                   Context& context) {
  for (auto place = static_cast<std::uint32_t>(optodes.size()); place-- > 0;) {
    if (!lacks_position(optodes[place])) continue;
    const std::string fault =
        "the " + kind + " " + in_quotes(optodes[place].name) + " has no position";
    if (std::ranges::count(channels, place, own) > 0)
      node.fail(fault + " in the file; give it one in the probe's '" + kind + "s'");
    context.warn(node.location, fault + " and is in no channel, so it is left out");
    optodes.erase(optodes.begin() + place);
    for (OptodePair& channel : channels) channel.*own -= channel.*own > place ? 1 : 0;
  }
}

void require_positions(const Node& node, ProbeLayout& layout, Context& context) {
  if (std::ranges::all_of(layout.sources, lacks_position) &&
      std::ranges::all_of(layout.detectors, lacks_position)) {
    node.fail(
        "the probe has no 3-D positions: the file's are absent, zero or n/a. Give the head's "
        "'landmarks', and each optode a 10-20 position in the probe's 'sources' and 'detectors', "
        "as in {" +
        layout.sources.front().name + ": C3}");
  }
  drop_unplaced(node, &OptodePair::source, "source", layout.sources, layout.channels, context);
  drop_unplaced(node, &OptodePair::detector, "detector", layout.detectors, layout.channels,
                context);
}

std::vector<OptodePair> distinct_pairs(std::vector<OptodePair> pairs) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  std::vector<OptodePair> distinct;
  for (const OptodePair& pair : pairs) {
    if (seen.emplace(pair.source, pair.detector).second) distinct.push_back(pair);
  }
  return distinct;
}

void check_optode_counts(const Node& node, const ProbeLayout& layout) {
  if (layout.sources.empty() || layout.detectors.empty())
    node.fail("a probe needs a 'file', or its own 'sources' and 'detectors'");
  if (layout.sources.size() > max_sources || layout.detectors.size() > max_detectors) {
    node.fail("a probe has at most " + std::to_string(max_sources) + " sources and " +
              std::to_string(max_detectors) + " detectors");
  }
}

}  // namespace

std::shared_ptr<const ProbeFile> read_probe_files(const Fields& probe, Context& context) {
  probe.refuse_conflicts();
  const Node* const channels = probe.find("channels");
  const bool lists_channels = channels && channels->kind == Node::Kind::list;
  const Node* first = nullptr;
  const auto path_of = [&](const Node* node) {
    if (!first) first = node;
    return node ? read_path(*node, context.folder()) : std::filesystem::path();
  };
  const std::filesystem::path file = path_of(probe.find("file"));
  const probe_io::BidsFiles bids{path_of(probe.find("optodes")),
                                 path_of(lists_channels ? nullptr : channels),
                                 path_of(probe.find("coordsystem"))};
  if (!first) return std::make_shared<const ProbeFile>();
  // A scenario has only one probe.
  return context.remembered_file("probe", [&] {
    return std::make_shared<const ProbeFile>(
        reading_file(*first, [&] { return read_named_files(file, bids, !lists_channels); }));
  });
}

std::vector<OptodePair> read_channels(const Node* list, const std::vector<ProbeOptode>& sources,
                                      const std::vector<ProbeOptode>& detectors) {
  std::vector<OptodePair> pairs;
  if (!list) {
    for (std::uint32_t pair = 0; pair < sources.size() * detectors.size(); ++pair) {
      const auto count = static_cast<std::uint32_t>(detectors.size());
      pairs.push_back({pair / count, pair % count});
    }
    return pairs;
  }
  if (list->items().empty()) list->fail("'channels' needs at least one pair");
  for (const Node& item : list->children) {
    if (item.kind != Node::Kind::list || item.children.size() != 2)
      item.fail_expecting("two names, [source, detector]");
    pairs.push_back(
        {index_of_name(sources, item.children[0].scalar("a name"), "source", item.location),
         index_of_name(detectors, item.children[1].scalar("a name"), "detector", item.location)});
  }
  return distinct_pairs(pairs);
}

ProbeLayout read_layout(const Node& node, const Fields& probe, Head& head, Context& context) {
  const std::shared_ptr<const ProbeFile> file = read_probe_files(probe, context);
  for (const std::string& doubt : file->doubts) context.warn(node.location, doubt);
  ProbeLayout layout{file, named_optodes(file->sources, 'S'), named_optodes(file->detectors, 'D'),
                     distinct_pairs(file->channels)};
  const bool has_file = !file->sources.empty();
  if (has_file) check_optode_counts(node, layout);
  tell_kinds_apart(layout);
  if (const Node* sources = probe.find("sources"))
    put_on_head(*sources, "source", has_file, head, layout.sources);
  if (const Node* detectors = probe.find("detectors"))
    put_on_head(*detectors, "detector", has_file, head, layout.detectors);
  check_optode_counts(node, layout);
  const Node* list = probe.find("channels");
  if (list && list->kind != Node::Kind::list) list = nullptr;
  if (has_file && !list && layout.channels.empty())
    context.warn(node.location,
                 "the probe's files list no channels, so every pair is one; give 'channels'");
  if (list || layout.channels.empty())
    layout.channels = read_channels(list, layout.sources, layout.detectors);
  put_by_own_names(head, layout);
  require_positions(node, layout, context);
  return layout;
}

}  // namespace mcsim::scenario_io
