#include "core/importance/fluorescence.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/importance/survey.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/setup/even_points.hpp"

namespace mcsim::importance {
namespace {

/// The share of each emitted band, with each dye's spectrum counted by its greatest strength.
std::vector<double> band_shares(const Dyes& dyes) {
  std::map<std::uint32_t, double> strengths;
  for (const Dye<float>& dye : std::span(dyes.all, dyes.media_per_band)) {
    if (dye.emission_rate > 0)
      strengths[dye.first_start] = std::max<double>(strengths[dye.first_start], dye.emission_rate);
  }
  double all = 0;
  for (const auto& [first, strength] : strengths) all += strength;
  std::vector<double> shares(dyes.emitted_bands);
  if (strengths.empty()) shares[0] = 1;
  for (const auto& [first, strength] : strengths) {
    for (std::size_t band = 0; band < shares.size(); ++band) {
      const double end = band + 1 < shares.size() ? dyes.starts[first + band + 1] : 1;
      shares[band] +=
          strength / all * (std::min(end, 1.0) - std::min(dyes.starts[first + band], 1.F));
    }
  }
  return shares;
}

/// Joins the many small boxes of voxels or elements into a few that do not overlap: in each block
/// of a coarse grid, the least that holds all their parts there.
class Blocks {
 public:
  explicit Blocks(const Box& bounds) : hulls_(side * side * side, no_space) {
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t edge = 0; edge <= side; ++edge)
        grid_.edges[axis].push_back(bounds.min[axis] + (bounds.max[axis] - bounds.min[axis]) *
                                                           static_cast<double>(edge) / side);
    }
  }

  void add(const Box& box) {
    for_each_overlap(grid_, box, [&](std::size_t block, const Box& part) {
      hulls_[block] = hull_of(hulls_[block], part);
    });
  }

  [[nodiscard]] std::vector<Box> boxes() const {
    std::vector<Box> filled;
    std::ranges::copy_if(hulls_, std::back_inserter(filled), has_volume);
    return filled;
  }

 private:
  static constexpr std::size_t side = 16;

  Mesh grid_;
  std::vector<Box> hulls_;
};

}  // namespace

Fluorescence::Fluorescence(const Survey& survey)
    : survey_(survey),
      origin_(origin_in(survey.scenario.geometry, survey.frame)),
      is_dyed_(survey.scenario.materials.size() + 1) {
  read_tables();
  std::visit([this](const auto& shape) { this->add_patches(shape); },
             survey.scenario.geometry.shape);
}

void Fluorescence::read_tables() {
  HostTables tables;
  const Optical optical = make_optical(survey_.scenario, survey_.media, tables);
  const std::vector<double> shares = band_shares(optical.dyes);
  for (std::size_t medium = 0; medium < survey_.media.size(); ++medium) {
    const HostMedium& host = survey_.media[medium];
    const Dye<float>& dye = optical.dyes.all[medium];
    emitters_.push_back({dye.emission_rate, dye.lifetime});
    if (dye.emission_rate > 0) is_dyed_[host.material] = true;
    const OpticalMedium<float>& own = optical.media[medium];
    rates_[excitation].push_back({own.mua(), own.attenuation - own.mua(), host.g});

    // Light fades with the root of mua, so that is what is averaged. A photon that a dye absorbs
    // and emits again has in effect been scattered.
    double root = 0, scattering = 0;
    for (std::size_t band = 0; band < shares.size(); ++band) {
      const std::size_t place = (band + 1) * optical.dyes.media_per_band + medium;
      const OpticalMedium<float>& later = optical.media[place];
      const double again = optical.dyes.all[place].emission_rate;
      const double g = later.has_phase_table() ? host.g : later.g();
      root += shares[band] * std::sqrt(std::max(later.mua() - again, 0.0));
      scattering += shares[band] * ((later.attenuation - later.mua()) * (1 - g) + again);
    }
    rates_[emission].push_back({narrow(root * root), narrow(scattering), 0});
  }
}

void Fluorescence::add_patches(const LayerStack& stack) {
  double top = -origin_[2];
  for (const Layer& layer : stack.layers) {
    const double bottom = top + layer.thickness;
    if (is_dyed_[layer.material])
      patches_.push_back({{{-infinity, -infinity, top}, {infinity, infinity, bottom}}});
    top = bottom;
  }
}

void Fluorescence::add_patches(const SolidSet& set) {
  const Box world = bounds_of(survey_.scenario.geometry);
  for (const Solid& solid : set.solids) {
    bool has_dye = false;
    for_each_solid({&solid, 1}, [&](FoundSolid found) {
      has_dye = has_dye || is_dyed_[found.solid->material.value()];
    });
    const Box box = intersection_of(bounds_of(solid.shape), world);
    if (has_dye && has_volume(box))
      patches_.push_back({{box.min - origin_, box.max - origin_}, &solid});
  }
}

