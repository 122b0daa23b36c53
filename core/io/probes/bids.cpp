// A probe from the tables of a BIDS recording: _optodes.tsv, _channels.tsv and _coordsystem.json.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/io/arrays/headed_table.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/probes/probe_file.hpp"

namespace mcsim::probe_io {
namespace {

namespace fs = std::filesystem;
using volume_io::HeadedTable;
using volume_io::shown;

bool is_missing(std::string_view cell) {
  const std::string lower = lower_case(cell);
  return lower.empty() || lower == "n/a" || lower == "na" || lower == "nan" || lower == "#n/a";
}

/// A table whose cells are found by their headings, in any letter case.
class BidsTable {
 public:
  using Row = HeadedTable::Row;

  BidsTable(const fs::path& file, bool (*marks_header)(std::string_view), const std::string& mark)
      : file_(file.string()), table_(volume_io::read_headed_table(file, marks_header, mark)) {
    for (std::string& heading : table_.headings) {
      heading = lower_case(heading);
      std::ranges::replace(heading, ' ', '_');
    }
  }

  [[nodiscard]] const std::vector<Row>& rows() const { return table_.rows; }

  [[noreturn]] void fail(const Row& row, const std::string& cause) const {
    volume_io::fail_at(file_, row.line, cause);
  }

  void require(std::initializer_list<std::string_view> headings) const {
    for (const std::string_view heading : headings) {
      const auto count = std::ranges::count(table_.headings, heading);
      if (count == 1) continue;
      volume_io::fail_at(
          file_, table_.header_line,
          (count == 0 ? "there is no column " : "there are two columns ") + shown(heading));
    }
  }

  /// Returns an empty text if there is no such column.
  [[nodiscard]] std::string text(const Row& row, std::string_view heading) const {
    const auto found = std::ranges::find(table_.headings, heading);
    return found == table_.headings.end() ? "" : row.cells[found - table_.headings.begin()];
  }

  [[nodiscard]] std::optional<double> number(const Row& row, const std::string& heading) const {
    const std::string cell = text(row, heading);
    if (is_missing(cell)) return std::nullopt;
    const std::optional<double> value = volume_io::number_in(cell);
    if (!value) fail(row, shown(heading) + " must be a number or n/a, not " + shown(cell));
    return value;
  }

  void doubt(const Row& row, const std::string& text) { table_.doubts.push_back({row.line, text}); }

  [[nodiscard]] std::vector<std::string> doubts() const {
    std::vector<std::string> doubts;
    doubts.reserve(table_.doubts.size());
    for (const auto& [line, text] : table_.doubts)
      doubts.push_back(file_ + ":" + std::to_string(line) + ": " + text);
    return doubts;
  }

 private:
  std::string file_;
  HeadedTable table_;
};

/// Which columns hold the positions.
struct PositionColumns {
  std::string prefix;
  bool is_2d;

