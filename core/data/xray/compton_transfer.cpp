// The mean energy that Compton collisions leave behind, which kerma needs.
#include "core/data/xray/tables.hpp"

namespace mcsim {
namespace {

/// What `draw_recoil` and the fluorescence after it leave on average, as a share of the energy.
double broadened_loss(const std::vector<ElectronShell>& shells, float energy, float versine) {
  constexpr int steps = 12;
  double all = 0, freed = 0, left = 0;
  for (const ElectronShell& shell : shells) {
    double radiated = 0;
    for (const EmissionLine& line : shell.lines) radiated += line.photons * line.energy / energy;
    for (int step = 0; step < steps; ++step) {
      // The steps crowd toward the fast electrons of the profile's tail.
      const float root = (static_cast<float>(step) + 0.5F) / steps;
      const MovingElectron<PortableMath, float> electron(energy, versine, shell.width(),
                                                         root * root);
      const double meeting = std::clamp(electron.chance_of_meeting(), 0.F, 1.F);
      for (const bool meets : {true, false}) {
        const double weight = shell.electrons * root * (meets ? meeting : 1 - meeting);
        const double loss = electron.loss(meets);
        all += weight;
        if (loss * energy <= shell.binding) continue;
        freed += weight;
        left += weight * (loss - radiated);
      }
    }
  }
  double gives_up = 1;
  for (int tries = 0; tries < most_recoil_tries; ++tries) gives_up *= 1 - freed / all;
  return gives_up * compton_loss<PortableMath>(energy, versine) +
         (freed > 0 ? (1 - gives_up) * left / freed : 0);
}

/// The mean of `function(versine)` over an element's Compton collisions.
template <class Function>
double over_collisions(int z, float energy, Function function) {
  const auto law = [&](double versine) {
    // Past this transfer binding no longer matters, and xraylib's tables soon end.
    const double transfer = std::min(double{energy} * energy * versine, 1e7);
    return klein_nishina_shape<PortableMath>(energy, static_cast<float>(versine)) *
           std::max(atomic_factors(z, std::max(transfer, 1e-3)).scattering_function, 0.0);
  };
  return over_directions(
             [&](double versine) { return law(versine) * function(static_cast<float>(versine)); }) /
         over_directions(law);
}

}  // namespace

ComptonTransfer::ComptonTransfer(int z, bool doppler) {
  const auto mean_at_rest = [&](float energy, int power) {
    return over_collisions(z, energy, [&](float versine) {
      const double loss = compton_loss<PortableMath>(energy, versine);
      return power == 1 ? loss : loss * loss;
    });
  };
  // Broadening is dear to integrate, and changes the mean slowly and by little.
  const std::vector<ElectronShell> shells =
      doppler ? electron_shells(z) : std::vector<ElectronShell>{};
  Polyline factors;
  for (std::uint32_t node = 0; node < ElectronGrid::cells; ++node) {
    const float energy = ElectronGrid::start(node);
    const auto broadened = [&](float versine) { return broadened_loss(shells, energy, versine); };
    const double at_rest = mean_at_rest(energy, 1);
    factors.add(energy, doppler ? over_collisions(z, energy, broadened) / at_rest : 1);
    electrons_.add(energy, energy * mean_at_rest(energy, 2) / at_rest);
  }
  for (std::uint32_t node = 0; node < IntegralGrid::cells; ++node) {
    const float energy = IntegralGrid::start(node);
    shares_.add(energy, mean_at_rest(energy, 1) * factors.at(energy));
  }
}

}  // namespace mcsim
