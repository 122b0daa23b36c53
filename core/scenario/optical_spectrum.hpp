// An optical property as a function of the wavelength.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim {

inline constexpr std::size_t max_wavelengths = 100'000;

/// A table whose rows are joined by straight lines or, if that is empty, a power law. Wavelengths
/// are in nm.
struct OpticalSpectrum {
  std::vector<double> wavelengths{}, values{};  ///< The wavelengths rise.
  /// With x = wavelength / 500 nm, the law is at_500nm (rayleigh x^-4 + (1 - rayleigh) x^-power).
  double at_500nm = 0, power = 0, rayleigh = 0;

  [[nodiscard]] bool is_law() const { return wavelengths.empty(); }
  /// The power law, divided by its value at 500 nm.
  [[nodiscard]] double shape_at(double wavelength) const;
  /// Returns nothing at a wavelength outside the table.
  [[nodiscard]] std::optional<double> at(double wavelength) const;
};

/// A property that was given as a number or as a spectrum.
struct SpectralValue {
  double value = 0;  ///< At the wavelength for which it was read.
  std::shared_ptr<const OpticalSpectrum> spectrum{};

  bool operator==(const SpectralValue&) const = default;
};

/// The tissues whose typical scattering is built in.
inline constexpr auto tissue_names = std::to_array<std::string_view>(
    {"skin", "brain", "breast", "bone", "soft_tissue", "fibrous_tissue", "fat"});

/// The absorption coefficient of a pure substance, from the user's table.
struct Absorber {
  std::string name;
  std::shared_ptr<const OpticalSpectrum> mua;
};

}  // namespace mcsim
