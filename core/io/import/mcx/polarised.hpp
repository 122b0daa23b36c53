// MCX's polarised light: its suspensions of spheres, its wavelength and its Stokes vector.
//
// MCX refers Stokes vectors to the meridian plane, as a scenario does. But its Mie amplitudes are
// the complex conjugates of Bohren and Huffman's, which reverses S34, and so its V is our -V.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/import/mcx/media.hpp"
#include "core/io/import/translation.hpp"

namespace mcsim::mcx {

/// An entry of Domain.MieScatter.
struct Suspension {
  std::string where;
  double mua;
  double radius;         ///< In micrometres.
  double concentration;  ///< In spheres for each cubic micrometre.
  double sphere_index, medium_index;
};

/// Returns one for each medium from label 1 on, or none if the light is unpolarised.
std::vector<Suspension> read_suspensions(const Value& root);

/// The keys of the material. If the label's own `medium` has a mus, that sets the concentration.
std::string suspension_keys(const Suspension& spheres, const Medium& medium);

void translate_wavelength(const Value& source, Translation& translation);

/// Adds the source's `polarization`. If it has Q or U, it warns of any `difference` from MCX.
void translate_stokes(const Value& source, std::string_view difference, const std::string& indent,
                      Translation& translation);

}  // namespace mcsim::mcx
