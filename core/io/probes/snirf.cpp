// The probe of a SNIRF file, version 1.0 or 1.1, and the ways in which writers depart from those.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/common/reading.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/io/probes/probe_file.hpp"

namespace mcsim::probe_io {
namespace {

/// Far more than the arrays of any probe have.
constexpr std::uint64_t max_snirf_elements = 10'000'000;

/// The groups NAME, NAME1, NAME2 ... in the order of their numbers.
std::vector<std::string> indexed_groups(hid_t parent, const std::string& name) {
  std::vector<std::string> names = h5::subgroup_names(parent);
  std::erase_if(names, [&](const std::string& each) {
    return !each.starts_with(name) ||
           each.find_first_not_of("0123456789", name.size()) != std::string::npos;
  });
  std::ranges::stable_sort(names, {}, &std::string::size);
  return names;
}

/// Returns nothing if the dataset is absent or empty.
std::optional<h5::Handle> filled_dataset(hid_t group, const std::string& name) {
  std::optional<h5::Handle> dataset = h5::find_dataset(group, name);
  if (!dataset) return dataset;
  const auto count = h5::check(H5Sget_simple_extent_npoints(h5::Handle(H5Dget_space(*dataset))));
  if (static_cast<std::uint64_t>(count) > max_snirf_elements)
    throw h5::Error(name + " has over " + std::to_string(max_snirf_elements) + " values");
  if (count == 0) return std::nullopt;
  return dataset;
}

std::vector<double> numbers_in(hid_t group, const std::string& name) {
  const auto dataset = filled_dataset(group, name);
  if (!dataset) return {};
  if (h5::native_type_of(*dataset).kind == 0) throw h5::Error(name + " does not hold numbers");
  return h5::read_numbers<double>(*dataset);
}

std::string unpadded(std::string_view text) {
  return without_blanks(text.substr(0, text.find('\0')), " ");
}

/// Reads texts of fixed or variable length, and none if the dataset holds something else.
std::vector<std::string> texts_in(hid_t group, const std::string& name) {
  const auto dataset = filled_dataset(group, name);
  if (!dataset) return {};
  const h5::Handle type(H5Dget_type(*dataset));
  if (H5Tget_class(type) != H5T_STRING) return {};
  const std::size_t width = H5Tget_size(type), count = h5::room_for(h5::shape_of(*dataset), width);
  std::vector<std::string> texts;
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    h5::check(H5Dread(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                      static_cast<void*>(pointers.data())));
    for (char* pointer : pointers) {
      texts.push_back(unpadded(pointer ? pointer : ""));
      H5free_memory(pointer);
    }
    return texts;
  }
  std::string bytes(count * width, '\0');
  h5::check(H5Dread(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  for (std::size_t i = 0; i < count; ++i) texts.push_back(unpadded(bytes.substr(i * width, width)));
  return texts;
}

/// An array with a row for each point, whichever way round it was stored.
struct PointTable {
  std::vector<double> numbers;
  std::size_t rows = 0, columns = 0;
  bool is_transposed = false;

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return column >= columns
               ? 0
               : numbers[is_transposed ? column * rows + row : row * columns + column];
  }
  [[nodiscard]] std::optional<Point> point(std::size_t row) const {
    const Point point{at(row, 0), at(row, 1), at(row, 2)};
    return std::isfinite(dot(point, point)) ? std::optional(point) : std::nullopt;
  }
  /// Writers fill an array that they have nothing for with zeros or NaN.
  [[nodiscard]] bool has_values() const {
    return std::ranges::any_of(numbers, [](double value) { return std::abs(value) > 0; });
  }
  [[nodiscard]] bool has_depth() const {
    for (std::size_t row = 0; row < rows; ++row) {
      if (std::abs(at(row, 2)) > 0) return true;
    }
    return false;
  }
};

/// How many columns an array may have, and how many rows it should if that is known.
struct TableShape {
  std::size_t least_columns, most_columns, rows = 0;