void Fluorescence::add_patches(const VoxelGrid& grid) {
  const auto corner = [&](double i, double j, double k) {
    return grid.origin - origin_ +
           Point{i * grid.spacing[0], j * grid.spacing[1], k * grid.spacing[2]};
  };
  Blocks blocks({corner(0, 0, 0), corner(grid.shape[0], grid.shape[1], grid.shape[2])});
  const std::uint16_t* row = grid.cells.values->data();
  for (std::uint32_t k = 0; k < grid.shape[2]; ++k) {
    for (std::uint32_t j = 0; j < grid.shape[1]; ++j, row += grid.shape[0]) {
      const auto emits = [&](std::uint32_t i) {
        return i < grid.shape[0] && row[i] != 0 && is_dyed_[row[i] - 1] &&
               (!grid.maps.any() || emitter_at(corner(i + 0.5, j + 0.5, k + 0.5)).rate > 0);
      };
      for (std::uint32_t i = 0; i < grid.shape[0]; ++i) {
        const std::uint32_t first = i;
        while (emits(i)) ++i;
        if (i > first) blocks.add({corner(first, j, k), corner(i, j + 1, k + 1)});
      }
    }
  }
  for (const Box& box : blocks.boxes()) patches_.push_back({box});
}

void Fluorescence::add_patches(const TetrahedralMesh& mesh) {
  Blocks blocks({mesh.bounds.min - origin_, mesh.bounds.max - origin_});
  const ElementMesh& elements = *mesh.elements;
  for (std::size_t element = 0; element < elements.labels().size(); ++element) {
    const std::optional<MaterialIndex> material = mesh.material_of(elements.labels()[element]);
    if (!material || !is_dyed_[*material]) continue;
    Box box = no_space;
    for (const std::uint32_t node : elements.corners()[element])
      box = hull_of(box, {elements.nodes()[node] - origin_, elements.nodes()[node] - origin_});
    blocks.add(box);
  }
  for (const Box& box : blocks.boxes()) patches_.push_back({box});
}

Fluorescence::Emitter Fluorescence::emitter_at(const Point& point, const Solid* solid) const {
  const std::uint32_t medium = survey_.medium_at(narrow(point));
  if (medium == no_medium || emitters_[medium].rate == 0) return {};
  if (solid == nullptr) return emitters_[medium];
  const Solid* const found = find_solid(*solid, point + origin_).solid;
  const bool is_own = found != nullptr && found->material == survey_.media[medium].material;
  return is_own ? emitters_[medium] : Emitter{};
}

std::vector<Box> Fluorescence::bodies() const {
  constexpr std::size_t most = 8;
  std::vector<Box> boxes;
  for (const Patch& patch : patches_) {
    if (boxes.empty() || patches_.size() <= most) boxes.push_back(patch.box);
    boxes.back() = hull_of(boxes.back(), patch.box);
  }
  return boxes;
}

DyeFields Fluorescence::on(const Mesh& mesh) const {
  // The fewer cells a dye is in, the harder it is looked for in each.
  constexpr std::size_t points_in_all = 100'000, points_for_patch = 8192;
  const std::size_t budget =
      std::min(points_in_all / std::max<std::size_t>(patches_.size(), 1), points_for_patch);
  const std::size_t least = patches_.size() > 64 ? 2 : 8;
  DyeFields fields{Field(mesh.cells()), Field(mesh.cells())};
  Field volume(mesh.cells());
  for_each_cell(mesh, [&](const Cell& cell) { volume[cell.number] = cell.volume(); });
  double shortest = infinity;
  std::size_t drawn = 0;
  for (const Patch& patch : patches_) {
    std::size_t parts = 0;
    for_each_overlap(mesh, patch.box, [&](std::size_t /*cell*/, const Box& /*part*/) { ++parts; });
    for_each_overlap(mesh, patch.box, [&](std::size_t cell, const Box& part) {
      const std::size_t points = std::max(budget / parts, least);
      const Point size = part.max - part.min;
      const double each = size[0] * size[1] * size[2] / volume[cell] / static_cast<double>(points);
      for (std::size_t point = 0; point < points; ++point) {
        const Emitter found = emitter_at(even_point(part, drawn++), patch.solid);
        fields.rate[cell] += each * found.rate;
        fields.lifetime[cell] += each * found.rate * found.lifetime;
        if (found.rate > 0) shortest = std::min(shortest, found.lifetime);
      }
    });
  }
  if (shortest == infinity) shortest = 0;
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell)
    fields.lifetime[cell] =
        fields.rate[cell] > 0 ? fields.lifetime[cell] / fields.rate[cell] : shortest;
  return fields;
}

}  // namespace mcsim::importance
