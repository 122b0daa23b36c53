#include "core/scenario/optical_spectrum.hpp"

#include <algorithm>

#include "core/scenario/host_functions.hpp"

namespace mcsim {

double OpticalSpectrum::shape_at(double wavelength) const {
  if (wavelength == 500) return 1;
  const double fall = -portable_log(wavelength / 500);
  return rayleigh * portable_exp(4 * fall) + (1 - rayleigh) * portable_exp(power * fall);
}

std::optional<double> OpticalSpectrum::at(double wavelength) const {
  if (is_law()) return at_500nm * shape_at(wavelength);
  if (wavelength < wavelengths.front() || wavelength > wavelengths.back()) return std::nullopt;
  const auto row = std::ranges::lower_bound(wavelengths, wavelength) - wavelengths.begin();
  if (wavelengths[row] == wavelength) return values[row];
  const double share =
      (wavelength - wavelengths[row - 1]) / (wavelengths[row] - wavelengths[row - 1]);
  return values[row - 1] + share * (values[row] - values[row - 1]);
}

}  // namespace mcsim
