#include "core/io/yaml/polarisation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::scenario_io {
namespace {

/// People type 0.707 or 0.71 for the root of a half.
constexpr double rounding_of_degree = 0.005;

/// The length of the result's vector is the degree of polarisation. Rounding may take it just
/// above 1.
Polariser read_polariser(const Node& node, const std::string& other_forms) {
  if (node.kind == Node::Kind::map) {
    const double angle = Fields(node, keys::linear_polarisation()).quantity("angle");
    const auto cosine = [](double degrees) {
      return std::remainder(degrees - 90, 180) == 0 ? 0 : cosine_of_degrees(degrees);
    };
    return {{cosine(2 * angle), cosine(2 * angle - 90), 0}, angle};
  }
  if (node.kind != Node::Kind::list || node.children.size() != 4)
    node.fail_expecting("a Stokes vector [I, Q, U, V], or {angle: DEGREES}" + other_forms);
  const std::vector<double> given = read_quantities(node, Dimension::none, {});
  if (given[0] < smallest_size) node.fail(node.label() + " must start with an intensity I above 0");
  const StokesVector stokes{given[1] / given[0], given[2] / given[0], given[3] / given[0]};
  if (length_of(stokes) > 1 + rounding_of_degree) {
    node.fail(node.label() + " is more than fully polarised: the root of Q^2 + U^2 + V^2 is " +
              rough_text(length_of(stokes)) + " times I, and can be at most I");
  }
  return {stokes};
}

/// A vector from a resolved text is left as it is, so that it reads back with the same bits.
StokesVector at_unit_length(const StokesVector& stokes) {
  return std::abs(length_of(stokes) - 1) < 1e-12 ? stokes : normalised(stokes);
}

std::string polariser_text(const Polariser& polariser) {
  if (polariser.angle) return "{angle: " + number_text(*polariser.angle) + "}";
  const StokesVector& stokes = polariser.stokes;
  return list_text(std::vector{1.0, stokes[0], stokes[1], stokes[2]});
}

}  // namespace

std::optional<SourcePolarisation> read_polarisation(const Fields& fields) {
  const Node* const node = fields.find_set("polarization");
  if (!node) return std::nullopt;
  if (node->kind == Node::Kind::scalar && same_in_any_case(node->text, "mueller"))
    return SourcePolarisation{{}, true};
  Polariser given = read_polariser(*node, ", or 'mueller'");
  if (length_of(given.stokes) > 1) given.stokes = at_unit_length(given.stokes);
  return SourcePolarisation{given};
}

std::optional<Polariser> read_analyser(const Fields& fields) {
  const Node* const node = fields.find_set("analyzer");
  if (!node) return std::nullopt;
  const Polariser given = read_polariser(*node, "");
  if (length_of(given.stokes) < 1 - rounding_of_degree)
    node->fail(node->label() +
               " is the light that an ideal polariser passes, so it must be fully polarised, as "
               "[1, 1, 0, 0] is");
  return Polariser{at_unit_length(given.stokes), given.angle};
}

std::string polarisation_text(const std::optional<SourcePolarisation>& polarisation) {
  if (!polarisation) return "";
  return polarisation->is_mueller ? "mueller" : polariser_text(*polarisation);
}

std::string analyser_text(const std::optional<Polariser>& analyser) {
  return analyser ? polariser_text(*analyser) : "";
}

void read_stokes_bins(const Fields& fields, const Scenario& scenario, Tally& tally) {
  const bool leaves = tally.camera || info_of(tally.score).event == EventKind::exit;
  const auto require_exit = [&](const Node& node) {
    if (!leaves)
      node.fail(node.label() +
                " is for light that leaves: reflectance, transmittance, escape, reading or image");
  };
  tally.analyser = read_analyser(fields);
  if (tally.analyser) require_exit(fields.require("analyzer"));
  if (const Node* bins = fields.find("bins"); bins && bins->kind == Node::Kind::map) {
    const Fields axes(*bins, keys::bins());
    const auto is_given = [&](const char* key) {
      const Node* const node = axes.find(key);
      if (!node) return false;
      require_particle(Particle::optical, scenario.particle, *node, "the axis " + in_quotes(key));
      read_choice(*node, axes.type_of(key).words);
      return true;
    };
    tally.by_stokes = is_given("stokes");
    if (tally.by_stokes) require_exit(axes.require("stokes"));
    tally.by_stokes_in = is_given("stokes_in");
    if (tally.by_stokes_in && !is_mueller(scenario))
      axes.require("stokes_in").fail("'stokes_in' needs a source with 'polarization: mueller'");
    if (tally.by_stokes_in && tally.score == Score::jacobian)
      axes.require("stokes_in").fail("a jacobian has no 'stokes_in' bins");
  }
  const bool is_analysed =
      tally.analyser || (tally.score == Score::reading && has_analysers(scenario));
  if (is_mueller(scenario) && (tally.by_stokes || is_analysed)) tally.by_stokes_in = true;
  if (tally.basis && !tally.by_stokes && !tally.analyser)
    fields.require("basis").fail("'basis' needs the bins {stokes: all}, or an 'analyzer'");
}

}  // namespace mcsim::scenario_io
