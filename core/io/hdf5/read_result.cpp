// Reads the overview and the state of a result, and says whether a correction has outdated it.
#include <algorithm>
#include <numeric>

#include "core/io/hdf5/groups/generations.hpp"
#include "core/io/hdf5/saved_file.hpp"
#include "core/io/hdf5/study_index.hpp"
#include "core/io/result_file.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

AxisEntry read_axis(hid_t group, const std::string& name) {
  const h5::Handle coordinate = h5::open(group, name);
  AxisEntry axis;
  axis.name = name;
  axis.units = h5::get_text(coordinate, "units");
  axis.count = h5::only(h5::shape_of(coordinate));
  if (axis.count == 0) throw h5::Error("the axis " + name + " is empty");
  if (h5::has_attribute(coordinate, "columns")) {
    for (const std::string& column : h5::get_texts(coordinate, "columns")) {
      axis.columns.push_back({column, h5::get_text(h5::open(group, column), "units"),
                              h5::read_sized(group, column, axis.count)});
    }
  }
  // A sweep's table may give this name to a column of numbers.
  const std::string names = name + "_names";
  if (h5::has_child(group, names) &&
      std::ranges::count(axis.columns, names, &SweepColumn::name) == 0) {
    axis.labels = h5::read_texts(h5::open(group, names));
    if (axis.labels.size() != axis.count) throw h5::Error(names + " has the wrong shape");
  } else if (h5::has_attribute(coordinate, "bounds")) {
    const h5::Handle bounds = h5::open(group, name + "_bounds");
    axis.from = h5::only(h5::read_numbers<double>(bounds, {0, 0}, {1, 1}));
    axis.to = h5::only(h5::read_numbers<double>(bounds, {axis.count - 1, 1}, {1, 1}));
  } else {
    axis.values = h5::read_numbers<double>(coordinate);
    axis.from = axis.values.front();
    axis.to = axis.values.back();
  }
  return axis;
}

std::vector<AxisEntry> read_axes(hid_t group) {
  std::vector<AxisEntry> axes;
  if (!h5::has_attribute(group, "axes")) return axes;
  for (const std::string& name : h5::get_texts(group, "axes"))
    axes.push_back(read_axis(group, name));
  return axes;
}

std::vector<TallyEntry> read_tallies(hid_t group) {
  std::vector<TallyEntry> tallies;
  for (const std::string& name : h5::child_names(group)) {
    const h5::Handle tally = h5::open(group, name);
    const h5::Handle value = h5::open(tally, "value");
    tallies.push_back(
        {name, h5::get_text(value, "long_name"), h5::get_text(value, "units"), read_axes(tally)});
  }
  return tallies;
}

void read_case_axes(hid_t root, ResultOverview& overview) {
  if (!h5::has_child(root, "cases")) {
    overview.cases.emplace_back().histories = overview.provenance.histories;
    return;
  }
  const h5::Handle group = h5::open(root, "cases");
  overview.case_axes = read_axes(group);
  Extents shape;
  for (const AxisEntry& axis : overview.case_axes) shape.push_back(axis.count);
  const std::uint64_t count = element_count(shape);
  if (count > max_cases) throw h5::Error("/cases has too many");
  const auto histories = h5::read_sized<std::uint64_t>(group, "histories", count);
  const auto converged = h5::read_sized<int>(group, "converged", count);
  for (std::uint64_t number = 0; number < count; ++number) {
    overview.cases.push_back({histories[number], converged[number] != 0, {}, {}});
  }
}

void read_summary(hid_t group, ResultOverview& overview) {
  for (const std::string& name : h5::child_names(group)) {
    if (!h5::has_attribute(h5::open(group, name), "long_name")) continue;  // An axis or errors.
    const auto values = h5::read_sized(group, name, overview.cases.size());
    const auto errors = h5::read_sized(group, name + "_errors", overview.cases.size());
    overview.summary.push_back({name, {values[0], errors[0]}});
    for (std::size_t number = 0; number < values.size(); ++number) {
      overview.cases[number].summary.push_back({values[number], errors[number]});
    }
  }
}

/// Returns `count` sums over the last axis, which is the material. It reads a slice of the first
/// axis at a time.
std::vector<double> read_total_paths(hid_t dataset, std::uint64_t count) {
  const Extents shape = h5::shape_of(dataset);
  if (shape.size() < 2 || element_count(shape) == 0 || shape.back() > max_materials ||
      element_count(shape) / shape.back() != count) {
    throw h5::Error("detector_paths has the wrong shape");
  }
  constexpr std::uint64_t elements_per_read = 1 << 22;
  const std::uint64_t step = elements_per_read / (element_count(shape) / shape[0]) + 1;
  std::vector<double> totals;
  for (Extents corner(shape.size()), box = shape; corner[0] < shape[0]; corner[0] += step) {
    box[0] = std::min(step, shape[0] - corner[0]);
    const std::vector<double> slice = h5::read_numbers<double>(dataset, corner, box);
    for (std::size_t first = 0; first < slice.size(); first += shape.back()) {
      totals.push_back(std::accumulate(&slice[first], &slice[first] + shape.back(), 0.0));
    }
  }
  return totals;
}