  [[nodiscard]] std::optional<Point> in(const BidsTable& table, const BidsTable::Row& row) const {
    const auto x = table.number(row, prefix + "x"), y = table.number(row, prefix + "y");
    const auto z = is_2d ? std::optional(0.0) : table.number(row, prefix + "z");
    return x && y && z ? std::optional(Point{*x, *y, *z}) : std::nullopt;
  }
};

/// Measured positions come before a template's, which may be in another frame and are never mixed
/// with them. A flat layout has n/a for z.
std::optional<PositionColumns> position_columns(const BidsTable& table) {
  for (const bool is_2d : {false, true}) {
    for (const char* prefix : {"", "template_"}) {
      PositionColumns columns{prefix, is_2d};
      const auto is_set = [&](const BidsTable::Row& row) {
        return columns.in(table, row).value_or(Point{}) != Point{};
      };
      if (std::ranges::any_of(table.rows(), is_set)) return columns;
    }
  }
  return std::nullopt;
}

ProbeFile read_bids_optodes(const fs::path& file) {
  const BidsTable table(
      file, [](std::string_view heading) { return lower_case(heading) == "name"; }, "'name'");
  table.require({"name", "type"});
  const std::optional<PositionColumns> columns = position_columns(table);
  ProbeFile probe;
  probe.is_2d = columns && columns->is_2d;
  probe.doubts = table.doubts();
  for (const BidsTable::Row& row : table.rows()) {
    const std::string type = lower_case(table.text(row, "type"));
    const Optode optode{table.text(row, "name"), columns ? columns->in(table, row) : std::nullopt};
    if (type == "source" || type == "detector") {
      std::vector<Optode>& own = type == "source" ? probe.sources : probe.detectors;
      if (optode.name.empty()) table.fail(row, "this " + type + " has no name");
      if (std::ranges::count(own, optode.name, &Optode::name) > 0)
        table.fail(row, "the " + type + " " + shown(optode.name) + " is repeated");
      if (own.size() > max_detectors) table.fail(row, "there are too many optodes");
      own.push_back(optode);
    } else if (type != "n/a") {
      table.fail(row, "'type' must be source, detector or n/a, not " + shown(type));
    } else if (optode.position) {
      probe.landmarks.push_back({optode.name, *optode.position});
    }
  }
  if (probe.sources.empty() || probe.detectors.empty())
    throw InputError(file.string(), "a probe needs at least one source and one detector");
  return probe;
}

std::uint32_t optode_in(const BidsTable& table, const BidsTable::Row& row, const std::string& kind,
                        const std::vector<Optode>& optodes) {
  const std::string name = table.text(row, kind);
  auto found = std::ranges::find(optodes, name, &Optode::name);
  if (found == optodes.end()) {
    found = std::ranges::find(optodes, lower_case(name),
                              [](const Optode& optode) { return lower_case(optode.name); });
  }
  if (found == optodes.end()) table.fail(row, "the optodes have no " + kind + " " + shown(name));
  return static_cast<std::uint32_t>(found - optodes.begin());
}

/// The entities of a name such as sub-01_task-rest_channels.tsv. Any other word has the key "".
std::map<std::string, std::string> entities_of(const fs::path& file) {
  std::map<std::string, std::string> entities;
  const std::string stem = file.stem().string();
  std::vector<std::string_view> parts = volume_io::split(stem, '_');
  parts.pop_back();
  for (const std::string_view part : parts) {
    const std::size_t dash = part.find('-');
    entities[dash == volume_io::npos ? "" : std::string(part.substr(0, dash))] += part;
  }
  return entities;
}

bool has_suffix(const fs::path& file, std::string_view suffix) {
  const std::string stem = lower_case(file.stem().string());
  const std::string extension = lower_case(file.extension().string());
  if (!stem.ends_with(suffix) || stem.starts_with('.')) return false;
  if (suffix == "nirs") return extension == ".snirf";
  return suffix == "coordsystem" ? extension == ".json"
                                 : extension == ".tsv" || extension == ".csv";
}

/// The files in the folder with that suffix, whose entities do not contradict `entities`. One that
/// has just the same ones comes alone.
std::vector<fs::path> files_like(const fs::path& folder, std::string_view suffix,
                                 const std::map<std::string, std::string>& entities) {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!has_suffix(entry.path(), suffix)) continue;
    const auto own = entities_of(entry.path());
    if (own == entities && !own.empty()) return {entry.path()};
    const auto agrees = [&](const auto& entity) {
      return !entities.contains(entity.first) || entities.at(entity.first) == entity.second;
    };
    if (std::ranges::all_of(own, agrees)) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

[[noreturn]] void refuse_several(const fs::path& one, const fs::path& other, std::string_view key) {
  throw InputError(one.parent_path().string(), "both " + one.filename().string() + " and " +
                                                   other.filename().string() +
                                                   " could be meant; name one as " + shown(key));
}

/// Returns an empty path if nothing was found, and refuses several.
fs::path only_file(const std::vector<fs::path>& found, std::string_view key) {
  if (found.size() > 1) refuse_several(found[0], found[1], key);
  return found.empty() ? fs::path() : found.front();
}

/// Each run has a table of its own, and they are usually alike.
void read_channels_beside(const fs::path& optodes, ProbeFile& probe) {
  const auto found = files_like(optodes.parent_path(), "channels", entities_of(optodes));
  for (const fs::path& file : found) {
    const ProbeFile before = probe;
    read_bids_channels(file, probe);
    if (file != found.front() &&
        (probe.channels != before.channels || probe.wavelengths != before.wavelengths))
      refuse_several(found.front(), file, "channels");
  }
}

/// MNE-BIDS leaves the landmarks in the recording alone. They are taken from there if its optodes
/// are where the table has them, and so in the same frame.
void take_landmarks_of_recording(const fs::path& optodes, ProbeFile& probe) try {
  const auto found = files_like(optodes.parent_path(), "nirs", entities_of(optodes));
  if (found.empty()) return;
  const ProbeFile recording = read_snirf(found.front());
  const auto own = millimetres_in(recording.unit), wanted = millimetres_in(probe.unit);
  const double scale = own && wanted ? *own / *wanted : 1;
  const auto is_in_recording = [&](const Optode& optode) {
    return std::ranges::any_of(recording.sources, [&](const Optode& other) {
      return optode.position && other.position &&
             length_of(*other.position * scale - *optode.position) <=
                 0.01 * length_of(*optode.position);
    });
  };
  if (!std::ranges::all_of(probe.sources, is_in_recording)) return;
  for (const auto& [name, position] : recording.landmarks)
    probe.landmarks.push_back({name, position * scale});
} catch (const InputError& error) {
  probe.doubts.push_back(std::string("no landmarks were read from ") + error.what());
}

std::string text_at(const nlohmann::json& object, const std::string& key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) return "";
  const std::string text = without_blanks(found->get<std::string>(), " ");
  return is_missing(text) ? "" : text;
}

/// `kind` is AnatomicalLandmark or Fiducials.
std::vector<Landmark> read_json_landmarks(const fs::path& file, const nlohmann::json& root,
                                          const std::string& kind, ProbeFile& probe) {
  const auto points = root.find(kind + "Coordinates");
  if (points == root.end() || !points->is_object()) return {};
  const std::string system = text_at(root, kind + "CoordinateSystem");
  const std::string of_optodes = text_at(root, "NIRSCoordinateSystem");
  if (!system.empty() && !of_optodes.empty() && lower_case(system) != lower_case(of_optodes)) {
    probe.doubts.push_back(file.string() + ": " + kind + "Coordinates are in " + shown(system) +
                           " and the optodes in " + shown(of_optodes) + ", so they are not used");
    return {};
  }
  const auto own = millimetres_in(text_at(root, kind + "CoordinateUnits"));
  const auto wanted = millimetres_in(probe.unit);
  std::vector<Landmark> landmarks;
  for (const auto& [name, value] : points->items()) {
    if (!value.is_array() || value.size() != 3 ||
        !std::ranges::all_of(value, [](const nlohmann::json& each) { return each.is_number(); }))
      throw InputError(file.string(), "the landmark " + shown(name) + " must be three numbers");
    landmarks.push_back({name, value.get<Point>() * (own && wanted ? *own / *wanted : 1)});
  }
  return landmarks;
}

}  // namespace

