// What tallies measure with: responses, panels, cameras and spectrometers.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Reads those keys of a tally, which has its score already. A `response` turns the score `fluence`
/// into the score `response`.
void read_instruments(const Fields& fields, const Scenario& scenario, Context& context,
                      Tally& tally);

void put_instruments(MapWriter& out, const Tally& tally, const Scenario& scenario);

}  // namespace mcsim::scenario_io