void read_detectors(hid_t tallies, ResultOverview& overview) {
  // Format 1 had no detectors, and a tally of that name is not theirs.
  if (overview.provenance.format_version == 1 || !h5::has_child(tallies, "detectors")) return;
  overview.detector_names = h5::read_texts(h5::open(tallies, "detectors/detector_names"));
  overview.reading_units = h5::get_text(h5::open(tallies, "detectors/value"), "units");
  const h5::Handle paths = h5::open(tallies, "detector_paths/value");
  overview.path_units = h5::get_text(paths, "units");

  const std::size_t detectors = overview.detector_names.size();
  const std::uint64_t count = overview.cases.size() * detectors;
  const auto values = h5::read_sized(tallies, "detectors/value", count);
  const auto errors = h5::read_sized(tallies, "detectors/value_errors", count);
  const std::vector<double> totals = read_total_paths(paths, count);
  for (std::uint64_t index = 0; index < count; ++index) {
    overview.cases[index / detectors].detectors.push_back(
        {{values[index], errors[index]}, totals[index]});
  }
}

}  // namespace

ResultOverview read_overview(const fs::path& file) {
  return SavedFile::read_once(file, [](hid_t root) {
    RunHeader header = read_header(root);
    ResultOverview overview;
    overview.provenance = std::move(header.provenance);
    overview.scenario = std::move(header.identity.text);
    overview.parts = header.parts.checksums.size();
    if (h5::has_child(root, "records")) overview.records = header.records;
    read_case_axes(root, overview);
    read_summary(h5::open(root, "summary"), overview);
    const h5::Handle tallies = h5::open(root, "tallies");
    overview.tallies = read_tallies(tallies);
    read_detectors(tallies, overview);
    if (h5::has_child(root, "generations")) {
      overview.generations = read_generations(root, overview.cases.size());
    }
    return overview;
  });
}

ResultState read_state(const fs::path& file, std::uint64_t case_number) {
  const SavedFile saved(file);
  const RunHeader header = saved.read(read_header);
  const Scenario study = outline_of(saved, header.identity.text);
  StudyLayout layout(study);
  if (case_number >= layout.cases()) {
    throw InputError(file.string(), "has no case " + std::to_string(case_number));
  }
  StudyIndex study_index(saved, header, layout);

  ResultState state;
  if (const auto found = study_index.cases.find(case_number); found != study_index.cases.end()) {
    const CaseLocation location = found->second.locations[0];
    const SavedCase& held = study_index.saved_case(location, layout);
    state.sums = layout.empty_sums(case_number, held.batch_size);
    state.quanta = held.quanta;
    study_index.files[location.file].state->add_to(state.sums, held, 1);
    state.chain = study_index.files[location.file].state->read_chain(held);
  } else {
    const Scenario unrun = case_of(study, case_number);
    state.sums = layout.empty_sums(case_number, unrun.batch_size);
    state.quanta = quanta_of(describe_outputs(unrun));
  }
  const Outputs& outputs = layout.outputs(case_number);
  for (const auto* list : {&outputs.summary, &outputs.tallies}) {
    for (const Output& output : *list) state.first_bins.push_back(output.first_bin);
  }
  return state;
}

ResumePoint read_resume_point(const fs::path& file) {
  RunHeader header = read_comparable_header(SavedFile(file));
  return {.identity = std::move(header.identity),
          .stream_version = header.provenance.stream_version,
          .seed = header.provenance.seed,
          .batch_size = header.batch_size,
          .arithmetic = std::move(header.arithmetic),
          .complete = header.provenance.complete,
          .histories = header.provenance.histories,
          .has_parts = !header.parts.checksums.empty()};
}

std::vector<Correction> corrections_to(const ResultOverview& result, const Scenario* study) {
  const int version = result.provenance.physics_version;
  if (version >= physics_version) return {};
  const auto summary_of = [&](std::uint64_t number) {
    StoredSummary summary;
    for (std::size_t row = 0; number < result.cases.size() && row < result.summary.size(); ++row)
      summary[result.summary[row].name] = result.cases[number].summary[row].value;
    return summary;
  };
  if (study != nullptr) return corrections_since(version, *study, summary_of);
  return corrections_since(version, parse_outline(result.scenario), summary_of);
}

void check_physics(const fs::path& file, const Scenario* study, int version) {
  const SavedFile saved(file);
  const int own = saved.read(read_header).provenance.physics_version;
  const std::string has = "has physics version " + std::to_string(own);
  if (own > physics_version) {
    throw InputError(file.string(), has + ", and this mcsim knows only up to " +
                                        std::to_string(physics_version) + "; use a newer mcsim");
  }
  if (own == physics_version) return;
  const ResultOverview result = read_overview(file);
  std::vector<Correction> corrections;
  try {
    corrections = corrections_to(result, study);
  } catch (const InputError& error) {
    throw saved.damage(error.what());
  }
  std::erase_if(corrections, [&](const Correction& later) {
    return later.version > version && !later.changes_estimates;
  });
  if (corrections.empty()) return;
  throw InputError(file.string(), has + ", and its sums cannot be joined by an mcsim of version " +
                                      std::to_string(physics_version) +
                                      ", because a correction touches its scenario: " +
                                      describe_corrections(corrections) +
                                      ". Run it again from the start, without --resume");
}

}  // namespace mcsim
