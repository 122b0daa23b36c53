// One of MCX's sources, of any of its types, as the keys of a scenario's.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/io/import/mcx/json.hpp"
#include "core/io/import/mcx/patterns.hpp"
#include "core/scenario/points.hpp"

namespace mcsim::mcx {

/// Param1 or Param2. What is not given is 0.
struct Parameters {
  Value place;
  std::array<double, 4> values{};

  [[nodiscard]] Point edge() const { return {values[0], values[1], values[2]}; }
};

/// Dir: a direction, and then a focal length or a word for how the rays spread.
struct Aim {
  enum class Spread { parallel, focused, isotropic, lambertian };

  explicit Aim(const Value& list);

  Value place;
  Point direction{};
  Spread spread = Spread::parallel;
  double focus = 0;  ///< Infinite for "_Inf_", whose rays are parallel too.
};

/// A source as the input gives it, in voxels from the grid's corner.
struct SourceRow {
  Value source;  ///< Optode.Source.
  std::string type;
  Value place;  ///< Of the position.
  Point position;
  double weight;
  Aim aim;
  Parameters first, second;
  const Patterns* patterns = nullptr;
  std::size_t pattern = 0;  ///< Which of those it has.
};

/// A line of YAML, and where it came from.
struct KeyLine {
  std::string where, text;
};

/// All of a source's keys but its position, and a volume's map.
struct BeamKeys {
  std::vector<KeyLine> lines;
  Point centre;           ///< In voxels.
  double brightness = 1;  ///< The mean weight that MCX launches, over the source's own.
};

/// The pixels along each axis, if its type has a pattern.
std::optional<PatternShape> pattern_shape_of(const SourceRow& row);

BeamKeys translate_beam(const SourceRow& row, double voxel_size);

}  // namespace mcsim::mcx
