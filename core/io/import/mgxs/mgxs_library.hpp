// OpenMC's multigroup cross section library, mgxs.h5.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "core/scenario/materials.hpp"

namespace mcsim::mgxs {

/// Groups x groups x orders, of all a scenario's materials, since a result holds them as text.
inline constexpr std::size_t max_scatter_moments = 20'000'000;

/// One material of a library.
struct Entry {
  std::string name;
  std::vector<int> temperatures;  ///< In K, rising; at least one.
};

/// All of these throw InputError, as "FILE: cause".
std::vector<Entry> list_entries(const std::filesystem::path& file);

/// In keV, falling; empty if the file has none that could be right.
std::vector<double> group_edges(const std::filesystem::path& file);

/// In 1/cm, as the file has them: the lists are not checked against each other, and those that it
/// lacks are empty. Only `scatter` differs: the file's counts the neutrons that come out, and is
/// divided by the multiplicity. Data that NeutronProperties cannot stand for is refused.
NeutronProperties read_entry(const std::filesystem::path& file, const std::string& name,
                             int temperature);

}  // namespace mcsim::mgxs
