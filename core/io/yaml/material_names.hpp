// The names that people give to materials for X-rays: those of elements, of NIST's compounds, and
// everyday ones such as "water" or "steel".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/scenario/materials.hpp"

namespace mcsim::scenario_io {

/// The atomic number of a symbol or an English name, in any letter case.
std::optional<int> element_named(std::string_view name);

/// The compound or alloy of that name, at its usual density. Letter case, punctuation and the order
/// of the words do not count, so "lead glass" is NIST's "Glass, Lead".
std::optional<XrayProperties> compound_named(std::string_view name);

/// The same, or an element. "TiN" and "CO" are formulas, and so are not tin and cobalt.
std::optional<XrayProperties> material_named(std::string_view name);

/// The message for a name that is none of these, with the names that it may have meant.
std::string unknown_material(std::string_view name);

}  // namespace mcsim::scenario_io