std::optional<double> millimetres_in(std::string_view unit) {
  std::string word = lower_case(unit);
  for (const std::string_view metre : {"metres", "meters", "metre", "meter"}) {
    if (word.ends_with(metre)) word.resize(word.size() - metre.size() + 1);
  }
  static const std::map<std::string, double> lengths{
      {"m", 1000},       {"dm", 100},       {"cm", 10},      {"centim", 10},
      {"mm", 1},         {"millim", 1},     {"um", 1e-3},    {"nm", 1e-6},
      {"\u00B5m", 1e-3}, {"\u03BCm", 1e-3}, {"microm", 1e-3}};
  const auto found = lengths.find(word);
  return found == lengths.end() ? std::nullopt : std::optional(found->second);
}

void assign_bids_file(const fs::path& file, BidsFiles& files) {
  if (fs::is_directory(file)) {
    files.optodes = only_file(files_like(file, "optodes", {}), "optodes");
    if (files.optodes.empty()) throw InputError(file.string(), "it holds no _optodes.tsv");
    return;
  }
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".nirs" || extension == ".sd" || extension == ".mat")
    throw InputError(file.string(), "a probe is read from SNIRF or BIDS; save this one as SNIRF");
  fs::path& own = has_suffix(file, "channels")
                      ? files.channels
                      : (has_suffix(file, "coordsystem") ? files.coordsystem : files.optodes);
  own = file;
}

