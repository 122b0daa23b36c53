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

/// An axis that the tally lacks has one endless bin.
struct Edges {
  std::vector<double> at{-infinity, infinity};
  std::size_t stride = 0;  ///< From the mass of one bin to that of the next.

  struct Piece {
    std::size_t bin;
    double length;
  };

  [[nodiscard]] bool is_binned() const { return stride != 0; }
  [[nodiscard]] std::size_t count() const { return at.size() - 1; }
  [[nodiscard]] double width(std::size_t bin) const { return at[bin + 1] - at[bin]; }
  /// The bin that holds `place`, or the nearest.
  [[nodiscard]] std::size_t bin_of(double place) const;
  /// What the bins make of a range, without slivers.
  [[nodiscard]] std::vector<Piece> pieces(double low, double high) const;
};

/// A part of a footprint on the plane of x and y that lies in one bin.
struct Patch {
  std::size_t offset;  ///< Among the masses.
  double area;
};

/// The least and greatest distance from the z axis within a box.
std::array<double, 2> radial_range(const Box& box);

struct BinGrid {
  explicit BinGrid(const Tally& tally);

  /// Endless along an axis that has no bins.
  [[nodiscard]] Box bounds() const;
  /// Exact, for rings too.
  [[nodiscard]] std::vector<Patch> patches(const Box& box) const;

  std::array<Edges, 3> along;  ///< x, y and z.
  Edges rings;
  std::size_t material_stride = 0;
  std::size_t count = 1;
};

struct MassTable {
  explicit MassTable(const Tally& tally) : bins(tally), masses(bins.count) {}

  /// Adds a prism of one material, which stands on the patches and reaches from `low` to `high`.
  void add(const std::vector<Patch>& patches, double low, double high, MaterialIndex material,
           double density);

  BinGrid bins;
  std::vector<double> masses;  ///< In C order, as densities times volumes.
};

}  // namespace mcsim::weighing
