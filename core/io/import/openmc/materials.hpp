// OpenMC's <materials>.
#pragma once

#include "core/io/import/mgxs/mgxs_library.hpp"
#include "core/io/import/openmc/settings.hpp"

namespace mcsim::openmc {

/// A scenario gets only the materials that cells use, as OpenMC models often list more than their
/// library has. One that cells have at several temperatures becomes several.
class Materials {
 public:
  /// `library` is the element that names the cross sections, if any does, and `folder` is the
  /// model's.
  Materials(const Element& materials, const Settings& settings, const Element* library,
            const std::filesystem::path& folder);

  /// Returns the name in the scenario of what the cell is filled with.
  std::string use(const Element& cell);

  /// The edges are in eV and fall. There are none unless the model is multigroup.
  [[nodiscard]] std::vector<double> group_edges() const;

  /// To be called once every cell has been seen.
  void translate(Output& out) const;

 private:
  [[nodiscard]] std::string groups_text(const Element& material, double temperature) const;

  const Element& list_;
  Settings settings_;
  const Element& library_place_;
  std::string library_;  ///< An absolute path, or empty for the usual one.
  std::vector<mgxs::Entry> entries_;
  Numbered materials_{"material"};
  Names names_;
  std::string void_name_;
  std::map<Id, std::string> first_names_;
  std::map<std::pair<Id, double>, std::string> used_;  ///< By id and temperature.
};

}  // namespace mcsim::openmc
