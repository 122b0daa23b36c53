// From shapes to the expressions of primitives that kernels read.
#pragma once

#include "core/kernel/geometry/lattice.hpp"
#include "core/scenario/solids.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim {

/// The terms of any number of compounds, and the meshes that they name.
struct CompoundTables {
  struct Added {
    std::uint32_t first, count;
    double scale;  ///< The size of the numbers that its surfaces are worked out from.
  };

  /// The shape is most precise within `place`, a finite box.
  Added add(const Shape& shape, const Box& place);
  [[nodiscard]] const TriangleMesh* keep_meshes(TableStore& store) const;

  std::vector<Term> terms;
  std::vector<std::shared_ptr<const ClosedSurface>> surfaces;
};

OwnFrame own_frame(const Pose& pose);

/// `first_cell` is where the lattice's cells start in a table of all of them.
Tiling tiling_of(const Lattice& lattice, std::uint32_t first_cell);

/// The pose in which a box fits the shape best, and the shape within that.
std::pair<Pose, Shape> in_own_pose(const Shape& shape);

/// Whether a finite shape fills so little of that box that points in it would take long to find.
bool is_too_sparse(const Shape& shape);

}  // namespace mcsim