  [[nodiscard]] int fitness(std::size_t its_rows, std::size_t columns) const {
    if (columns < least_columns || columns > most_columns) return 0;
    return its_rows == rows ? 2 : 1;
  }
};

/// MATLAB's writers have stored these arrays transposed. If the shape cannot tell, `is_transposed`
/// does.
PointTable read_point_table(hid_t probe, const std::string& name, const TableShape& wanted,
                            bool is_transposed) {
  PointTable table{numbers_in(probe, name)};
  if (table.numbers.empty()) return table;
  const Extents shape = h5::shape_of(h5::open(probe, name));
  const std::size_t columns = shape.empty() ? 1 : shape.back();
  const std::size_t rows = table.numbers.size() / columns;
  const int upright = wanted.fitness(rows, columns), turned = wanted.fitness(columns, rows);
  if (upright == 0 && turned == 0) {
    if (!table.has_values()) return {};
    throw h5::Error(name + " is " + std::to_string(rows) + " by " + std::to_string(columns) +
                    ", and so is no list of positions");
  }
  table.is_transposed = upright == turned ? is_transposed : turned > upright;
  table.rows = table.is_transposed ? columns : rows;
  table.columns = table.is_transposed ? rows : columns;
  return table;
}

/// The positions of the sources come first, and then those of the detectors.
using OptodeTables = std::array<PointTable, 2>;
constexpr std::array<const char*, 2> optode_kinds{"source", "detector"};

OptodeTables read_optode_tables(hid_t probe, const std::string& suffix) {
  const auto read = [&](bool is_transposed) {
    OptodeTables tables;
    for (std::size_t kind = 0; kind < tables.size(); ++kind) {
      const std::string stem = optode_kinds[kind];
      const TableShape shape{suffix == "Pos3D" ? 3U : 2U, 3,
                             texts_in(probe, stem + "Labels").size()};
      tables[kind] = read_point_table(probe, stem + suffix, shape, is_transposed);
    }
    return tables;
  };
  OptodeTables tables = read(false);
  return tables[0].is_transposed || tables[1].is_transposed ? read(true) : tables;
}

/// Sources may have a label for each wavelength, and then take the first.
std::vector<Optode> labelled_optodes(hid_t probe, const std::string& kind, const PointTable& table,
                                     bool has_positions) {
  const std::vector<std::string> labels = texts_in(probe, kind + "Labels");
  const Extents shape = labels.empty() ? Extents{} : h5::shape_of(h5::open(probe, kind + "Labels"));
  const bool is_matrix = shape.size() == 2 && shape[0] > 1;
  std::vector<Optode> optodes(table.rows > 0 ? table.rows : (is_matrix ? shape[0] : labels.size()));
  const bool by_rows = shape.size() == 2 && shape[0] == optodes.size();
  const bool has_labels = by_rows || (!shape.empty() && shape.back() == optodes.size()) ||
                          labels.size() == optodes.size();
  for (std::size_t row = 0; row < optodes.size(); ++row) {
    if (has_labels) optodes[row].name = labels[by_rows ? row * shape[1] : row];
    if (has_positions) optodes[row].position = table.point(row);
  }
  return optodes;
}

/// Returns whether the arrays were transposed.
bool read_snirf_optodes(hid_t probe, ProbeFile& file) {
  OptodeTables tables;
  bool has_positions = false;
  // Drafts of the format had one array, without a suffix.
  for (const std::string suffix : {"Pos3D", "Pos2D", "Pos"}) {
    const OptodeTables found = read_optode_tables(probe, suffix);
    if (found[0].rows == 0 || found[1].rows == 0) continue;
    tables = found;
    // One optode may be at the origin, but several of a kind are not.
    const auto is_unset = [](const PointTable& one) { return one.rows > 1 && !one.has_values(); };
    has_positions =
        (found[0].has_values() || found[1].has_values()) && std::ranges::none_of(found, is_unset);
    file.is_2d =
        has_positions && suffix != "Pos3D" && !found[0].has_depth() && !found[1].has_depth();
    if (has_positions) break;
  }
  file.sources = labelled_optodes(probe, optode_kinds[0], tables[0], has_positions);
  file.detectors = labelled_optodes(probe, optode_kinds[1], tables[1], has_positions);
  if (file.sources.empty() || file.detectors.empty())
    throw h5::Error("its probe has no positions of sources and detectors, in 3-D or in 2-D");
  return tables[0].is_transposed;
}

/// A fourth column has the number of each landmark's label, or 0 if it has none.
std::vector<Landmark> read_snirf_landmarks(hid_t probe, bool is_transposed) {
  const std::vector<std::string> labels = texts_in(probe, "landmarkLabels");
  if (labels.empty()) return {};
  const PointTable table =
      read_point_table(probe, "landmarkPos3D", {3, 4, labels.size()}, is_transposed);
  bool is_indexed = false;
  for (std::size_t row = 0; row < table.rows; ++row)
    is_indexed = is_indexed || table.at(row, 3) > 0;
  // Some writers number the rows themselves, from 0.
  bool counts_rows = table.rows == labels.size();
  for (std::size_t row = 0; row < table.rows; ++row)
    counts_rows = counts_rows && table.at(row, 3) == static_cast<double>(row);
  std::vector<Landmark> landmarks;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const double label =
        is_indexed && !counts_rows ? table.at(row, 3) - 1 : static_cast<double>(row);
    const std::optional<Point> point = table.point(row);
    if (point && label >= 0 && label < static_cast<double>(labels.size()))
      landmarks.push_back({labels[static_cast<std::size_t>(label)], *point});
  }
  const auto is_unset = [](const Landmark& landmark) { return landmark.position == Point{}; };
  if (std::ranges::count_if(landmarks, is_unset) > 1) std::erase_if(landmarks, is_unset);
  return landmarks;
}

/// `list` is one measurementList, or measurementLists with arrays. `path` names it in messages.
void add_measurements(hid_t list, const std::string& path, ProbeFile& file) {
  const auto indices = [&](const std::string& name, std::size_t count) {
    std::vector<std::uint32_t> places;
    for (const double index : numbers_in(list, name + "Index")) {
      if (!(index >= 1 && index <= static_cast<double>(count)) || index != std::floor(index)) {
        throw h5::Error(path + " names " + name + " " +
                        (std::abs(index) < 1e9 ? std::to_string(std::lround(index)) : "NaN") +
                        ", but the probe's are numbered from 1 to " + std::to_string(count));
      }
      places.push_back(static_cast<std::uint32_t>(index) - 1);
    }
    return places;
  };
  const auto sources = indices("source", file.sources.size());
  const auto detectors = indices("detector", file.detectors.size());
  if (sources.size() != detectors.size())
    throw h5::Error(path + " must have as many of sourceIndex as of detectorIndex");
  for (std::size_t i = 0; i < sources.size(); ++i)
    file.channels.push_back({sources[i], detectors[i]});
}

void read_snirf_channels(hid_t nirs, ProbeFile& file) {
  for (const std::string& block : indexed_groups(nirs, "data")) {
    const h5::Handle data = h5::open(nirs, block);
    std::vector<std::string> lists = indexed_groups(data, "measurementList");
    if (h5::has_child(data, "measurementLists")) lists.emplace_back("measurementLists");
    for (const std::string& list : lists)
      add_measurements(h5::open(data, list), block + "/" + list, file);
  }
}

}  // namespace