void read_bids_channels(const fs::path& file, ProbeFile& probe) {
  BidsTable table(
      file, [](std::string_view heading) { return lower_case(heading) == "source"; }, "'source'");
  table.require({"source", "detector"});
  std::vector<double> wavelengths;
  probe.channels.clear();
  for (const BidsTable::Row& row : table.rows()) {
    const std::string source = table.text(row, "source");
    // Accelerometers and the like have n/a. A row that a line break has cut has nothing at all.
    if (is_missing(source) && is_missing(table.text(row, "detector"))) {
      if (source.empty()) table.doubt(row, "this row has no source or detector, and is left out");
      continue;
    }
    probe.channels.push_back({optode_in(table, row, "source", probe.sources),
                              optode_in(table, row, "detector", probe.detectors)});
    std::optional<double> wavelength = table.number(row, "wavelength_nominal");
    if (!wavelength) wavelength = table.number(row, "wavelength_actual");
    if (wavelength) wavelengths.push_back(*wavelength);
  }
  if (probe.channels.empty()) throw InputError(file.string(), "no channel has a source");
  if (!wavelengths.empty()) probe.wavelengths = wavelengths;
  std::ranges::copy(table.doubts(), std::back_inserter(probe.doubts));
}

void read_bids_coordinates(const fs::path& file, ProbeFile& probe) try {
  constexpr std::size_t most_bytes = 4'000'000;
  const auto root = nlohmann::json::parse(read_whole_file(file, most_bytes, file.string()));
  if (const std::string unit = text_at(root, "NIRSCoordinateUnits"); !unit.empty())
    probe.unit = unit;
  std::vector<Landmark> landmarks = read_json_landmarks(file, root, "AnatomicalLandmark", probe);
  if (landmarks.empty()) landmarks = read_json_landmarks(file, root, "Fiducials", probe);
  if (!landmarks.empty()) probe.landmarks = landmarks;
} catch (const nlohmann::json::exception& error) {
  const std::string_view cause = error.what();
  throw InputError(file.string(),
                   "it is not JSON:" + std::string(cause.substr(cause.find(']') + 1)));
}

ProbeFile read_bids(BidsFiles files, bool wants_channels) {
  const auto beside = [](const fs::path& file, std::string_view suffix) {
    return only_file(files_like(file.parent_path(), suffix, entities_of(file)), suffix);
  };
  if (files.optodes.empty()) {
    const fs::path& given = files.channels.empty() ? files.coordsystem : files.channels;
    files.optodes = beside(given, "optodes");
    if (files.optodes.empty())
      throw InputError(given.string(), "no _optodes.tsv lies beside it; name one as 'optodes'");
  }
  ProbeFile probe = read_bids_optodes(files.optodes);
  if (files.coordsystem.empty()) files.coordsystem = beside(files.optodes, "coordsystem");
  if (!files.coordsystem.empty()) read_bids_coordinates(files.coordsystem, probe);
  if (probe.landmarks.empty()) take_landmarks_of_recording(files.optodes, probe);
  if (!files.channels.empty()) {
    read_bids_channels(files.channels, probe);
  } else if (wants_channels) {
    read_channels_beside(files.optodes, probe);
  }
  return probe;
}

}  // namespace mcsim::probe_io
