#include "core/setup/output_axes.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/scenario/host_functions.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/units.hpp"

namespace mcsim {
namespace {

double bin_size(const AxisInfo& axis, double low, double high) {
  switch (axis.size) {
    case AxisInfo::Size::one: return 1;
    case AxisInfo::Size::width: break;
    case AxisInfo::Size::ring_area: return std::numbers::pi * (high + low) * (high - low);
    case AxisInfo::Size::solid_angle:
      return 2 * std::numbers::pi * (versine_of_degrees(high) - versine_of_degrees(low));
  }
  return high - low;
}

template <class Named>
OutputAxis axis_of_names(std::string name, const std::vector<Named>& entries) {
  OutputAxis axis = counted_axis(std::move(name), entries.size());
  for (const Named& entry : entries) axis.labels.push_back(entry.name);
  return axis;
}

constexpr auto band_names = words(Band{});

OutputAxis axis_of_words(std::string name, std::span<const std::string_view> labels) {
  OutputAxis axis = counted_axis(std::move(name), labels.size());
  axis.labels.assign(labels.begin(), labels.end());
  return axis;
}

OutputAxis describe_axis(const Scenario& scenario, const Axis& axis) {
  const AxisInfo& info = info_of(axis.kind);
  if (info.quantity == AxisInfo::Quantity::material) return material_axis(scenario);
  if (axis.kind == AxisKind::region) return region_axis(scenario);
  if (axis.kind == AxisKind::band)
    return axis_of_words(info.name, std::span(band_names).subspan(1));
  if (axis.kind == AxisKind::group || axis.kind == AxisKind::element)
    return counted_axis(info.name, axis.count);
  OutputAxis output;
  output.name = info.name;
  output.units = axis_units(scenario, info);
  output.edges.push_back(axis.edge(0));
  for (std::uint64_t i = 0; i < axis.count; ++i) {
    const double low = axis.edge(i);
    const double high = axis.edge(i + 1);
    output.edges.push_back(high);
    output.centres.push_back((low + high) / 2);
    output.sizes.push_back(bin_size(info, low, high));
  }
  return output;
}

OutputAxis axis_of_points(const Scenario& scenario, const std::vector<Point>& points) {
  OutputAxis axis = counted_axis("at", points.size());
  for (const char* name : {"at_x", "at_y", "at_z"})
    axis.columns.push_back({name, scenario.length_unit.name, {}});
  for (const Point& point : points) {
    for (std::size_t i = 0; i < point.size(); ++i) axis.columns[i].values.push_back(point[i]);
  }
  return axis;
}

/// Stokes parameters, frequencies, delays, wavenumbers and gates go after `at` and the axes that
/// lead.
void insert_modulations(const Scenario& scenario, const Tally& tally,
                        std::vector<OutputAxis>& axes) {
  auto place = axes.begin() + (tally.at.empty() ? 0 : 1) +
               std::ranges::count_if(tally.axes, leads, &Axis::kind);
  if (tally.by_stokes_in) place = axes.insert(place, axis_of_words("stokes_in", stokes_names)) + 1;
  if (tally.by_stokes) place = axes.insert(place, axis_of_words("stokes", stokes_names)) + 1;
  const auto insert = [&](const char* name, const std::string& units,
                          const std::vector<double>& values) {
    if (values.empty()) return;
    OutputAxis axis = counted_axis(name, values.size());
    axis.units = units;
    axis.centres = values;
    place = axes.insert(place, std::move(axis)) + 1;
  };
  insert("frequency", "MHz", tally.frequencies);
  insert("delay", "ns", tally.delays);
  insert("fx", "1/" + scenario.length_unit.name, tally.wavenumbers);
  if (tally.arrival) axes.insert(place, describe_axis(scenario, *tally.arrival))->name = "arrival";
}

/// An image's rows and columns are its last two axes.
template <class Instrument>
void add_pixel_axes(const Scenario& scenario, const Instrument& instrument,
                    std::vector<OutputAxis>& axes) {
  for (const int side : {1, 0}) {
    axes.push_back(describe_axis(scenario, pixel_axis(instrument.size, instrument.pixels, side)));
    axes.back().name = side == 0 ? "u" : "v";
  }
}

}  // namespace

OutputAxis counted_axis(std::string name, std::size_t count) {
  OutputAxis axis;
  axis.name = std::move(name);
  axis.units = "1";
  axis.centres.resize(count);
  std::iota(axis.centres.begin(), axis.centres.end(), 0.0);
  axis.sizes.assign(count, 1);
  return axis;
}

std::vector<OutputAxis> tally_axes(const Scenario& scenario, const Tally& tally) {
  std::vector<OutputAxis> axes;
  if (!tally.at.empty()) axes.push_back(axis_of_points(scenario, tally.at));
  for (const Axis& axis : tally.axes) {
    axes.push_back(describe_axis(scenario, axis));
    // Beside a polar angle, a bin of azimuth is a share of that ring's solid angle.
    if (axis.kind != AxisKind::azimuth || !has_axis(tally, AxisKind::angle)) continue;
    for (double& size : axes.back().sizes) size /= 360;
  }
  insert_modulations(scenario, tally, axes);
  if (!tally.nuclides.empty())
    axes.insert(axes.begin(), counted_axis("nuclide", tally.nuclides.size()))->labels =
        tally.nuclides;
  if (tally.panel && tally.by_scatter) {
    constexpr std::array<std::string_view, 4> kinds{"primary", "compton", "rayleigh", "multiple"};
    axes.insert(axes.begin(), axis_of_words("scatter", kinds));
  }
  if (tally.panel) {
    add_pixel_axes(scenario, *tally.panel, axes);
  } else if (tally.camera) {
    add_pixel_axes(scenario, *tally.camera, axes);
  }
  return axes;
}

OutputAxis detector_axis(const Scenario& scenario) {
  return axis_of_names("detector", scenario.detectors);
}

OutputAxis region_axis(const Scenario& scenario) {
  OutputAxis axis = counted_axis("region", scenario.geometry.regions.names.size());
  axis.labels = scenario.geometry.regions.names;
  return axis;
}

OutputAxis material_axis(const Scenario& scenario) {
  return axis_of_names("material", scenario.materials);
}

std::vector<OutputAxis> case_axes(const Scenario& study) {
  std::vector<OutputAxis> axes;
  for (const SweepAxis& swept : study.sweep ? study.sweep->axes : std::vector<SweepAxis>{}) {
    OutputAxis& axis = axes.emplace_back(counted_axis(swept.name, swept.size()));
    for (const SweepColumn& column : swept.columns) {
      if (column.name == swept.name) {
        axis.centres = column.values;
        axis.units = column.units;
      } else {
        axis.columns.push_back(column);
      }
    }
  }
  if (!study.sources.empty()) axes.push_back(axis_of_names("source", study.sources));
  return axes;
}

OutputAxis pair_axis(const Scenario& scenario, const Tally& tally) {
  OutputAxis axis = counted_axis("pair", tally.pairs.size());
  axis.columns = {{"pair_source", "1", {}}, {"pair_detector", "1", {}}};
  for (const auto& [source, detector] : tally.pairs) {
    axis.labels.push_back(pair_name(scenario, source, detector));
    axis.columns[0].values.push_back(source);
    axis.columns[1].values.push_back(detector);
  }
  return axis;
}

}  // namespace mcsim
