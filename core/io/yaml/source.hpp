#pragma once

#include <string_view>
#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/snap.hpp"
#include "core/scenario/scenario.hpp"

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

/// Whether it has a `size` or `edges`.
bool is_rectangular(SourceType type);

/// Sets the source of `scenario`, which has its geometry already.
void read_source(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context);

/// The same for a map of named sources.
void read_sources(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context);

}  // namespace mcsim::scenario_io
