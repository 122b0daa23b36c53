#include "core/io/yaml/ct.hpp"

#include <cmath>

#include "core/data/radiation.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/arrays/voxel_values.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/scenario/paint.hpp"

namespace mcsim::scenario_io {
namespace {

/// CT numbers are rounded to whole ones, and kept with this added.
constexpr int number_offset = 32'768;
constexpr int number_of_air = -1024;

const Node* entry_of(const Node* map, std::string_view key) {
  if (!map || map->kind != Node::Kind::map) return nullptr;
  const auto found = std::ranges::find_if(
      map->children, [&](const Node& entry) { return same_in_any_case(entry.key, key); });
  return found == map->children.end() ? nullptr : &*found;
}

void add_density(Polyline& densities, double number, double density, const Location& location) {
  if (!densities.xs.empty() && number <= densities.xs.back())
    location.fail("the CT numbers must rise, but " + number_text(number) + " follows " +
                  number_text(densities.xs.back()));
  if (std::abs(number) > largest_magnitude)
    location.fail("a CT number cannot be " + number_text(number));
  if (density < 0 || density > 25)
    location.fail("a CT number comes first, and then a density from 0 to 25 g/cm3, not " +
                  number_text(density));
  densities.add(number, density);
}

Polyline read_densities(const Node& node, Context& context) {
  Polyline densities;
  if (node.kind == Node::Kind::list) {
    for (const Node& row : node.items()) {
      const std::vector<double> pair = read_quantities(row, Dimension::none, {});
      if (pair.size() != 2) row.fail_expecting("a CT number and a density");
      add_density(densities, pair[0], pair[1], row.location);
    }
  } else {
    const std::filesystem::path file = read_path(node, context.folder());
    reading_file(node, [&] {
      const volume_io::TextTable table = volume_io::read_text_table(file, 2 * 65'536);
      if (table.columns != 2)
        Location{file.native(), table.lines[0]}.fail(
            "a calibration has two columns: CT numbers, and densities in g/cm3");
      if (table.doubtful_heading != 0)
        context.warn({file.native(), table.doubtful_heading},
                     "this line was taken for a heading, and not for a row");
      for (std::size_t row = 0; row < table.lines.size(); ++row)
        add_density(densities, table.values[2 * row], table.values[2 * row + 1],
                    {file.native(), table.lines[row]});
    });
  }
  if (densities.xs.size() < 2) node.fail("a calibration needs at least two rows");
  return densities;
}

std::vector<std::uint16_t> read_numbers(const GridFile& input) {
  if (const std::string& modality = input.volume.modality; !modality.empty() && modality != "CT")
    throw InputError(input.file.path.string(),
                     "its modality is " + modality + ", and only CT has Hounsfield units");
  auto numbers =
      volume_io::read_voxels<std::uint16_t>(input.volume, [](double value, auto /*where*/) {
        const double number =
            std::isnan(value) ? number_of_air : std::clamp(value, -32'000.0, 32'000.0);
        return static_cast<std::uint16_t>(std::floor(number + 0.5) + number_offset);
      });
  return input.resampling()
             ? input.resampling()->apply<std::uint16_t>(numbers, number_offset + number_of_air)
             : std::move(numbers);
}

void warn_of_numbers(const GridFile& input, const std::vector<std::uint16_t>& numbers,
                     const Polyline& densities, Context& context) {
  const auto [least, most] = std::ranges::minmax(numbers);
  if (least >= number_offset && most > least) {
    input.warn(context,
               "it has no value below 0, though air is -1000 in Hounsfield units. If they are "
               "stored with 1024 added, or are labels or densities, the tissues are wrong");
  }
  const double top = densities.xs.back();
  // Scanners cut off at 3071, which dense teeth reach too.
  if (most <= number_offset + top + 1) return;
  const auto count = std::ranges::count_if(
      numbers, [&](std::uint16_t number) { return number > number_offset + top + 1; });
  input.warn(context, std::to_string(count) +
                          " voxels are above the calibration's last CT number, " +
                          number_text(top) +
                          ", and were given its density. If they are metal, 'paint' it in or "
                          "extend the 'calibration'");
}

}  // namespace

bool needs_ct_tissues(const Node& geometry) {
  const Node* const voxels = entry_of(&geometry, "voxels");
  return entry_of(voxels, "ct") && !entry_of(entry_of(voxels, "calibration"), "tissues");
}

void add_ct_tissues(std::vector<Material>& materials) {
  for (CtTissue& tissue : schneider_tissues()) {
    if (std::ranges::count(materials, tissue.name, &Material::name) == 0)
      materials.push_back({.name = tissue.name, .optical = {}, .xray = std::move(tissue.xray)});
  }
}

void read_calibration(const Fields& fields, const MaterialNames& materials, Context& context,
                      VoxelGrid& grid) {
  const Node* density = fields.find("calibration");
  const Node* tissues = nullptr;
  if (density && density->kind == Node::Kind::map) {
    const Fields own(*density, keys::calibration());
    density = own.find("density");
    tissues = own.find("tissues");
  }
  grid.calibration = density ? read_densities(*density, context) : schneider_densities();
  if (tissues) {
    for (const auto& [number, entry] :
         entries_by_label(*tissues, "materials, as in {-1000: air, -200: water}"))
      grid.labels[number] = materials.read(*entry);
    if (grid.labels.empty()) tissues->fail("'tissues' needs at least one material");
    return;
  }
  for (const CtTissue& tissue : schneider_tissues())
    grid.labels[tissue.lowest_number] =
        materials.read(scalar_node(fields.require("ct").location, "ct", tissue.name));
}

std::string calibration_text(const VoxelGrid& grid, const Scenario& scenario) {
  MapWriter out(keys::calibration(), grid, scenario);
  std::string rows;
  for (std::size_t row = 0; row < grid.calibration.xs.size(); ++row)
    rows += item_text(list_text(std::array{grid.calibration.xs[row], grid.calibration.ys[row]}));
  out.put("density", rows);
  out.put("tissues", labels_text(grid.labels, scenario));
  return out.block();
}

std::vector<std::uint16_t> load_ct(const GridFile& input, Context& context, VoxelGrid& grid) {
  const auto numbers = context.remembered(*input.node, [&] {
    return std::make_shared<const std::vector<std::uint16_t>>(
        reading_file(*input.node, [&] { return read_numbers(input); }));
  });
  warn_of_numbers(input, *numbers, grid.calibration, context);
  std::vector<std::uint16_t> cell_by_number;
  std::vector<float> density_by_number;
  for (int number = -number_offset; number < number_offset; ++number) {
    const auto above = grid.labels.upper_bound(number);
    cell_by_number.push_back(
        cell_of((above == grid.labels.begin() ? above : std::prev(above))->second));
    density_by_number.push_back(static_cast<float>(grid.calibration.at(number)));
  }
  std::vector<std::uint16_t> cells(numbers->size());
  std::vector<float> densities(numbers->size());
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    cells[voxel] = cell_by_number[(*numbers)[voxel]];
    densities[voxel] = density_by_number[(*numbers)[voxel]];
  }
  grid.maps.density.values = std::make_shared<const std::vector<float>>(std::move(densities));
  return cells;
}

void paint_densities(const Node& node, const std::vector<Material>& materials, Context& context,
                     VoxelGrid& grid) {
  std::vector<float> by_cell{0};
  for (const Material& material : materials)
    by_cell.push_back(static_cast<float>(material.xray.density));
  struct Cache : SetupCache {};
  const Cache cache = context.remembered(node, [] { return Cache{}; });
  grid.maps.density.values = cache.remembered(std::tuple(by_cell, grid.cells), [&] {
    std::vector<std::uint16_t> painted(grid.count());
    paint(
        grid, [](FoundSolid /*found*/) { return std::uint16_t{1}; }, painted);
    std::vector<float> densities = *grid.maps.density.values;
    for (std::size_t voxel = 0; voxel < painted.size(); ++voxel) {
      if (painted[voxel] != 0) densities[voxel] = by_cell[(*grid.cells.values)[voxel]];
    }
    return densities;
  });
}

}  // namespace mcsim::scenario_io
