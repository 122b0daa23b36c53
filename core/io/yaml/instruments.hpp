// What tallies measure with: responses, panels, cameras and spectrometers.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Reads those keys of a tally that has its score. A `response` makes a fluence that score.
void read_instruments(const Fields& fields, const Scenario& scenario, Context& context,
                      Tally& tally);

void put_instruments(MapWriter& out, const Tally& tally, const Scenario& scenario);

/// The key `pixels` of a panel or a camera.
std::array<std::uint64_t, 2> read_pixel_counts(const Fields& fields);
std::string pixel_counts_text(const std::array<std::uint64_t, 2>& pixels);

}  // namespace mcsim::scenario_io
