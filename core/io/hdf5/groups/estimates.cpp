#include "core/io/hdf5/groups/estimates.hpp"

#include <algorithm>

#include "core/results/statistics.hpp"

namespace mcsim {
namespace {

bool is_readings(const Output& tally) { return tally.name == "detectors"; }

std::vector<const Output*> case_summary_outputs(const Outputs& outputs) {
  std::vector<const Output*> chosen;
  chosen.reserve(outputs.summary.size() + 1);
  for (const Output& output : outputs.summary) chosen.push_back(&output);
  for (const Output& output : outputs.tallies) {
    if (is_readings(output)) chosen.push_back(&output);
  }
  return chosen;
}

Extents shape_of(std::span<const OutputAxis> axes) {
  Extents shape;
  for (const OutputAxis& axis : axes) shape.push_back(axis.centres.size());
  return shape;
}

void describe(const EstimateArray& array, const Output& output, const GroupAxes& axes,
              std::size_t leading_axes) {
  h5::Dimensions dimensions = axes.dimensions();
  dimensions.resize(leading_axes + output.axes.size());
  for (const hid_t dataset : {array.values(), array.errors()}) {
    h5::label(dataset, output.units, dimensions);
    axes.name_coordinates(dataset);
  }
  h5::set_text(array.values(), "long_name", output.quantity);
}

/// The 4 x 4 matrix from a voxel's x, y and z indices to its centre in the world. It is stored row
/// after row, because netCDF readers refuse an attribute with two axes.
void set_affine(hid_t group, const VoxelGrid& grid) {
  const Point first_centre = grid.to_world(grid.origin + grid.spacing * 0.5);
  std::array<double, 16> affine{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t index = 0; index < 3; ++index)
      affine[4 * row + index] = grid.axes[index][row] * grid.spacing[index];
    affine[4 * row + 3] = first_centre[row];
  }
  affine.back() = 1;
  h5::set_numbers(group, "affine", affine);
}

/// Makes a NeXus viewer open on the first tally that makes a picture.
void set_default_tally(hid_t root, hid_t group, const std::vector<Output>& tallies) {
  if (tallies.empty()) return;
  const auto first_map =
      std::ranges::find_if(tallies, [](auto& tally) { return !tally.axes.empty(); });
  h5::set_text(root, "default", "tallies");
  h5::set_text(group, "default", (first_map == tallies.end() ? tallies[0] : *first_map).name);
}

/// Returns a tally's axes, and after them the axis `of` if it has derivatives.
std::vector<OutputAxis> axes_with_companions(const Output& tally) {
  std::vector<OutputAxis> axes = tally.axes;
  for (const Output& companion : tally.companions) {
    if (companion.axes.size() > axes.size()) axes.push_back(companion.axes.back());
  }
  return axes;
}

std::vector<std::string> array_names(const Output& tally) {
  std::vector<std::string> names{"value"};
  if (!tally.mass_units.empty()) names.push_back(tally.mass_name);
  for (const Output& companion : tally.companions) names.push_back(companion.name);
  return names;
}

}  // namespace

CaseSummary summary_of_case(const Sums& sums, const Outputs& outputs) {
  const std::vector<const Output*> chosen = case_summary_outputs(outputs);
  std::size_t size = 0;
  for (const Output* output : chosen) size += 2 * output->bins;
  CaseSummary case_summary(size);
  double* next = case_summary.data();
  for (const Output* output : chosen) {
    estimate_bins(sums, *output, 0, {next, output->bins}, {next + output->bins, output->bins});
    next += 2 * output->bins;
  }
  return case_summary;
}

std::vector<CaseSummary> read_case_summaries(hid_t root, StudyLayout& layout) {
  std::vector<CaseSummary> case_summaries(layout.cases());
  for (const Output* output : case_summary_outputs(layout.outputs(0))) {
    const std::string path =
        is_readings(*output) ? "tallies/" + output->name + "/value" : "summary/" + output->name;
    for (const std::string& name : {path, path + "_errors"}) {
      const std::vector<double> numbers =
          h5::read_sized(root, name, case_summaries.size() * output->bins);
      const double* next = numbers.data();
      for (CaseSummary& case_summary : case_summaries) {
        case_summary.insert(case_summary.end(), next, next + output->bins);
        next += output->bins;
      }
    }
  }
  return case_summaries;
}

