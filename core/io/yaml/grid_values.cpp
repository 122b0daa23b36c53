// The values in the files of a grid: its labels and its property maps.
#include <algorithm>
#include <bit>
#include <cmath>

#include "core/io/arrays/voxel_values.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/grid_files.hpp"

namespace mcsim::scenario_io {
namespace {

/// How far a value may be from its label. A program that saves floats as scaled integers misses by
/// up to half a step, and arithmetic in floats by a little.
double label_tolerance(const volume_io::StoredArray& array) {
  const bool is_scaled = array.slope != 1 || array.intercept != 0;
  const bool has_steps = is_scaled && array.type < volume_io::ElementType::float32;
  return 1e-4 + (has_steps ? std::min(0.51 * std::abs(array.slope), 0.25) : 0);
}

/// A map has the limits of the material's key that it replaces, or of one like it.
Range range_of_map(const keys::Key& property) {
  const auto particle = static_cast<Particle>(std::countr_zero(property.particles));
  const std::string_view name = property.name;
  const std::string_view like =
      name == "blood" ? "saturation" : (name == "fluorophore" ? "mua" : name);
  const keys::Type& type = keys::material(particle)[like].type;
  return (type.parts.empty() ? type : type.parts.front()).range;
}

}  // namespace

std::string voxel_text(const std::array<std::int64_t, 3>& voxel) {
  return "voxel [" + std::to_string(voxel[0]) + ", " + std::to_string(voxel[1]) + ", " +
         std::to_string(voxel[2]) + "]";
}

std::vector<std::uint16_t> read_cells(const GridFile& input, const Labels& labels,
                                      const std::function<std::uint16_t(std::int64_t)>& cell_for) {
  // A table for the usual labels, since a search for each voxel would take most of the time.
  constexpr int unnamed = -1, table_size = 65'536;
  std::vector<int> table(table_size, unnamed);
  table[0] = 0;
  for (const auto& [label, material] : labels) {
    if (label >= 0 && label < table_size) table[label] = cell_of(material);
  }
  const double tolerance = label_tolerance(input.volume.array);
  const auto search = [&](double value, const std::array<std::int64_t, 3>& voxel) {
    if (std::abs(value) > largest_label || std::abs(value - std::round(value)) > tolerance) {
      throw InputError(input.file.path.string(),
                       voxel_text(voxel) + " holds " + number_text(value) +
                           ", but labels are whole numbers; values of a property go under 'maps'");
    }
    const auto label = static_cast<std::int64_t>(std::round(value));
    const auto found = labels.find(label);
    if (found != labels.end()) return cell_of(found->second);
    if (cell_for) {
      if (label >= 0 && label < table_size) table[label] = cell_for(label);
      return cell_for(label);
    }
    throw InputError(input.file.path.string(), "the label " + std::to_string(label) + " of " +
                                                   voxel_text(voxel) +
                                                   " has no material; add it to 'labels'");
  };
  auto cells = volume_io::read_voxels<std::uint16_t>(
      input.volume, [&](double value, auto where) -> std::uint16_t {
        if (const double above = value + tolerance; above >= 0 && above < table_size) {
          const int label = static_cast<int>(above);
          if (value - label <= tolerance && table[label] != unnamed) return table[label];
        }
        return std::isnan(value) ? 0 : search(value, where());
      });
  return input.resampling() ? input.resampling()->apply<std::uint16_t>(cells, 0) : std::move(cells);
}

std::vector<float> read_values(const GridFile& input, std::string_view name, const Range& range,
                               std::optional<float> around) {
  // A file of floats cannot hold the ends exactly.
  const double least = std::min<double>(range.least, static_cast<float>(range.least));
  auto values = volume_io::read_voxels<float>(input.volume, [&](double value, auto where) {
    if ((value >= least && value <= range.most) || std::isnan(value))
      return static_cast<float>(value);
    throw InputError(input.file.path.string(),
                     voxel_text(where()) + " holds " + number_text(value) + ", but " +
                         std::string(name) + " must be from " + number_text(range.least) + " to " +
                         number_text(range.most));
  });
  return input.resampling() ? input.resampling()->apply<float>(values, around) : std::move(values);
}

MapValues read_map(const GridFile& input) {
  const keys::Key& property = *input.property;
  MapValues map{read_values(input, property.name, range_of_map(property), std::nullopt), {}};
  if (std::ranges::none_of(map.values, [](float value) { return std::isnan(value); })) return map;
  const float stand_in = property.name == "n" ? 1 : 0;
  map.is_missing.reserve(map.values.size());
  for (float& value : map.values) {
    map.is_missing.push_back(std::isnan(value));
    if (std::isnan(value)) value = stand_in;
  }
  return map;
}

void check_map_covers(const GridFile& input, const MapValues& map, const VoxelGrid& grid) {
  const std::int64_t row = grid.shape[0], plane = row * grid.shape[1];
  for (std::int64_t voxel = 0; voxel < std::ssize(map.is_missing); ++voxel) {
    if (!map.is_missing[voxel] || (*grid.cells.values)[voxel] == 0) continue;
    input.fail(voxel_text({voxel % row, voxel % plane / row, voxel / plane}) +
               " holds nan, which only a voxel of the surroundings may");
  }
}

}  // namespace mcsim::scenario_io
