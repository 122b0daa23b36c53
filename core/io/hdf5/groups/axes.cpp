#include "core/io/hdf5/groups/axes.hpp"

#include <algorithm>

namespace mcsim {
namespace {

std::string free_name(std::string name, const std::set<std::string>& reserved) {
  std::ranges::replace(name, '/', '_');  // HDF5 would take it for a path.
  return reserved.contains(name) ? "sweep." + name : name;
}

}  // namespace

GroupAxes::GroupAxes(hid_t group, const std::vector<OutputAxis>& leading,
                     const std::vector<OutputAxis>& own, const std::vector<std::string>& arrays,
                     h5::ChunkWriter& chunks)
    : writer_(group, chunks) {
  std::set<std::string> reserved{"side"};
  for (const std::string& name : arrays) reserved.insert({name, name + "_errors"});
  for (const auto* axes : {&leading, &own}) {
    for (const OutputAxis& axis : *axes) {
      if (axes == &leading && axis.labels.empty()) continue;
      reserved.insert({axis.name, axis.name + "_names", axis.name + "_bounds"});
      for (const SweepColumn& column : axis.columns) reserved.insert(column.name);
    }
  }
  const std::set<std::string> none;
  for (const OutputAxis& axis : leading) write(axis, axis.labels.empty() ? reserved : none);
  for (const OutputAxis& axis : own) write(axis, none);
}

h5::Dimensions GroupAxes::dimensions() const {
  h5::Dimensions all;
  for (const h5::Dimension& dimension : dimensions_) all.push_back(&dimension);
  return all;
}

void GroupAxes::name_coordinates(hid_t array) const {
  if (!coordinates_.empty()) h5::set_text(array, "coordinates", coordinates_);
}

void GroupAxes::write(const OutputAxis& axis, const std::set<std::string>& reserved) {
  names_.push_back(free_name(axis.name, reserved));
  const h5::Dimension& dimension =
      dimensions_.emplace_back(writer_.coordinate(names_.back(), axis.units, axis.centres));
  if (!axis.labels.empty()) {
    writer_.texts(axis.name + "_names", {&dimension}, axis.labels);
    list_coordinate(axis.name + "_names");
  }
  std::vector<std::string> columns;
  for (const SweepColumn& column : axis.columns) {
    columns.push_back(free_name(column.name, reserved));
    writer_.array(columns.back(), column.units, {&dimension}, h5::copy_from(column.values));
    list_coordinate(columns.back());
  }
  if (!columns.empty()) h5::set_texts(dimension.scale, "columns", columns);
  if (!axis.edges.empty()) write_bounds(axis);
}

void GroupAxes::write_bounds(const OutputAxis& axis) {
  if (!side_) side_.emplace(writer_.dimension("side", 2));
  const auto fill = [&](std::uint64_t element, std::span<double> run) {
    for (double& bound : run) {
      bound = axis.edges[element / 2 + element % 2];
      ++element;
    }
  };
  writer_.array<double>(axis.name + "_bounds", axis.units, {&dimensions_.back(), &*side_}, fill);
  h5::set_text(dimensions_.back().scale, "bounds", axis.name + "_bounds");
}

/// The `coordinates` attribute of the CF conventions is split at blanks, so a name with one stays
/// an ordinary array.
void GroupAxes::list_coordinate(const std::string& name) {
  if (name.find_first_of(" \t") != std::string::npos) return;
  coordinates_ += (coordinates_.empty() ? "" : " ") + name;
}

}  // namespace mcsim
