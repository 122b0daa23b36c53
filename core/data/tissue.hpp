// The spectra of tissue that are built in. core/data/tissue/README.md gives their sources.
#pragma once

#include <array>
#include <string_view>

#include "core/scenario/optical_spectrum.hpp"

namespace mcsim {

/// Blood is whole, with 150 g of haemoglobin in a litre.
inline constexpr auto absorber_names =
    std::to_array<std::string_view>({"oxy_blood", "deoxy_blood", "water", "lipid", "melanosome"});

/// The absorption coefficient in 1/mm of the pure substance with that place among the names.
const OpticalSpectrum& built_in_absorber(std::size_t number);

/// The reduced scattering coefficient in 1/mm of the tissue with that place in `tissue_names`.
OpticalSpectrum typical_scattering(std::size_t number);

}  // namespace mcsim
