// From materials of nuclides to the mixtures and the reaction rates that kernels read.
#include <algorithm>
#include <map>

#include "core/setup/nuclide_tables.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace nuclear {
namespace {

using Constituents = std::vector<Constituent<float>>;

/// The species of all the materials, each once, and each material's in terms of those.
struct Inventory {
  std::vector<Species> species;
  std::vector<Constituents> materials;

  explicit Inventory(const Scenario& scenario) {
    std::map<Species, std::uint32_t> numbers;
    for (const Material& material : scenario.materials) {
      Constituents& list = materials.emplace_back();
      if (!material.recipe) continue;
      for (const auto& [nuclide, thermal, atoms] : material.recipe->ingredients) {
        const auto [entry, is_new] = numbers.try_emplace({nuclide, thermal}, species.size());
        if (is_new) species.push_back(entry->first);
        const std::vector<float>& unresolved = nuclide->unresolved.energies;
        const bool has_tables = scenario.probability_tables && !unresolved.empty();
        list.push_back({entry->second, narrow(atoms * scenario.length_unit.in_cm()),
                        has_tables ? unresolved.front() : 0, has_tables ? unresolved.back() : 0});
      }
    }
    materials.emplace_back();  // The vacuum around them.
    if (species.size() > Nuclides::most) {
      throw InputError("materials", "they have " + std::to_string(species.size()) +
                                        " nuclides, if each counts once for each temperature and "
                                        "thermal law; the limit is " +
                                        std::to_string(Nuclides::most));
    }
  }
};

/// The sums at one energy, from below and from above.
struct MixedNode {
  std::array<Node<float>, 2> sides;
};

/// Adds a constituent to the sums, except within its unresolved range.
void add_to_mixture(std::vector<MixedNode>& sums, std::span<const Node<float>> nodes,
                    const Constituent<float>& constituent) {
  std::size_t low = 0;
  for (MixedNode& sum : sums) {
    for (const bool is_above : {false, true}) {
      Node<float>& side = sum.sides[is_above ? 1 : 0];
      const auto has_passed = [&](float edge) {
        return is_above ? side.energy >= edge : side.energy > edge;
      };
      while (low + 2 < nodes.size() && has_passed(nodes[low + 1].energy)) ++low;
      if (has_passed(constituent.unresolved_from) && !has_passed(constituent.unresolved_to))
        continue;
      const Node<float>&below = nodes[low], &above = nodes[low + 1];
      const float width = above.energy - below.energy;
      const float fraction = width > 0 ? (side.energy - below.energy) / width : 0;
      for (const auto value :
           {&Node<float>::total, &Node<float>::absorption, &Node<float>::nu_fission})
        side.*value +=
            constituent.density * ((1 - fraction) * below.*value + fraction * above.*value);
    }
  }
}

std::uint32_t add_mixture(NodeTables& mixtures, const NodeTables& nuclides,
                          const Constituents& list) {
  std::vector<float> energies;
  for (const Constituent<float>& constituent : list) {
    for (const Node<float>& node : nuclides.table(constituent.nuclide))
      energies.push_back(node.energy);
  }
  make_grid(energies);
  std::vector<MixedNode> sums;
  sums.reserve(energies.size());
  for (const float energy : energies) sums.push_back({{{{energy, 0, 0, 0}, {energy, 0, 0, 0}}}});
  for (const Constituent<float>& constituent : list)
    add_to_mixture(sums, nuclides.table(constituent.nuclide), constituent);
  for (const auto& [sides] : sums) {
    mixtures.nodes.push_back(sides[0]);
    if (sides[1].total != sides[0].total || sides[1].nu_fission != sides[0].nu_fission)
      mixtures.nodes.push_back(sides[1]);
  }
  return mixtures.close_table();
}

struct Mixtures {
  NodeTables tables;
  std::vector<Composition<float>> compositions;  ///< By material.
  Constituents constituents;
  float unresolved_to = 0;

  /// The materials get mixtures in turn, until those are about as large as the nuclides' own
  /// tables. A model of thousands of materials is then slower, and no larger.
  Mixtures(const std::vector<Constituents>& materials, const NodeTables& nuclides) {
    std::size_t room = 2 * nuclides.nodes.size() + 250'000;
    add_mixture(tables, nuclides, {});
    for (Constituents list : materials) {
      std::size_t size = 0;
      for (const Constituent<float>& one : list) size += nuclides.table(one.nuclide).size();
      const bool is_mixed = !list.empty() && size <= room;
      room -= is_mixed ? size : 0;
      std::ranges::stable_sort(
          list, {}, [&](const Constituent<float>& one) { return -usual_rate(nuclides, one); });
      Composition<float> composition{
          is_mixed ? add_mixture(tables, nuclides, list) : Composition<float>::no_mixture,
          add_list(list), 0, endless};
      if (is_mixed)
        std::erase_if(list, [](const Constituent<float>& one) { return one.unresolved_to == 0; });
      composition.first_left_out = is_mixed ? add_list(list) : composition.first_constituent;
      for (const Constituent<float>& one : list) {
        composition.left_out_from =
            std::min(composition.left_out_from, is_mixed ? one.unresolved_from : 0);
        unresolved_to = std::max(unresolved_to, one.unresolved_to);
      }
      compositions.push_back(composition);
    }
  }

