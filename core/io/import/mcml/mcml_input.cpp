#include "core/io/import/mcml/mcml_input.hpp"

#include <algorithm>
#include <map>

#include "core/io/common/reading.hpp"
#include "core/io/import/mcml/records.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mcml {
namespace {

using scenario_io::read_count;
using scenario_io::read_number;

constexpr std::uint64_t max_file_bytes = 16'000'000;
constexpr std::uint64_t max_runs = 100'000;

/// The scenario reader checks the range.
std::string number(const scenario_io::Node& field) { return yaml_number(read_number(field, {})); }

/// Other files of MCML's name themselves where an input has its version number.
void check_version(const Record& version) {
  const std::string word = lower_case(version.fields[0].text);
  if (word.starts_with("mcmli") && !word.starts_with("mcmli1")) {
    throw InputError(version.where,
                     scenario_io::in_quotes(version.fields[0].text) +
                         " starts an input of MCML version 2, whose format is not supported; "
                         "write it in the format of version 1, or as a scenario");
  }
  if (word.starts_with("mcmlo") || word == "a1")
    throw InputError(version.where, "this is an output of MCML; give the input that it came from");
}

/// The name is taken without its folder, so that a file cannot direct results elsewhere.
std::string output_stem(const Record& output) {
  std::string name = output.fields[0].text;
  std::ranges::replace(name, '\\', '/');
  std::string stem = std::filesystem::path(name).stem().string();
  if (stem.empty() || stem == "." || stem == "..") output.fields[0].fail_expecting("a file's name");
  return stem;
}

void translate_grid(Records& records, Translation& translation) {
  const Record steps = records.take({"dz", "dr"});
  const Record counts = records.take({"nz", "nr", "na"});
  const auto count = [&](int axis) { return read_count(counts.fields[axis], 1, max_axis_bins); };
  const auto bins = [&](int axis) {
    const double step = read_number(steps.fields[axis], {.least = scenario_io::smallest_size});
    return yaml_bins(0, step * static_cast<double>(count(axis)), count(axis));
  };
  const std::string z = "z: " + bins(0), r = "r: " + bins(1);
  const std::string angle = "angle: " + yaml_bins(0, 90, count(2));
  const auto add_tally = [&](const std::string& score, const std::string& axis) {
    translation.add(counts.where, "  " + score + ":");
    translation.add(counts.where, "    score: " + score);
    translation.add(counts.where, "    bins: {" + axis + ", " + r + "}");
  };
  translation.add(counts.where, "tallies:");
  add_tally("absorption", z);
  add_tally("reflectance", angle);
  add_tally("transmittance", angle);
}

void translate_layers(Records& records, Translation& translation) {
  const Record count = records.take({"number of layers"});
  const std::uint64_t layers = read_count(count.fields[0], 1, max_materials - 2);
  const auto add_surroundings = [&](const std::string& side) {
    const std::string name = "n " + side;
    const Record index = records.take({name});
    translation.add(index.where, "  " + side + ": {n: " + number(index.fields[0]) + "}");
  };

  translation.add(count.where, "materials:");
  add_surroundings("above");
  std::vector<std::pair<std::string, std::string>> stack;
  for (std::uint64_t layer = 1; layer <= layers; ++layer) {
    const auto [where, fields] = records.take({"n", "mua", "mus", "g", "thickness"});
    const std::string name = "layer_" + std::to_string(layer);
    translation.add(where, "  " + name + ": {mua: " + number(fields[1]) +
                               ", mus: " + number(fields[2]) + ", g: " + number(fields[3]) +
                               ", n: " + number(fields[0]) + "}");
    stack.emplace_back(where,
                       "    - {material: " + name + ", thickness: " + number(fields[4]) + "}");
  }
  add_surroundings("below");

  for (const char* line : {"geometry:", "  above: above", "  below: below", "  layers:"}) {
    translation.add(count.where, line);
  }
  for (const auto& [where, line] : stack) translation.add(where, line);
}

Translation translate_run(Records& records) {
  Translation translation;
  const Record photons = records.take({"number of photons"});
  translation.add(photons.where,
                  "histories: " + std::to_string(read_count(photons.fields[0], 1, max_histories)));
  translation.add(photons.where, "units: {length: cm}");
  translate_grid(records, translation);
  translate_layers(records, translation);
  return translation;
}

}  // namespace
}  // namespace mcsim::mcml

namespace mcsim {

McmlInput read_mcml_input(const std::filesystem::path& file) {
  using namespace mcml;
  Records records(read_whole_file(file, max_file_bytes, file.string()), file.string());
  check_version(records.take({"file version"}));
  const std::uint64_t runs = read_count(records.take({"number of runs"}).fields[0], 1, max_runs);

  McmlInput input;
  std::map<std::string, std::string> named_at;
  while (input.runs.size() < runs) {
    const Record output = records.take({"output name"});
    const auto [named, is_new] = named_at.emplace(output_stem(output), output.where);
    if (!is_new) {
      throw InputError(output.where, "the output name " + scenario_io::in_quotes(named->first) +
                                         " is already taken, at " + named->second);
    }
    input.runs.push_back({named->first, translate_run(records)});
  }
  if (const std::optional<Record> rest = records.next()) {
    input.warnings.push_back(rest->where + ": the file's number of runs is " +
                             std::to_string(runs) + ", so all from here on is ignored");
  }
  return input;
}

}  // namespace mcsim
