// The keys `probe`, `landmarks` and `adjoint`, and positions that are given by name.
//
// A probe stands for maps of sources and detectors, and a name for a point. Both are written out as
// nodes, which the usual readers then read. The resolved text has those plain sources and
// detectors, and a `probe` beside them with only the channels and the record of how it was placed.
// So it needs no file, and a changed file changes it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Returns the distinct wavelengths in the files that the scenario's `probe` names, if it has any.
std::vector<double> probe_wavelengths(const Node& root, Context& context);

struct PlacedProbe;
struct OptodeNodes;

/// A scenario's `source`, `sources` and `detectors`, with every position as a point.
class Optodes {
 public:
  /// `fields` are those of `root`, and `scenario` has its geometry already.
  Optodes(const Node& root, const Fields& fields, const Scenario& scenario, Context& context);

  /// Null if the scenario has no such key, or if its value is null.
  [[nodiscard]] const Node* find(std::string_view key) const;

  /// Gives `scenario`, which has read those, its Probe and the sources of `adjoint`.
  void complete(Scenario& scenario, Context& context) const;

 private:
  const Fields& fields_;
  std::shared_ptr<PlacedProbe> placed_;  ///< Null if the scenario has none of these keys.
  std::shared_ptr<const OptodeNodes> nodes_;
};

/// Returns the probe's channels, or else all pairs. It is in detectors.cpp.
std::vector<OptodePair> channels_of(const Scenario& scenario);

/// Puts the sources, less those of `adjoint`, and `probe` and `landmarks` into the resolved text.
void put_sources_and_probe(MapWriter& out, const Scenario& scenario);

}  // namespace mcsim::scenario_io
