// A library of nuclear data in OpenMC's HDF5 format. All of these throw InputError, as
// "FILE: cause".
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/scenario/nuclear_data.hpp"

namespace mcsim::nuclear {

/// The file of each nuclide and of each thermal scattering law, by its name.
struct Library {
  std::map<std::string, std::filesystem::path, std::less<>> nuclides, thermal_laws;
};

/// `path` is a cross_sections.xml, or a folder that has the HDF5 files in it or in its folders.
Library open_library(const std::filesystem::path& path);

/// One of the temperatures at which a file has its data.
struct Tabulation {
  std::string label;  ///< Such as "294K".
  double kelvins;
};

/// Returns at least one.
std::vector<Tabulation> tabulations_in(const std::filesystem::path& file, const std::string& name);

NuclideData read_nuclide_file(const std::filesystem::path& file, const std::string& name,
                              const std::string& label);
ThermalData read_thermal_file(const std::filesystem::path& file, const std::string& name,
                              const std::string& label);

}  // namespace mcsim::nuclear
