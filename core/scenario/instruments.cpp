#include "core/scenario/instruments.hpp"

#include "core/scenario/host_functions.hpp"

namespace mcsim {

double Response::at(double energy) const {
  if (energy < energies.front() || energy > energies.back()) return 0;
  const auto next = std::upper_bound(energies.begin() + 1, energies.end() - 1, energy);
  const double from = next[-1], to = *next;
  const double low = values[next - energies.begin() - 1], high = values[next - energies.begin()];
  if (from == to) return high;
  if (interpolation == Interpolation::linear || low == 0 || high == 0 || from == 0)
    return low + (high - low) * (energy - from) / (to - from);
  return low * portable_exp(portable_log(high / low) * portable_log(energy / from) /
                            portable_log(to / from));
}

}  // namespace mcsim
