// A source's ring, stripes, line, spread of directions and map.
#include <algorithm>
#include <cmath>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/grid_files.hpp"
#include "core/io/yaml/source.hpp"

namespace mcsim::scenario_io {
namespace {

void check_spot(const Fields& fields, const Source& source) {
  if (source.inner_radius > source.radius)
    fields.require("inner_radius").fail_expecting("at most 'radius'");
  if (source.sector) {
    const auto [from, to] = *source.sector;
    if (source.radius == 0) fields.require("sector").fail("'sector' needs a 'radius' above 0");
    if (to < from || to - from > 360 + 1e-9)
      fields.require("sector").fail(
          "'sector' must be two rising angles, at most 360 degrees apart, as in [350, 370]");
  }
  const auto is_whole = [](double count) { return count == std::floor(count); };
  if (source.pencils && !std::ranges::all_of(*source.pencils, is_whole))
    fields.require("pencils").fail_expecting("two whole numbers");
  // Kernels draw points until one is kept.
  if (source.stripes && source.stripes->mean_brightness() < 1e-3)
    fields.require("stripes").fail("these stripes leave the whole rectangle dark; change 'phase'");
}

void check_table(const Fields& fields, const AngularSpread& table) {
  const Node& given = fields.require_choice(keys::types(SpreadType::table));
  const std::vector<double>& angles = table.angles;
  if (!std::ranges::is_sorted(angles)) fields.require("angles").fail("'angles' must rise");
  const bool has_weights = !table.weights.empty();
  const std::vector<double>& values = has_weights ? table.weights : table.intensities;
  if (values.size() != angles.size() && !(has_weights && values.size() + 1 == angles.size())) {
    given.fail(given.label() + " has " + std::to_string(values.size()) + " numbers for " +
               std::to_string(angles.size()) + " angles; give one for each" +
               (has_weights ? ", or one between each two" : ""));
  }
  bool emits = has_weights && std::ranges::max(values) > 0;
  for (std::size_t i = 1; i < table.intensities.size(); ++i)
    emits = emits || (angles[i] > angles[i - 1] + 1e-5 && values[i] + values[i - 1] > 0);
  if (!emits)
    given.fail(given.label() + " needs a value above 0" + (has_weights ? "" : ", over some angle"));
}

AngularSpread read_spread(const Node& node, const Scenario& scenario) {
  AngularSpread spread;
  if (node.kind != Node::Kind::map) {
    const keys::Names& names = keys::source()["spread"].type.parts.front().words;
    const auto all = words(SpreadType{});
    spread.type = static_cast<SpreadType>(std::ranges::find(all, names[read_choice(node, names)]) -
                                          all.begin());
    return spread;
  }
  const Fields fields(node, keys::spread());
  fields.read_plain(spread, scenario);
  if (spread.type == SpreadType::table) check_table(fields, spread);
  if (std::abs(spread.focus) < smallest_size)
    fields.require("focus").fail("'focus' cannot be zero; leave it out for parallel rays");
  return spread;
}

void set_spread(const Node& node, const Scenario& scenario, Source& source) {
  const AngularSpread spread = read_spread(node, scenario);
  if (spread.type == SpreadType::parallel && source.type != SourceType::volume) {
    if (spread.focus != infinity) node.fail("put this source's 'focus' beside its 'type'");
    return;
  }
  if (source.focus != infinity || source.rayleigh_range) {
    node.fail("give either 'spread' or " +
              in_quotes(source.rayleigh_range ? "rayleigh_range" : "focus") + ", not both");
  }
  source.spread = spread;
}

std::shared_ptr<const std::vector<float>> read_strengths(const GridFile& input,
                                                         const SourceMap& map) {
  constexpr double bytes_per_voxel = 2 * sizeof(float);
  const double count = 1.0 * map.shape[0] * map.shape[1] * map.shape[2];
  if (const auto lack = lack_of_memory(count * bytes_per_voxel)) input.fail("loading it " + *lack);
  std::vector<float> weights = reading_file(*input.node, [&] {
    return read_values(input, "a source's map", {0, 1e38}, 0.F);
  });
  // NaN is the usual background of a masked map.
  std::ranges::replace_if(
      weights, [](float weight) { return std::isnan(weight); }, 0.F);
  const auto emitting = weights.size() - std::ranges::count(weights, 0.F);
  if (emitting == 0) input.fail("a source's map needs at least one voxel above 0");
  if (emitting > max_emitting_voxels)
    input.fail("a source's map has at most " + std::to_string(max_emitting_voxels) +
               " voxels above 0");
  return std::make_shared<const std::vector<float>>(std::move(weights));
}

/// A bare array lies on the geometry's grid if it has that shape, and else must be told its place.
void place_map(SourceMap& map, const Fields& fields, const std::vector<GridFile>& files,
               const Scenario& scenario, Context& context) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  VoxelGrid own;
  own.shape = map.shape;
  if (!files.front().placement && !(fields.find("spacing") && fields.find("origin"))) {
    if (!grid || grid->shape != map.shape) {
      files.front().fail("it does not say where it lies" +
                         (grid ? ", and has " + counts_text(map.shape) +
                                     " voxels where the grid has " + counts_text(grid->shape)
                               : "") +
                         "; write map: {file: FILE, spacing: SIZE, origin: [X, Y, Z]}");
    }
    own.spacing = grid->spacing;
    own.origin = grid->origin;
    own.axes = grid->axes;
  }
  if (const Node* origin = fields.find("origin"))
    own.origin = read_point(*origin, Dimension::length, scenario.length_unit);
  place_grid(own, fields, files, scenario.length_unit, context);
  map.spacing = own.spacing;
  map.origin = own.origin;
  map.axes = own.axes;
}

SourceMap read_source_map(const Node& node, const Scenario& scenario, Context& context) {
  Node no_keys = node;
  no_keys.kind = Node::Kind::map;
  no_keys.children.clear();
  const bool is_path = node.kind != Node::Kind::map;
  const Fields fields(is_path ? no_keys : node, keys::source_map());
  const Node& file = is_path ? node : fields.require("file");
  std::vector<GridFile> files{{&file, nullptr, read_volume_file(file, scenario, context.folder())}};
  const GridFile& input = files.front();

  std::optional<volume_io::GridShape> shape;
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (const Node* given = fields.find("shape")) {
    shape = read_grid_shape(*given);
  } else if (grid && (context.is_outline() || input.file.format() == volume_io::Format::raw)) {
    shape = grid->shape;
  }
  SourceMap map;
  map.shape = context.is_outline() ? shape.value_or(map.shape)
                                   : open_grid_files(files, fields, shape, context);
  place_map(map, fields, files, scenario, context);
  map.file = volume_file_text(input.file, scenario);
  if (!context.is_outline())
    map.weights = context.remembered(file, [&] { return read_strengths(input, map); });
  return map;
}

std::string source_map_text(const SourceMap& map, const Scenario& scenario) {
  MapWriter out(keys::source_map(), map, scenario);
  out.put("file", map.file);
  out.put("shape", shape_text(map.shape));
  out.put("spacing", list_text(map.spacing));
  out.put("origin", list_text(map.origin));
  if (map.axes != world_axes) out.put("axes", axes_text(map.axes));
  return out.flow();
}

}  // namespace

void read_source_forms(const Fields& fields, const Scenario& scenario, Context& context,
                       Source& source) {
  check_spot(fields, source);
  if (source.type == SourceType::line)
    source.edges[0] = read_point(fields.require("edge"), Dimension::length, scenario.length_unit);
  if (const Node* spread = fields.find_set("spread")) set_spread(*spread, scenario, source);
  if (!fields.find("map")) return;
  const SourceMap& map = source.map.emplace(
      read_source_map(fields.require_choice(keys::types(SourceType::volume)), scenario, context));
  source.shape = placed(Box{{}, map.size()}, {map.origin, map.axes});
}

void put_source_forms(MapWriter& out, const Source& source, const Scenario& scenario) {
  out.put("edge", list_text(source.edges[0]));
  if (source.spread) out.put("spread", MapWriter(keys::spread(), *source.spread, scenario).flow());
  if (source.map) out.put("map", source_map_text(*source.map, scenario));
}

}  // namespace mcsim::scenario_io
