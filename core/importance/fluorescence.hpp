// What the search knows of dyes: where they are, and what becomes of the light that they emit.
#pragma once

#include <vector>

#include "core/importance/mesh.hpp"
#include "core/setup/media.hpp"

namespace mcsim::importance {

class Survey;

/// With fluorescence light has two groups, which are the source's own and all that dyes emit.
inline constexpr std::size_t excitation = 0, emission = 1;

/// What one group of light meets in one medium.
struct LightRates {
  float mua, mus, g;
};

/// The dyes in each cell of a mesh.
struct DyeFields {
  Field rate;      ///< The photons that a unit fluence makes them emit in a unit volume.
  Field lifetime;  ///< The mean over those photons. A cell with no dye has the shortest of any.
};

/// Finds the dyes in a geometry, and merges all the bands that they emit into one group.
class Fluorescence {
 public:
  /// The survey must have its media and its geometry, and must outlive this.
  explicit Fluorescence(const Survey& survey);

  [[nodiscard]] const LightRates& rates(std::size_t group, std::uint32_t medium) const {
    return rates_[group][medium];
  }

  /// A few boxes that hold all the dye, in the kernel's coordinates. Those of layers are endless.
  [[nodiscard]] std::vector<Box> bodies() const;

  /// Looks for dye only where it may be, so it finds one that is far smaller than a cell.
  [[nodiscard]] DyeFields on(const Mesh& mesh) const;

 private:
  struct Emitter {
    double rate, lifetime;
  };

  /// A box with dye somewhere in it. Those of solids may overlap, so each counts only its own.
  struct Patch {
    Box box;
    const Solid* solid = nullptr;
  };

  void read_tables();
  void add_patches(const LayerStack& stack);
  void add_patches(const SolidSet& set);
  void add_patches(const VoxelGrid& grid);
  void add_patches(const TetrahedralMesh& mesh);
  static void add_patches(const CellSet& /*set*/) {}  // Only neutrons have cells.
  [[nodiscard]] Emitter emitter_at(const Point& point, const Solid* solid = nullptr) const;

  const Survey& survey_;
  Point origin_;  ///< The kernel's, in the geometry's coordinates.
  std::array<std::vector<LightRates>, 2> rates_;
  std::vector<Emitter> emitters_;  ///< By medium.
  std::vector<bool> is_dyed_;      ///< By material.
  std::vector<Patch> patches_;
};

}  // namespace mcsim::importance
