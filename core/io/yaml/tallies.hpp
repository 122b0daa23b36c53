// Tallies and their bins.
#pragma once

#include <string>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Sets the tallies of `scenario`, which has its geometry, sources and detectors already.
void read_tallies(const Node& node, Scenario& scenario, Context& context);
std::string tallies_text(const Scenario& scenario);

/// Sets the bins of the detectors' times.
void read_detector_times(const Node& node, Scenario& scenario);

// In bins.cpp.

/// Reads the key `bins` of a tally that has its score and its instrument already.
void read_bins(const Node& node, const Scenario& scenario, Tally& tally);
std::string bins_text(const Tally& tally, const Scenario& scenario);

Axis read_axis(const Node& node, AxisKind kind, const Scenario& scenario);
std::string axis_text(const Axis& axis, const Scenario& scenario);

// In reaction_rates.cpp.

/// Reads a tally's `reaction` and its bins of nuclides.
void read_reaction_rate(const Fields& fields, const Scenario& scenario, Context& context,
                        Tally& tally);
std::string nuclide_bins_text(const Tally& tally);

}  // namespace mcsim::scenario_io
