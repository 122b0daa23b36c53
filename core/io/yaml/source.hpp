// Sources and detectors, and the energies that a source emits.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/yaml/fields.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim::scenario_io {

/// Moves a source or a detector that has `snap: true` to the surface. Finding the surface of a grid
/// is costly, so it is done only when one asks, and is kept until a sweep changes the geometry.
class Snapper {
 public:
  /// `geometry` was read from `node`.
  Snapper(const Node& node, const Geometry& geometry, Context& context)
      : node_(node), geometry_(geometry), context_(context) {}

  /// Where the source or detector `optode`, which has `fields`, goes. Returns nothing if it does
  /// not ask to be snapped.
  [[nodiscard]] std::optional<SurfacePoint> snap(const Node& optode, const Fields& fields,
                                                 const Point& position,
                                                 const std::optional<Point>& direction) const;
  /// Finds that place whether it asks or not. If there is no surface, it fails at `asking`.
  [[nodiscard]] SurfacePoint nearest(const Node& optode, const Node& asking, const Point& position,
                                     const std::optional<Point>& direction) const;

 private:
  const Node& node_;
  const Geometry& geometry_;
  Context& context_;
};

/// Puts the place of a source or a detector as it was given, if a sweep must snap it again.
template <class Optode>
void put_snap(MapWriter& out, const Optode& optode, const Scenario& scenario) {
  if (!is_written_as_given(scenario) || !optode.snapped_from) return;
  out.put("position", list_text(*optode.snapped_from));
  out.put("direction", optode.given_direction ? list_text(*optode.given_direction) : "");
  out.put("snap", "true");
}

/// Fails at `node`, which gave `up`, if that lies along `axis`.
void check_across(const Node& node, const Point& up, const Point& axis,
                  const std::string& its_name);

/// Sets the source of `scenario`, which has its geometry already.
void read_source(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context);

/// Sets its named sources, and makes the first of them its source.
void read_sources(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context);

/// Puts `source` or `sources` into the top level of the resolved text.
void put_sources(MapWriter& out, const Scenario& scenario);

// Rings, stripes, spreads and maps, in source_forms.cpp.

/// The source has its plain keys already. A map also gives it its shape.
void read_source_forms(const Fields& fields, const Scenario& scenario, Context& context,
                       Source& source);

void put_source_forms(MapWriter& out, const Source& source, const Scenario& scenario);

// In detectors.cpp.

std::vector<Detector> read_detectors(const Node& node, const Scenario& scenario,
                                     const Snapper& snapper);

std::string detectors_text(const Scenario& scenario);

/// The pairs of a source and a detector that a Jacobian can have: by source, and then by detector.
std::vector<OptodePair> all_pairs(const Scenario& scenario);

/// `scenario` has its sources and detectors already.
std::vector<OptodePair> read_pairs(const Node& node, const Scenario& scenario);

std::string pairs_text(const std::vector<OptodePair>& pairs, const Scenario& scenario);

// The energies or groups that a source emits, in spectrum.cpp.

/// Reads whichever of `energy`, `spectrum`, `nuclide` and `groups` is there. Returns whether any
/// is.
bool read_emission(const Fields& fields, const Scenario& scenario, Context& context,
                   Source& source);

/// Serves a source with none of those keys. It fails at `location` if there is no default.
void set_default_emission(const Location& location, const Scenario& scenario, Source& source);

void put_emission(MapWriter& out, const Source& source, const Scenario& scenario);

// Tubes, nuclides, bowties and orbits, in xray_source.cpp.

Spectrum read_tube(const Node& node, const Scenario& scenario, Context& context);
Spectrum read_nuclide(const Node& node, Context& context);

/// The source is collimated, and has its spectrum already.
void read_bowtie(const Node& node, const Scenario& scenario, Context& context, Source& source);
std::string bowtie_text(const Bowtie& bowtie, const Scenario& scenario);

/// Fails unless the keys of a whole source agree: its strength with its spectrum, and those of its
/// orbit.
void check_xray_source(const Fields& fields, const Source& source);

// In spectrum_file.cpp.

/// A spectrum as a file or a list gives it, before it is known to be of lines or of bins.
struct SpectrumRows {
  std::vector<double> energies;  ///< keV
  std::vector<double> weights;
  std::vector<Location> places;  ///< Of each weight.
  bool are_per_energy = false;   ///< Whether the weights' heading says so, as "photons/keV" does.
};

/// What the scenario says of a file's columns.
struct SpectrumColumns {
  const Node* weights = nullptr;  ///< Their heading, if it is given.
  std::string unit{};             ///< Of the energies; empty if the file must tell.
};

/// Reads the keys `column` and `unit`, which need a `file` beside them.
SpectrumColumns read_spectrum_columns(const Fields& fields);

/// `file` must outlive the rows.
SpectrumRows read_spectrum_file(const std::string& file, const SpectrumColumns& columns,
                                Context& context);

}  // namespace mcsim::scenario_io
