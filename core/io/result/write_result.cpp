#include <algorithm>
#include <optional>

#include "core/io/result/arrays.hpp"
#include "core/io/result/state.hpp"
#include "core/io/result_file.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim {
namespace {

h5::Handle create_nexus_group(hid_t parent, const std::string& name, const char* nexus_class) {
  h5::Handle group = h5::create_group(parent, name);
  h5::set_text(group, "NX_class", nexus_class);
  return group;
}

void write_provenance(hid_t root, const Result& result) {
  h5::set_number(root, "format_version", format_version);
  h5::set_number(root, "stream_version", stream_version);
  h5::set_text(root, "mcsim_version", MCSIM_VERSION);
  h5::set_number(root, "histories", result.sums.histories());
  h5::set_number(root, "complete", result.complete() ? 1 : 0);
  h5::set_number(root, "seed", result.scenario.seed);
  h5::set_text(root, "engine", result.scenario.engine);
  h5::set_text(root, "math", std::string(word_for(result.hardware.math)));
  h5::set_text(root, "backend", std::string(word_for(result.hardware.backend)));
  h5::set_text(root, "device", result.hardware.device);
  h5::set_number(root, "transport_seconds", result.transport_seconds);
}

void write_bounds(const h5::ArrayWriter& writer, const OutputAxis& axis,
                  const h5::Dimension& dimension, const h5::Dimension& side) {
  const auto fill = [&](std::uint64_t element, std::span<const std::span<double>> runs) {
    for (double& bound : runs[0]) {
      bound = axis.edges[element / 2 + element % 2];
      ++element;
    }
  };
  writer.arrays<double>({axis.name + "_bounds"}, axis.units, {&dimension, &side}, fill);
  h5::set_text(dimension.scale, "bounds", axis.name + "_bounds");
}

std::vector<h5::Dimension> write_axes(const h5::ArrayWriter& writer, const Output& output) {
  std::vector<h5::Dimension> dimensions;
  std::optional<h5::Dimension> side;
  for (const OutputAxis& axis : output.axes) {
    dimensions.push_back(writer.coordinate(axis.name, axis.units, axis.centres));
    if (!axis.labels.empty()) writer.texts(axis.name + "_names", {&dimensions.back()}, axis.labels);
    if (axis.edges.empty()) continue;
    if (!side) side.emplace(writer.dimension("side", 2));
    write_bounds(writer, axis, dimensions.back(), *side);
  }
  return dimensions;
}

/// The `coordinates` attribute of the CF conventions, by which xarray ties names to their axes.
std::string name_arrays(const Output& output) {
  std::string list;
  for (const OutputAxis& axis : output.axes) {
    if (!axis.labels.empty()) list += (list.empty() ? "" : " ") + axis.name + "_names";
  }
  return list;
}

void write_estimates(const h5::ArrayWriter& writer, const std::string& name, const Sums& sums,
                     const Output& output, const std::vector<h5::Dimension>& axes) {
  h5::Dimensions dimensions;
  for (const h5::Dimension& axis : axes) dimensions.push_back(&axis);
  const auto fill = [&](std::uint64_t first, std::span<const std::span<double>> runs) {
    estimate_bins(sums, output, first, runs[0], runs[1]);
  };
  const auto arrays =
      writer.arrays<double>({name, name + "_errors"}, output.units, dimensions, fill);
  h5::set_text(arrays[0], "long_name", output.quantity);
  if (const std::string names = name_arrays(output); !names.empty()) {
    for (const h5::Handle& array : arrays) h5::set_text(array, "coordinates", names);
  }
}

void write_summary(hid_t root, const Result& result, int threads) {
  const h5::Handle group = create_nexus_group(root, "summary", "NXcollection");
  for (const Output& output : result.outputs.summary) {
    write_estimates({group, threads}, output.name, result.sums, output, {});
  }
}

void write_tally(hid_t tallies, const Sums& sums, const Output& tally, int threads) {
  const h5::Handle group = create_nexus_group(tallies, tally.name, "NXdata");
  std::vector<std::string> axes;
  axes.reserve(tally.axes.size());
  for (const OutputAxis& axis : tally.axes) axes.push_back(axis.name);
  h5::set_text(group, "signal", "value");
  h5::set_texts(group, "axes", axes);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    h5::set_number(group, axes[axis] + "_indices", static_cast<int>(axis));
  }
  const h5::ArrayWriter writer(group, threads);
  write_estimates(writer, "value", sums, tally, write_axes(writer, tally));
}

void write_tallies(hid_t root, const Result& result, int threads) {
  const std::vector<Output>& tallies = result.outputs.tallies;
  const h5::Handle group = create_nexus_group(root, "tallies", "NXentry");
  for (const Output& tally : tallies) write_tally(group, result.sums, tally, threads);
  if (tallies.empty()) return;

  // A viewer opens on the first tally that makes a picture.
  const auto first_map =
      std::ranges::find_if(tallies, [](auto& tally) { return !tally.axes.empty(); });
  h5::set_text(root, "default", "tallies");
  h5::set_text(group, "default", (first_map == tallies.end() ? tallies[0] : *first_map).name);
}

void write_contents(hid_t root, const Result& result, int threads) {
  write_provenance(root, result);
  h5::set_text(root, "NX_class", "NXroot");
  h5::ArrayWriter(root, threads).texts("scenario", {}, std::array{scenario_text(result.scenario)});
  write_summary(root, result, threads);
  write_tallies(root, result, threads);
  write_state_group(create_nexus_group(root, "state", "NXcollection"), result.sums, result.outputs,
                    threads);
}

}  // namespace

std::optional<std::filesystem::path> write_result(const Result& result, const OutputFile& output,
                                                  int threads) {
  return output.publish([&](const std::filesystem::path& temporary) {
    h5::Handle file = h5::create_file(temporary);
    write_contents(file, result, std::max(threads, 1));
    file.close();
  });
}

}  // namespace mcsim
