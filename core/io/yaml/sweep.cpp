#include "core/io/yaml/sweep.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/io/yaml/probe.hpp"

namespace mcsim::scenario_io {
namespace {

GivenAxis read_grid_axis(const Node& node) {
  GivenColumn column{{canonical_path(node.key), "", {}}, node.location};
  const std::uint64_t size =
      node.kind == Node::Kind::map ? read_range(node, column) : read_list(node, column);
  return {column.column.name, size, {std::move(column)}};
}

/// There may be none, after --set has dropped them.
std::vector<GivenAxis> read_sweep_axes(const Node& node, Document& document) {
  if (node.kind == Node::Kind::scalar) return {read_table_file(node, document)};
  if (node.kind != Node::Kind::map)
    node.fail_expecting("a map from key paths to their values, or the path of a CSV file");
  std::vector<GivenAxis> axes;
  bool has_table = false;
  for (const Node* entry : distinct_entries(node)) {
    if (entry->kind == Node::Kind::null && entry->location.line == 0)
      continue;  // Dropped by --set.
    const bool is_file = same_in_any_case(entry->key, "file");
    if (!is_file && !same_in_any_case(entry->key, "rows")) {
      axes.push_back(read_grid_axis(*entry));
    } else if (std::exchange(has_table, true)) {
      entry->fail("a sweep has at most one table, as 'file' or as 'rows'");
    } else {
      axes.push_back(is_file ? read_table_file(*entry, document) : read_table_rows(*entry));
    }
    if (axes.size() > max_sweep_axes)
      entry->fail("a sweep has at most " + std::to_string(max_sweep_axes) + " axes");
  }
  return axes;
}

std::string rows_text(const SweepAxis& axis) {
  std::string text;
  for (std::uint64_t row = 0; row < axis.size(); ++row) {
    std::string cells;
    for (const auto& [name, units, values] : axis.columns) {
      // A key's values are in the scenario's own units, but nothing else records a label's.
      const std::string value = number_text(values[row]);
      add_to_list(cells,
                  yaml_string(name) + ": " +
                      (names_key(name) || units == "1" ? value : yaml_string(value + " " + units)));
    }
    text += item_text("{" + cells + "}");
  }
  return text;
}

/// The wavelengths of a probe, unless the sweep has a column for them.
std::vector<double> default_wavelengths(Document& document, const std::vector<GivenAxis>& axes) {
  std::vector<double> own = probe_wavelengths(document.root, document.context);
  const std::set<double> wanted(own.begin(), own.end());
  for (const GivenAxis& axis : axes) {
    for (const GivenColumn& given : axis.columns) {
      const auto& [name, units, values] = given.column;
      if (!same_in_any_case(name, "wavelength")) continue;
      if (!own.empty() && (units == "nm" || units == "1") &&
          std::set(values.begin(), values.end()) != wanted)
        document.context.warn(given.location,
                              "these wavelengths are not the probe's, " + list_text(own));
      return {};
    }
  }
  const Range range = keys::wavelength().range;
  if (!own.empty() && (own.size() > max_wavelengths || *wanted.begin() < range.least ||
                       *wanted.rbegin() > range.most)) {
    document.root.fail("the probe's file has wavelengths such as " + number_text(*wanted.begin()) +
                       ", which cannot be in nm, or has too many; give 'wavelengths'");
  }
  return own;
}

/// Makes an orbit's separate views the study's last axis. They differ in nothing that is read, so
/// each point is read only once for all of them.
Scenario with_views(Scenario study, const Location& location) {
  const std::uint64_t views = separate_views(study.source);
  if (views == 0) return study;
  if (case_count(study) * views > max_cases)
    location.fail("with its views the study has over " + std::to_string(max_cases) + " cases");
  Sweep sweep =
      study.sweep ? *study.sweep : Sweep{{}, [study](std::uint64_t /*point*/) { return study; }};
  for (const SweepAxis& axis : sweep.axes) {
    if (std::ranges::count(axis.columns, "view", &SweepColumn::name) > 0)
      location.fail("a sweep cannot have a column 'view' beside separate views");
  }
  SweepAxis& axis =
      sweep.axes.emplace_back(SweepAxis{"view", {{"view", "1", {}}, {"view_angle", "degree", {}}}});
  for (std::uint64_t view = 0; view < views; ++view) {
    axis.columns[0].values.push_back(static_cast<double>(view));
    axis.columns[1].values.push_back(study.source.orbit->angle_of(view));
  }
  sweep.point =
      [read = sweep.point, views,
       last = std::make_shared<std::pair<std::uint64_t, Scenario>>(0, study)](std::uint64_t point) {
        if (last->first != point / views) *last = {point / views, read(point / views)};
        Scenario scenario = last->second;
        scenario.sweep = nullptr;
        scenario.view = static_cast<std::uint32_t>(point % views);
        return scenario;
      };
  study.sweep = std::make_shared<const Sweep>(std::move(sweep));
  return study;
}

}  // namespace

Scenario read_study(const std::shared_ptr<Document>& document) {
  std::vector<GivenAxis> axes;
  std::vector<double> wavelengths;
  Location location = document->root.location;
  for (const Node& entry : document->root.children) {
    const bool is_empty = entry.text.empty() && entry.children.empty();
    if (same_in_any_case(entry.key, "sweep") && !is_empty && axes.empty()) {
      axes = read_sweep_axes(entry, *document);
      location = entry.location;
    } else if (same_in_any_case(entry.key, "wavelengths") && entry.kind != Node::Kind::null &&
               wavelengths.empty()) {
      wavelengths = read_series(entry, keys::scenario()["wavelengths"].type, {});
      if (axes.empty()) location = entry.location;
    }
  }
  if (wavelengths.empty()) wavelengths = default_wavelengths(*document, axes);
  if (axes.empty() && wavelengths.empty())
    return with_views(read_root(document->root, document->context), document->root.location);
  return with_views(read_sweep_points(document, std::move(axes), std::move(wavelengths), location),
                    location);
}

std::string sweep_text(const Scenario& study) {
  std::string text;
  std::span<const SweepAxis> axes = study.sweep->axes;
  // A last axis of wavelengths or of views is written under a key of its own.
  if (!study.wavelengths.empty() || separate_views(study.source) > 0)
    axes = axes.first(axes.size() - 1);
  for (const SweepAxis& axis : axes) {
    text += names_key(axis.name)
                ? entry_text(yaml_string(axis.name), list_text(axis.columns.front().values))
                : entry_text("rows", rows_text(axis));
  }
  return text;
}

}  // namespace mcsim::scenario_io
