// Elements and compounds by name. Without the data in this build, whatever makes or lists
// materials throws an InputError that names the packages to install.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/materials.hpp"

namespace mcsim {

bool has_xray_data();

/// Returns a number from 1 to `heaviest_element`, or nothing. The letters' case counts.
std::optional<int> atomic_number(std::string_view symbol);
std::string element_symbol(int z);

/// Returns the element at its usual density, or with a density of 0 if none is known.
XrayProperties element_material(int z);

/// Returns the compound with a density of 0. Throws an InputError with the cause.
XrayProperties compound_of_formula(const std::string& formula);

std::vector<std::string> nist_names();
XrayProperties nist_material(const std::string& exact_name);

}  // namespace mcsim
