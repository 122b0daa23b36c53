#include <algorithm>
#include <array>

#include "core/data/xray_data.hpp"

namespace mcsim {
namespace {

constexpr std::array<std::string_view, heaviest_element> element_symbols{
    "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si",
    "P",  "S",  "Cl", "Ar", "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni",
    "Cu", "Zn", "Ga", "Ge", "As", "Se", "Br", "Kr", "Rb", "Sr", "Y",  "Zr", "Nb", "Mo",
    "Tc", "Ru", "Rh", "Pd", "Ag", "Cd", "In", "Sn", "Sb", "Te", "I",  "Xe", "Cs", "Ba",
    "La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb",
    "Lu", "Hf", "Ta", "W",  "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po",
    "At", "Rn", "Fr", "Ra", "Ac", "Th", "Pa", "U",  "Np", "Pu", "Am", "Cm", "Bk", "Cf"};

}  // namespace

std::optional<int> atomic_number(std::string_view symbol) {
  const auto found = std::ranges::find(element_symbols, symbol);
  if (found == element_symbols.end()) return {};
  return static_cast<int>(found - element_symbols.begin()) + 1;
}

std::string element_symbol(int z) { return std::string(element_symbols.at(z - 1)); }

}  // namespace mcsim