EstimateWriter::EstimateWriter(hid_t root, StudyLayout& layout, std::uint64_t whole_cases,
                               std::uint64_t summary_cases, h5::ChunkWriter& chunks)
    : layout_(layout), chunks_(chunks), case_axes_(case_axes(layout.study())) {
  const Outputs& outputs = layout.outputs(0);
  const bool gaps = whole_cases < layout.cases();
  const bool gaps_in_summaries = whole_cases + summary_cases < layout.cases();

  const h5::Handle summary = h5::create_nexus_group(root, "summary", "NXcollection");
  std::vector<std::string> names;
  names.reserve(outputs.summary.size());
  for (const Output& output : outputs.summary) names.push_back(output.name);
  const GroupAxes axes(summary, case_axes_, {}, names, chunks);
  for (const Output& output : outputs.summary) {
    entries_.push_back(
        {{summary, output.name, shape_of(case_axes_), {}, gaps_in_summaries, chunks}, 0, true});
    describe(entries_.back().array, output, axes, case_axes_.size());
  }

  const h5::Handle tallies = h5::create_nexus_group(root, "tallies", "NXentry");
  const std::vector<Tally>& asked = layout.study().tallies;
  for (std::size_t index = 0; index < outputs.tallies.size(); ++index) {
    const Output& output = outputs.tallies[index];
    add_tally(tallies, output, index < asked.size() ? &asked[index] : nullptr,
              is_readings(output) ? gaps_in_summaries : gaps);
  }
  set_default_tally(root, tallies, outputs.tallies);
  if (outputs.regions > 0) add_regions(root, gaps);
}

void EstimateWriter::add_regions(hid_t root, bool gaps) {
  const Scenario& study = layout_.study();
  const h5::Handle group = h5::create_nexus_group(root, "regions", "NXcollection");
  const std::vector own{region_axis(study)};
  const GroupAxes axes(group, case_axes_, own, {"volume", "mass"}, chunks_);
  const auto add_array = [&](const char* name, const std::string& units) {
    const EstimateArray& array = region_arrays_.emplace_back(group, name, shape_of(case_axes_),
                                                             shape_of(own), gaps, chunks_, true);
    h5::label(array.values(), units, axes.dimensions());
    axes.name_coordinates(array.values());
  };
  add_array("volume", study.length_unit.name + "^3");
  if (study.particle == Particle::xray) add_array("mass", "kg");
}

void EstimateWriter::add_tally(hid_t tallies, const Output& output, const Tally* asked, bool gaps) {
  const Scenario& study = layout_.study();
  const Tally* jacobian = asked != nullptr && asked->score == Score::jacobian ? asked : nullptr;
  std::vector<OutputAxis> leading = case_axes_, all_axes = axes_with_companions(output);
  if (jacobian != nullptr) {
    // The pairs of all the sources make one axis, in place of `source`.
    if (!study.sources.empty()) leading.pop_back();
    all_axes[0] = pair_axis(study, *jacobian);
  }
  const std::size_t pair_axes = jacobian != nullptr ? 1 : 0;

  h5::Handle group = h5::create_nexus_group(tallies, output.name, "NXdata");
  GroupAxes axes(group, leading, all_axes, array_names(output), chunks_);
  const auto names = std::span(axes.names()).first(leading.size() + output.axes.size());
  h5::set_text(group, "signal", "value");
  h5::set_texts(group, "axes", names);
  if (asked != nullptr && asked->on_grid)
    set_affine(group, std::get<VoxelGrid>(study.geometry.shape));
  for (std::size_t axis = 0; axis < names.size(); ++axis)
    h5::set_number(group, names[axis] + "_indices", static_cast<int>(axis));
  const auto add_array = [&](const std::string& name, const Output& own) {
    const auto used = std::span(all_axes).first(own.axes.size());
    entries_.push_back({{group, name, joined(shape_of(leading), shape_of(used.first(pair_axes))),
                         shape_of(used.subspan(pair_axes)), gaps, chunks_},
                        jacobian != nullptr ? jacobian->pairs.size() : 0,
                        is_readings(own)});
    describe(entries_.back().array, own, axes, leading.size());
  };
  add_array("value", output);
  for (const Output& companion : output.companions) add_array(companion.name, companion);
  // At some points of a sweep, each bin may have one density, and the tally no masses.
  if (!output.mass_units.empty())
    doses_.emplace(output.name, DoseGroup{std::move(group), std::move(axes), gaps || study.sweep});
}

