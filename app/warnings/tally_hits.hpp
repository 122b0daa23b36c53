// Counts the hits behind a tally's values, and tells where it could have had any.
#pragma once

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "app/text.hpp"
#include "app/warnings/geometry_facts.hpp"
#include "core/setup/outputs.hpp"

namespace mcsim::app {

/// Fewer give a relative error above 30%, and an error bar that cannot itself be trusted.
inline constexpr double enough_hits = 10;

/// Sums keep no count of hits, but n equal ones give a relative error of 1 / sqrt(n). A value with
/// no error is exact, or is from one batch, which has its own warning.
inline double hits_behind(double value, double error) {
  if (!(std::abs(value) > 0)) return 0;
  return error > 0 ? (value / error) * (value / error) : infinity;
}

inline bool is_of_exits(const Tally& tally) {
  return tally.score == Score::reflectance || tally.score == Score::transmittance;
}

/// What the materials of one point of a study can do, which tells a true 0 from a lack of hits.
struct PointMaterials {
  PointMaterials(Scenario point, GeometryFacts& facts)
      : scenario(std::move(point)), inside(facts.materials_inside(scenario)), absorbs(inside) {
    const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
    const PropertyMaps maps = grid != nullptr ? grid->maps : PropertyMaps{};
    const auto is_given = [](const VoxelArray<float>& map) {
      return map.values || !map.origin.empty();
    };
    const auto is_positive = [](double rate) { return rate > 0; };
    for (std::size_t index = 0; index < inside.size(); ++index) {
      if (!inside[index]) continue;
      const Material& material = scenario.materials[index];
      const NeutronProperties& neutron = material.neutron;
      absorbs[index] = material.optical.mua > 0 || is_given(maps.mua) || is_given(maps.blood) ||
                       is_given(maps.fluorophore) || material.xray.density > 0 || material.recipe ||
                       std::ranges::any_of(neutron.absorption, is_positive);
      scatters = scatters || material.optical.mus > 0 || is_given(maps.mus) ||
                 is_given(maps.musp) || material.xray.density > 0 || material.recipe ||
                 neutron.total != neutron.absorption;
    }
  }

  [[nodiscard]] bool emits(const Material& material) const {
    const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
    const bool has_map = grid != nullptr && !grid->maps.fluorophore.origin.empty();
    const std::optional<Fluorophore>& dye = material.fluorophore;
    return dye && dye->quantum_yield > 0 && (dye->mua > 0 || has_map);
  }

  /// The materials in which, or from which, a tally can score.
  [[nodiscard]] const std::vector<bool>& scoring(const Tally& tally) const {
    constexpr std::array in_matter{Score::absorption, Score::dose, Score::heating, Score::kerma,
                                   Score::pulse_height};
    return std::ranges::count(in_matter, tally.score) > 0 ? absorbs : inside;
  }

  /// A half space, or for light the very thick layer that MCML's inputs give for one.
  [[nodiscard]] bool is_opaque() const {
    const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
    return stack != nullptr && std::ranges::any_of(stack->layers, [&](const Layer& layer) {
             return std::isinf(layer.thickness) ||
                    layer.thickness * scenario.materials[layer.material].optical.mua > 100;
           });
  }

  [[nodiscard]] bool can_score(const Tally& tally) const {
    // A polariser can stop all of a beam. Whether there is fluorescence at all is judged apart.
    if ((tally.analyser && !scatters) || has_axis(tally, AxisKind::emission_wavelength))
      return false;
    if (tally.score == Score::escape || tally.score == Score::image) return scatters;
    if (tally.score == Score::fission) return has_fission(scenario);
    if (tally.score == Score::reaction_rate) return false;  // A reaction may truly be absent.
    if (!is_of_exits(tally)) return std::ranges::count(scoring(tally), true) > 0;
    if (!has_face_across_z(scenario.geometry)) return false;  // That was said before the run.
    return tally.score == Score::reflectance ? scatters : !is_opaque();
  }

  Scenario scenario;
  std::vector<bool> inside, absorbs;  ///< By material.
  bool scatters = false;
};

/// The parts of a tally that each need hits: its points, its materials, or its places if it has
/// few, or else the whole. Bins of time, energy, group and angle are added up, since any may be
/// truly empty.
struct TallyParts {
  enum Kind { whole, by_material, by_place, by_point };

  TallyParts(const Tally& tally, Particle particle) {
    if (!tally.at.empty()) {
      kind = by_point;
      count = tally.at.size();
      stride = static_cast<std::uint64_t>(tally.bins()) / count;
      return;
    }
    std::uint64_t places = 1, spatial_axes = 0, after = 1;
    for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend(); ++axis) {
      if (axis->kind == AxisKind::material && info_of(tally.score).event != EventKind::exit &&
          tally.score != Score::fission) {
        kind = by_material;
        count = axis->count;
        stride = after;
        return;
      }
      after *= axis->count;
      if (!is_spatial(axis->kind) || axis->count == 1) continue;
      places *= axis->count;
      ++spatial_axes;
    }
    // The far end of a profile is what a shield is judged by. For light it is only a tail.
    const bool is_profile = particle != Particle::optical && spatial_axes == 1;
    if (places == 1 || tally.score == Score::escape || tally.score == Score::fission ||
        places > (is_profile ? 64 : 8))
      return;
    kind = by_place;
    count = places;
  }

  [[nodiscard]] std::uint64_t of(std::uint64_t bin) const { return bin / stride % count; }

  Kind kind = whole;
  std::uint64_t count = 1, stride = 1;
};

/// Such as "z 10 to 20".
inline std::string place_name(const Tally& tally, std::uint64_t place) {
  std::vector<std::string> ranges;
  for (auto axis = tally.axes.rbegin(); axis != tally.axes.rend() && is_spatial(axis->kind);
       ++axis) {
    const std::uint64_t index = place % axis->count;
    place /= axis->count;
    ranges.push_back(fmt::format("{} {:g} to {:g}", word_for(axis->kind), axis->edge(index),
                                 axis->edge(index + 1)));
  }
  return join(ranges, ", ");
}

/// One case's tally, added up.
struct TallyTotals {
  explicit TallyTotals(std::uint64_t parts) : hits(parts), wanting(parts) {}

  void add_hits(std::uint64_t part, double more) {
    if (hits[part] < enough_hits && hits[part] + more >= enough_hits) --wanting;
    hits[part] += more;
  }

  std::vector<double> hits;  ///< By part.
  std::uint64_t wanting;     ///< The parts that have too few.
  double emitted_hits = 0;   ///< In the bins that hold only fluorescence.
  double integral = 0;
};

/// Whether a tally of exits adds up to all the weight that leaves within its bins.
inline bool takes_all_light(const Tally& tally) {
  return !tally.analyser && !has_axis(tally, AxisKind::emission_wavelength);
}

inline double size_of_bin(const Output& output, std::uint64_t bin) {
  double size = 1;
  for (std::size_t axis = output.axes.size(); axis-- > 0;) {
    const std::vector<double>& sizes = output.axes[axis].sizes;
    size *= sizes[bin % sizes.size()];
    bin /= sizes.size();
  }
  return size;
}

}  // namespace mcsim::app
