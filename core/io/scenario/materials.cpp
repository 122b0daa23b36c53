#include "core/io/scenario/materials.hpp"

#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr Range anisotropies{-1, 1};
constexpr Range refractive_indices{0.01, 100};

OpticalProperties read_optical_properties(const Node& node, const LengthUnit& unit) {
  const Fields fields(node, {"mua", "mus", "musp", "g", "n"});
  fields.refuse_both("mus", "musp");
  const auto coefficient = [&](const Node& value) {
    return read_quantity(value, Dimension::inverse_length, unit, not_negative);
  };
  OpticalProperties optical;
  if (const Node* mua = fields.find("mua")) optical.mua = coefficient(*mua);
  if (const Node* mus = fields.find("mus")) optical.mus = coefficient(*mus);
  if (const Node* g = fields.find("g")) optical.g = read_number(*g, anisotropies);
  if (const Node* n = fields.find("n")) optical.n = read_number(*n, refractive_indices);
  if (const Node* musp = fields.find("musp")) {
    const double reduced = coefficient(*musp);
    if (optical.g == 1 || reduced / (1 - optical.g) > largest_magnitude) {
      culprit(fields.require("g"), *musp)
          .fail("mus = musp / (1 - g) is undefined or too large at g = " + number_text(optical.g) +
                "; give 'mus', or a smaller 'g'");
    }
    optical.mus = reduced / (1 - optical.g);
  }
  return optical;
}

}  // namespace

std::vector<Material> read_materials(const Node& node, const LengthUnit& unit) {
  std::vector<Material> materials;
  for (const Node* entry : named_entries(node, max_materials)) {
    materials.push_back({entry->key, read_optical_properties(*entry, unit)});
  }
  return materials;
}

MaterialNames::MaterialNames(const std::vector<Material>& materials) {
  for (const Material& material : materials) {
    indices_.emplace(material.name, static_cast<MaterialIndex>(names_.size()));
    names_.push_back(material.name);
  }
}

MaterialIndex MaterialNames::read(const Node& node) const {
  const auto found = indices_.find(node.scalar("the name of a material"));
  if (found == indices_.end()) node.fail(unknown_word("material", node.text, names_));
  return found->second;
}

}  // namespace mcsim::scenario_io
