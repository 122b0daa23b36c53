#pragma once

#include <string_view>
#include <vector>

#include "core/io/scenario/node.hpp"
#include "core/io/scenario/numbers.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

/// A quantity that only some types of source have.
struct SourceParameter {
  std::string_view key;
  double Source::*member;
  Dimension dimension;
  Range range;
  bool required = true;
};

std::vector<SourceParameter> parameters_of(SourceType type);

Source read_source(const Node& node, const LengthUnit& unit);

}  // namespace mcsim::scenario_io
