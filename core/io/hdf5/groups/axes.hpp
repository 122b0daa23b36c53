// The axes of a group's arrays, as netCDF and NeXus readers expect them.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/io/hdf5/arrays.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim {

/// Writes the axes of one group, with their coordinates, bounds and names, and keeps them for the
/// group's arrays to refer to.
class GroupAxes {
 public:
  /// `leading` are the study's axes. If one has the name of one of the group's `own` axes or
  /// `arrays`, it gets "sweep." in front.
  GroupAxes(hid_t group, const std::vector<OutputAxis>& leading, const std::vector<OutputAxis>& own,
            const std::vector<std::string>& arrays, h5::ChunkWriter& chunks);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] h5::Dimensions dimensions() const;

  /// Ties an array that has all the axes to their names and columns.
  void name_coordinates(hid_t array) const;

 private:
  void write(const OutputAxis& axis, const std::set<std::string>& reserved);
  void write_bounds(const OutputAxis& axis);
  void list_coordinate(const std::string& name);

  h5::ArrayWriter writer_;
  std::vector<std::string> names_;
  std::deque<h5::Dimension> dimensions_;
  std::optional<h5::Dimension> side_;
  std::string coordinates_;
};

}  // namespace mcsim
