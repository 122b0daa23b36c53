// What tallies of X-rays and neutrons measure with: responses, panels and spectrometers.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Reads those keys of a tally that has its score. A `response` makes a fluence that score.
void read_instruments(const Fields& fields, const Scenario& scenario, Context& context,
                      Tally& tally);

void put_instruments(MapWriter& out, const Tally& tally, const Scenario& scenario);

}  // namespace mcsim::scenario_io
