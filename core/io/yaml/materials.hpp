// Materials, for each particle.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its particle and length unit already.
std::vector<Material> read_materials(const Node& node, const Scenario& scenario, Context& context);

/// The value of `materials` in the resolved text.
std::string materials_text(const Scenario& scenario);

/// A material's name as YAML, or "null" for the surroundings.
std::string material_name_text(std::optional<MaterialIndex> index, const Scenario& scenario);

/// Finds materials by the names that the geometry uses, in constant time. The materials must
/// outlive it.
class MaterialNames {
 public:
  explicit MaterialNames(const std::vector<Material>& materials);

  /// The material that `node` names.
  [[nodiscard]] MaterialIndex read(const Node& node) const;

  /// Returns nothing, which stands for the surroundings, if `node` is absent or null.
  [[nodiscard]] std::optional<MaterialIndex> read_or_null(const Node* node) const;

 private:
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, MaterialIndex> indices_;
  bool are_for_xrays_ = false;
};

// X-rays, in xray_material.cpp.

/// `node` is a map or a bare name. With no composition, its key is taken as the name.
XrayProperties read_xray_material(const Node& node, Context& context);

void put_xray_material(MapWriter& out, const XrayProperties& xray);

/// Reads the name of one of the scenario's materials, or else of a built-in one.
NamedMatter read_matter(const Node& node, const Scenario& scenario);

// Built-in materials for X-rays, in named_materials.cpp.

/// The atomic number of a symbol or an English name, in any letter case.
std::optional<int> element_named(std::string_view name);

/// The compound or alloy of that name, at its usual density. Letter case, punctuation and the order
/// of the words do not count, so "lead glass" is NIST's "Glass, Lead".
std::optional<XrayProperties> compound_named(std::string_view name);

/// The element, compound or alloy of that name, at its usual density. "TiN" and "CO" are formulas,
/// and so are not tin and cobalt.
std::optional<XrayProperties> material_named(std::string_view name);

/// The message for a name that is none of these, with the names that it may have meant.
std::string unknown_material(std::string_view name);

struct NamedMaterial {
  std::string name;
  std::vector<std::string> other_names;
  XrayProperties xray;
};

/// All that `material_named` knows: the elements, and then the compounds and alloys.
std::vector<NamedMaterial> named_materials();

/// The word in lower case, and as NIST spells it.
std::string in_american(std::string_view word);

// Neutrons, in neutron_material.cpp.

/// Sets the energies of the groups if a tally needs them. They come from `group_edges`, or else
/// from the first library among `materials`. `root` is the top level.
void read_group_edges(const Fields& root, Scenario& scenario, Context& context);

std::string group_edges_text(const Scenario& scenario);

/// `{}` gives a void of one group.
NeutronProperties read_neutron_material(const Node& node, const LengthUnit& unit, Context& context);

/// Adds a material's scattering moments to the total, and fails at `node` past the limit.
void count_moments(const NeutronProperties& neutron, const Node& node, std::size_t& moments);

/// Gives voids of one group as many as the rest have, and fails unless those agree. `materials`
/// were read from `nodes`.
void match_groups(std::vector<Material>& materials, const std::vector<const Node*>& nodes);

/// Whether the tally needs the cross section `fission`, which transport does not.
inline bool needs_fission_data(const Tally& tally) {
  return tally.score == Score::fission || tally.reaction == "fission" ||
         tally.reaction == "capture";
}

/// `fission` changes no history, so it is written only where it is scored.
void put_neutron_material(MapWriter& out, const NeutronProperties& neutron, bool with_fission);

// Whether multigroup cross sections agree with each other, in neutron_checks.cpp.

/// Throws an InputError. `key` names the list at fault.
using RefuseGroup = std::function<void(std::string_view key, std::optional<std::size_t> group,
                                       const std::string& cause)>;

/// Checks lists that are each as long as `total`, or empty, and fills in the empty ones.
NeutronProperties completed(NeutronProperties neutron, const RefuseGroup& refuse);

/// The lists of a tallied library come from different estimators, and do not quite agree. This
/// makes them agree as OpenMC's multigroup mode does: `total` and `absorption` stand, and
/// scattering takes the rest. Returns the warnings for changes that are large.
std::vector<std::string> reconcile_library(NeutronProperties& neutron);

}  // namespace mcsim::scenario_io