bool is_snirf(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".snirf" ||
         (std::filesystem::is_regular_file(file) && h5::is_hdf5(file));
}

ProbeFile read_snirf(const std::filesystem::path& file) try {
  if (!std::filesystem::is_regular_file(file)) throw h5::Error("there is no such file");
  if (!h5::is_hdf5(file)) throw h5::Error("it is no SNIRF file, since it is not HDF5");
  const h5::Handle root = h5::open_file(file);
  const std::vector<std::string> recordings = indexed_groups(root, "nirs");
  if (recordings.empty() || !h5::has_child(h5::open(root, recordings.front()), "probe"))
    throw h5::Error("it is no SNIRF file, since it has no /nirs/probe");
  const h5::Handle nirs = h5::open(root, recordings.front()), probe = h5::open(nirs, "probe");
  ProbeFile read;
  if (recordings.size() > 1) {
    read.doubts.push_back(file.string() + " has " + std::to_string(recordings.size()) +
                          " recordings, and the probe is that of /" + recordings.front());
  }
  read.landmarks = read_snirf_landmarks(probe, read_snirf_optodes(probe, read));
  read.wavelengths = numbers_in(probe, "wavelengths");
  // A text may be stored letter by letter.
  for (const std::string& part : texts_in(nirs, "metaDataTags/LengthUnit")) read.unit += part;
  read_snirf_channels(nirs, read);
  return read;
} catch (const h5::Error& error) {
  throw InputError(file.string(), error.what());
}

}  // namespace mcsim::probe_io
