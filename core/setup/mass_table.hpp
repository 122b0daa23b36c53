// The bins of a dose tally in space and by material, and the mass that has been put in each.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim::weighing {

/// An overlap below this share of both a bin and what it overlaps comes from the rounding of their
/// edges. As a mass, it would turn the least stray score into an enormous dose.
inline constexpr double sliver = 1e-6;

/// The edges of a tally's bins along one axis. An axis that the tally lacks has one endless bin.
struct Edges {
  std::vector<double> at{-infinity, infinity};
  std::size_t stride = 0;  ///< The masses of neighbouring bins are this far apart.

  struct Piece {
    std::size_t bin;
    double length;
  };

  [[nodiscard]] bool is_binned() const { return stride != 0; }
  [[nodiscard]] std::size_t count() const { return at.size() - 1; }
  [[nodiscard]] double width(std::size_t bin) const { return at[bin + 1] - at[bin]; }
  /// The bin that holds `place`, or the nearest.
  [[nodiscard]] std::size_t bin_of(double place) const;
  /// Cuts a range at the edges, and returns its length in each bin. Slivers are left out.
  [[nodiscard]] std::vector<Piece> pieces(double low, double high) const;
};

/// A part of a footprint on the plane of x and y that lies in one bin.
struct Patch {
  std::size_t offset;  ///< This is the bin's index among the masses.
  double area;
};

/// The least and greatest distance from the z axis within a box.
std::array<double, 2> radial_range(const Box& box);

/// The bins of a tally in space and by material, with the strides that number them.
struct BinGrid {
  explicit BinGrid(const Tally& tally);

  /// Returns the box around all the bins. It is endless along an axis that has none.
  [[nodiscard]] Box bounds() const;
  /// Cuts the box's footprint into one patch for each bin. The areas are exact, for rings too.
  [[nodiscard]] std::vector<Patch> patches(const Box& box) const;

  std::array<Edges, 3> along;  ///< x, y and z.
  Edges rings;
  std::size_t material_stride = 0, region_stride = 0;
  bool by_element = false;  ///< If so there are no other bins in space, and the stride is 1.
  std::size_t count = 1;
};

using Densities = std::vector<double>;

/// What a piece of the geometry is made of.
struct Filling {
  MaterialIndex material;
  std::uint32_t region = 0;  ///< See Regions.
};

/// The mass or the volume in each bin of a tally. Each kind of geometry fills it by cutting itself
/// into pieces of one filling.
struct MassTable {
  MassTable(const Scenario& scenario, const Tally& tally, bool only_volumes);

  /// `offset` is the place of the bin in space. A `density` replaces the material's own.
  void add(std::size_t offset, Filling filling, double volume, std::optional<double> density = {});
  /// Adds a prism, which stands on the patches and reaches from `low` to `high`.
  void add(const std::vector<Patch>& patches, double low, double high, Filling filling);

  BinGrid bins;
  bool is_of_volumes;
  Densities densities;
  std::vector<double> masses;  ///< They are densities times volumes, in C order.
};

/// Lists the density of each material, which is 0 for a void.
Densities densities_of(const Scenario& scenario);

/// Returns nothing if the boxes do not overlap.
std::optional<Box> common_part(const Box& box, const Box& other);
/// The three bits of `number` choose the low or high side along each axis.
Point corner_of(const Box& box, unsigned number);

/// Returns the low face of voxel `index`, in the grid's own coordinates.
double voxel_face(const VoxelGrid& grid, int axis, std::uint64_t index);
/// Whether the tally's bins lie along the grid's own axes.
bool follows_grid(const VoxelGrid& grid, const Tally& tally);

/// Adds the mass of solids or tetrahedra of any shape to the table, from rays along z.
void weigh_by_rays(const Scenario& scenario, MassTable& table);

/// Adds the mass of every voxel to the table.
void weigh_voxels(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally,
                  MassTable& table);

}  // namespace mcsim::weighing
