// The diffusion equation of one group, by finite volumes.
#pragma once

#include "core/importance/matter.hpp"

namespace mcsim::importance {

/// The equation is solved by over-relaxation of whole lines along z, so thin layers do not slow it.
/// Unlike a Krylov method, that leaves faint cells as precise as bright ones.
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
    bool is_large = false;  ///< Whether some cell that is not too faint has yet to settle.
  };

  void relax_plane(std::size_t first, std::size_t i, const Field& source, double factor,
                   double faintest, double* fluence, double* line, Change& change) const;

  std::size_t nx_, ny_, nz_;
  /// These join each cell to the one before it along an axis. Each field has a plane to spare at
  /// its end.
  std::array<Field, 3> conductance_;
  Field inverse_pivot_;
};

}  // namespace mcsim::importance
