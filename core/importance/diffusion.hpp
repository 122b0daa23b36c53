// The diffusion equation of one group, by finite volumes.
#pragma once

#include "core/importance/matter.hpp"

namespace mcsim::importance {

/// It is solved by over-relaxation of whole lines along z, which takes thin layers in its stride,
/// and which unlike a Krylov method leaves faint cells as precise as bright ones.
class Diffusion {
 public:
  /// `decay_rate` removes particles everywhere, in a unit of time.
  Diffusion(const Matter& matter, std::size_t group, double decay_rate);

  /// Returns the fluence, from what each cell emits. The equation is its own adjoint.
  [[nodiscard]] Field solve(const Field& source) const;

 private:
  /// Sums over the cells of one sweep.
  struct Change {
    double total = 0, peak = 0;
    bool is_large = false;  ///< In some cell that is not too faint to matter.
  };

  void relax_plane(std::size_t first, std::size_t i, const Field& source, double factor,
                   double faintest, double* fluence, double* line, Change& change) const;

  std::size_t nx_, ny_, nz_;
  /// From each cell to the one before it along an axis. Each has a row to spare at its end.
  std::array<Field, 3> conductance_;
  Field inverse_pivot_;
};

}  // namespace mcsim::importance