void EstimateWriter::add_masses(std::uint64_t number, const Output& tally) {
  auto& [group, axes, gaps, masses] = doses_.at(tally.name);
  if (!masses) {
    masses.emplace(group, tally.mass_name, shape_of(case_axes_), shape_of(weighed_axes(tally)),
                   gaps, chunks_, true);
    h5::Dimensions dimensions = axes.dimensions();
    dimensions.resize(case_axes_.size() + tally.axes.size());
    for (std::size_t axis = tally.axes.size(); axis-- > 0;) {
      if (!tally.axes[axis].is_weighed)
        dimensions.erase(dimensions.begin() +
                         static_cast<std::ptrdiff_t>(case_axes_.size() + axis));
    }
    h5::label(masses->values(), tally.mass_units, dimensions);
    axes.name_coordinates(masses->values());
  }
  masses->close_before(number);
  masses->put_exact(number, *tally.masses);
}

void EstimateWriter::add(std::uint64_t number, const Sums& sums, const SumsOccupancy& occupancy,
                         const Outputs& outputs) {
  for (std::size_t index = 0; index < region_arrays_.size(); ++index) {
    const Masses& sizes = index == 0 ? outputs.region_volumes : outputs.region_masses;
    region_arrays_[index].close_before(number);
    if (sizes) region_arrays_[index].put_exact(number, *sizes);
  }
  auto entry = entries_.begin();
  const auto put = [&](const Output& output) {
    auto& [array, pairs, in_case_summary] = *entry++;
    const std::uint64_t first_slab = pairs > 0 ? number / layout_.sources() * pairs : number;
    array.close_before(first_slab);
    std::vector<std::uint64_t> slabs = pairs > 0 ? output.pairs : std::vector<std::uint64_t>{0};
    for (std::uint64_t& slab : slabs) slab += first_slab;
    array.put(slabs, sums, occupancy, output);
  };
  std::ranges::for_each(outputs.summary, put);
  for (const Output& output : outputs.tallies) {
    put(output);
    std::ranges::for_each(output.companions, put);
    if (output.masses) add_masses(number, output);
  }
}

void EstimateWriter::add(std::uint64_t number, const CaseSummary& case_summary) {
  const double* next = case_summary.data();
  for (auto& [array, pairs, in_case_summary] : entries_) {
    if (!in_case_summary) continue;
    array.close_before(number);
    array.put(number, next, next + array.slab_size());
    next += 2 * array.slab_size();
  }
}

void EstimateWriter::finish() {
  for (Entry& entry : entries_) entry.array.finish();
  for (EstimateArray& array : region_arrays_) array.finish();
  for (auto& [name, dose] : doses_) {
    if (dose.masses) dose.masses->finish();
  }
  chunks_.flush();
}

void write_case_group(hid_t root, const Scenario& study,
                      const std::vector<std::uint64_t>& histories,
                      const std::vector<int>& converged, h5::ChunkWriter& chunks) {
  if (const std::string shared = shared_axes(study); !shared.empty())
    h5::set_text(root, "shared_paths", shared);
  const h5::Handle group = h5::create_nexus_group(root, "cases", "NXcollection");
  const GroupAxes axes(group, case_axes(study), {}, {"histories", "converged"}, chunks);
  if (!axes.names().empty()) h5::set_texts(group, "axes", axes.names());
  const h5::ArrayWriter writer(group, chunks);
  axes.name_coordinates(
      writer.array("histories", h5::dimensionless, axes.dimensions(), h5::copy_from(histories)));
  axes.name_coordinates(
      writer.array("converged", h5::dimensionless, axes.dimensions(), h5::copy_from(converged)));
}

}  // namespace mcsim
