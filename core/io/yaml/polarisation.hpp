// Stokes vectors: of sources, of analysers, and the tallies that read them.
#pragma once

#include <optional>
#include <string>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// These two read the keys `polarization` and `analyzer`, if they are there.
std::optional<SourcePolarisation> read_polarisation(const Fields& fields);
std::optional<Polariser> read_analyser(const Fields& fields);

/// These are empty where there is none.
std::string polarisation_text(const std::optional<SourcePolarisation>& polarisation);
std::string analyser_text(const std::optional<Polariser>& analyser);

/// Reads a tally's analyser and its axes `stokes` and `stokes_in`.
void read_stokes_bins(const Fields& fields, const Scenario& scenario, Tally& tally);

}  // namespace mcsim::scenario_io