 private:
  /// The collisions of a fast and of a slow neutron, without those that a strong absorber adds.
  static double usual_rate(const NodeTables& nuclides, const Constituent<float>& constituent) {
    const std::span nodes = nuclides.table(constituent.nuclide);
    double sum = 0;
    for (const float energy : {1e-4F, 1e3F})
      sum +=
          std::min(std::ranges::lower_bound(nodes, energy, {}, &Node<float>::energy)->total, 100.F);
    return constituent.density * sum;
  }

  /// An empty list has one entry, of no density.
  std::uint32_t add_list(const Constituents& list) {
    const auto first = static_cast<std::uint32_t>(constituents.size());
    constituents.insert(constituents.end(), list.begin(), list.end());
    if (list.empty()) constituents.emplace_back();
    constituents.back().nuclide |= Constituent<float>::is_last;
    return first;
  }
};

struct RateTables {
  NodeTables curves;
  std::vector<RateTerm> terms;
  std::vector<std::uint32_t> first_terms;

  RateTables(const Scenario& scenario, const Inventory& inventory, const Media& media) {
    for (const AskedRate& asked : rates_asked(scenario)) {
      for (const HostMedium& medium : media) {
        first_terms.push_back(static_cast<std::uint32_t>(terms.size()));
        for (const Constituent<float>& constituent : inventory.materials[medium.material])
          add_term(asked, *inventory.species[constituent.nuclide].first, constituent);
      }
    }
    first_terms.push_back(static_cast<std::uint32_t>(terms.size()));
  }

 private:
  void add_term(const AskedRate& asked, const NuclideData& nuclide,
                const Constituent<float>& constituent) {
    static_assert(static_cast<int>(Rate::scatter) == static_cast<int>(RateTerm::Kind::scattering));
    if (!asked.nuclide.empty() && asked.nuclide != nuclide.name &&
        asked.nuclide != element_of(nuclide.name))
      return;
    const std::optional<Rate> rate = rate_named(asked.reaction);
    RateTerm term{constituent, rate ? static_cast<RateTerm::Kind>(*rate) : RateTerm::Kind::curve,
                  0};
    if ((rate == Rate::fission || rate == Rate::nu_fission) && !nuclide.is_fissile()) return;
    if (!rate || rate == Rate::capture) {
      const int mt = rate ? 102 : std::stoi(asked.reaction);
      const std::vector<const ReactionData*> parts = nuclide.parts_of(mt);
      if (parts.empty()) return;
      const auto [entry, is_new] = numbers_.try_emplace({&nuclide, mt});
      if (is_new) entry->second = add_reaction_curve(curves, nuclide, parts);
      term.curve = entry->second;
    }
    terms.push_back(term);
  }

  std::map<std::pair<const NuclideData*, int>, std::uint32_t> numbers_;
};

}  // namespace
}  // namespace nuclear

ContinuousNeutron make_continuous(const Scenario& scenario, const Media& media, TableStore& store) {
  using namespace nuclear;
  const Inventory inventory(scenario);
  const auto nuclides = scenario.setup.remembered(
      inventory.species, [&] { return tabulate_nuclides(inventory.species); });
  std::vector<std::shared_ptr<const Recipe>> recipes;
  recipes.reserve(scenario.materials.size());
  for (const Material& material : scenario.materials) recipes.push_back(material.recipe);
  const auto mixtures = scenario.setup.remembered(
      std::tuple(recipes, scenario.probability_tables, scenario.length_unit.in_mm),
      [&] { return Mixtures(inventory.materials, nuclides->cross_sections); });
  std::vector<Composition<float>> compositions;
  for (const HostMedium& medium : media)
    compositions.push_back(mixtures->compositions[medium.material]);
  const RateTables rates(scenario, inventory, media);
  return {share_nuclides(nuclides, store),
          mixtures->tables.shared(mixtures, store),
          store.keep(compositions),
          store.share(mixtures->constituents, mixtures),
          {store.keep(rates.curves.layouts), store.keep(rates.curves.guide),
           store.keep(rates.curves.nodes)},
          store.keep(rates.terms),
          store.keep(rates.first_terms),
          static_cast<std::uint32_t>(media.size()),
          mixtures->unresolved_to,
          narrow(1 / speed_of_light(scenario)),
          has_score(scenario, Score::fission)};
}

}  // namespace mcsim
