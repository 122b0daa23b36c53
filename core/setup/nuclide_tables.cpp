#include "core/setup/nuclide_tables.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/scenario/errors.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/spatial/floats.hpp"

namespace mcsim::nuclear {
namespace {

/// An energy, and the side from which it is approached. The two differ where a function jumps.
struct Limit {
  float energy;
  bool is_from_below;

  [[nodiscard]] bool has_passed(double edge) const {
    return is_from_below ? energy > edge : energy >= edge;
  }
};

/// Where a limit lies in a grid. Beyond its ends it is at them.
struct GridPlace {
  std::size_t low;
  double fraction;

  template <class Number>
  GridPlace(const std::vector<Number>& grid, Limit limit) : low(0), fraction(0) {
    const auto next =
        std::ranges::partition_point(grid, [&](double energy) { return limit.has_passed(energy); });
    if (next == grid.begin()) return;
    low = static_cast<std::size_t>(next - grid.begin()) - 1;
    if (next != grid.end())
      fraction = (double{limit.energy} - grid[low]) / (double{*next} - grid[low]);
  }

  /// `value(place)` gives the function at a place of the grid.
  template <class Value>
  [[nodiscard]] double of(Value value) const {
    return fraction == 0 ? value(low) : (1 - fraction) * value(low) + fraction * value(low + 1);
  }
  [[nodiscard]] double of_reaction(const ReactionData& reaction) const {
    return of([&](std::size_t place) { return reaction.value(place); });
  }
  [[nodiscard]] double row() const { return static_cast<double>(low) + fraction; }
};

double value_at(const Polyline& function, Limit limit) {
  if (function.xs.empty()) return 0;
  return GridPlace(function.xs, limit).of([&](std::size_t place) { return function.ys[place]; });
}

double bound_elastic_at(const ThermalData& law, Limit limit) {
  double sum = value_at(law.incoherent, limit);
  if (law.bound_cross_section > 0) {
    const double x = 4 * limit.energy * law.debye_waller;
    sum += law.bound_cross_section * (x < 1e-6 ? 1 : (1 - portable_exp(-std::min(x, 100.0))) / x);
  }
  if (!law.bragg.xs.empty() && limit.has_passed(law.bragg.xs.front()))
    sum += law.bragg.ys[GridPlace(law.bragg.xs, limit).low] / limit.energy;
  return sum;
}

const Densities& isotropic_rows() {
  static const Densities rows{{{0, 0, true}}, {{-1, 1, 1}, {1, 1, 0}}};
  return rows;
}

/// Adds one species to the tables.
class SpeciesTabulator {
 public:
  SpeciesTabulator(NuclideTables& tables, const Species& species)
      : tables_(tables), data_(*species.first), thermal_(species.second.get()) {
    sort_reactions();
    for (const Densities::Row& row : elastic_angles_->rows) angle_energies_.push_back(row.incident);
  }

  /// `bound` is the number of its thermal scattering law.
  void add(std::uint32_t bound) {
    // Beyond this the motion of a heavier target changes a collision by less than 1 in 400 (the
    // usual rule), and that of hydrogen by less than 2e-5.
    const double moves_below = data_.kt * (data_.mass > 1 ? 400 : 0x1p16);
    const float inelastic_from =
        inelastic_.empty() ? end_of_tables : threshold_of(*inelastic_.front());
    tables_.targets.push_back({narrow(data_.mass), narrow(std::sqrt(data_.kt / data_.mass)),
                               narrow(moves_below), thermal_ ? narrow(thermal_->highest) : 0,
                               inelastic_from, add_densities(tables_, *elastic_angles_).first,
                               bound, 0});
    Reactions reactions{};
    reactions.first_row = static_cast<std::uint32_t>(tables_.row_starts.size());
    add_nodes(inelastic_from, reactions);
    reactions.inelastic = listed([&] {
      for (const ReactionData* reaction : inelastic_) {
        const ProductData& product = reaction->neutrons.front();
        add_product(tables_, product, product.yield, reaction->is_centred);
      }
    });
    if (data_.is_fissile()) add_fission(reactions);
    reactions.unresolved = probability_tables();
    tables_.reactions.push_back(reactions);
  }

 private:
  /// On the nuclide's own grid.
  struct Sums {
    double elastic, absorption, fission, inelastic;
  };

  void sort_reactions() {
    sums_.resize(data_.energies.size());
    for (const ReactionData& reaction : data_.reactions) {
      if (reaction.is_redundant) continue;
      double Sums::*sum = &Sums::absorption;
      if (reaction.mt == 2) {
        sum = &Sums::elastic;
        if (!reaction.neutrons.empty() && !reaction.neutrons[0].laws[0].angles.rows.empty())
          elastic_angles_ = &reaction.neutrons[0].laws[0].angles;
      } else if (reaction.is_fission()) {
        sum = &Sums::fission;
        fissions_.push_back(&reaction);
      } else if (!reaction.neutrons.empty()) {
        sum = &Sums::inelastic;
        inelastic_.push_back(&reaction);
      }
      for (std::size_t place = 0; place < reaction.values.size(); ++place)
        sums_[reaction.first + place].*sum += reaction.values[place];
    }
    std::ranges::stable_sort(inelastic_, {}, &ReactionData::first);
  }

  [[nodiscard]] float threshold_of(const ReactionData& reaction) const {
    return std::clamp(data_.energies[reaction.first], lowest_energy, highest_energy);
  }

  /// Every function that a node holds is straight between these.
  [[nodiscard]] std::vector<float> grid() const {
    std::vector<float> energies = data_.energies;
    const auto add = [&](const auto& more) {
      for (const double energy : more) energies.push_back(narrow(energy));
    };
    add(angle_energies_);
    add(data_.neutrons_per_fission.xs);
    add(data_.unresolved.energies);
    if (thermal_ != nullptr) {
      for (const Polyline* function :
           {&thermal_->inelastic, &thermal_->incoherent, &thermal_->bragg})
        add(function->xs);
      add(thermal_->incident);
      // Elastic scattering falls as 1 / E, which steps of 2% follow to 1e-4.
      const bool is_curved = !thermal_->bragg.xs.empty() || thermal_->bound_cross_section > 0;
      for (double energy = thermal_->highest; energy > 1e-8; energy /= is_curved ? 1.02 : 1e12)
        energies.push_back(narrow(energy));
    }
    make_grid(energies);
    return energies;
  }

  [[nodiscard]] std::pair<Node<float>, Detail<float>> node_at(Limit limit) const {
    const GridPlace place(data_.energies, limit);
    const auto sum_of = [&](double Sums::*sum) {
      return place.of([&](std::size_t at) { return sums_[at].*sum; });
    };
    const double fission = sum_of(&Sums::fission), absorption = sum_of(&Sums::absorption) + fission;
    double elastic = sum_of(&Sums::elastic), bound_elastic = 0;
    double row = GridPlace(angle_energies_, limit).row();
    if (thermal_ != nullptr && !limit.has_passed(narrow(thermal_->highest))) {
      bound_elastic = bound_elastic_at(*thermal_, limit);
      elastic = value_at(thermal_->inelastic, limit) + bound_elastic;
      row = GridPlace(thermal_->incident, limit).row();
    }
    return {{limit.energy, narrow(elastic + absorption + sum_of(&Sums::inelastic)),
             narrow(absorption), narrow(fission * value_at(data_.neutrons_per_fission, limit))},
            {narrow(fission), narrow(elastic), narrow(row), narrow(bound_elastic)}};
  }

  void add_running_sums(Limit limit) {
    const GridPlace place(data_.energies, limit);
    tables_.row_starts.push_back(static_cast<std::uint32_t>(tables_.numbers.size()));
    double sum = 0;
    for (const ReactionData* reaction : inelastic_) {
      if (threshold_of(*reaction) > limit.energy) break;
      tables_.numbers.push_back(narrow(sum += place.of_reaction(*reaction)));
    }
  }

  void add_nodes(float inelastic_from, Reactions& reactions) {
    using Bits = std::array<std::uint32_t, 4>;
    std::vector<Node<float>>& nodes = tables_.cross_sections.nodes;
    for (const float energy : grid()) {
      for (const bool is_from_below : {true, false}) {
        const auto [node, detail] = node_at({energy, is_from_below});
        if (!is_from_below && bits_as<Bits>(node) == bits_as<Bits>(nodes.back()) &&
            bits_as<Bits>(detail) == bits_as<Bits>(tables_.details.back()))
          continue;
        nodes.push_back(node);
        tables_.details.push_back(detail);
        if (energy < inelastic_from) continue;
        if (tables_.row_starts.size() == reactions.first_row)
          reactions.first_open_node = static_cast<std::uint32_t>(nodes.size() - 1);
        add_running_sums({energy, is_from_below});
      }
    }
    tables_.row_starts.push_back(static_cast<std::uint32_t>(tables_.numbers.size()));
    tables_.cross_sections.close_table();
  }

  /// The products that `add_all` adds.
  template <class Add>
  ProductList listed(Add add_all) {
    const auto first = static_cast<std::uint32_t>(tables_.products.size());
    add_all();
    return {first, static_cast<std::uint32_t>(tables_.products.size()) - first};
  }

  /// A precursor's share of all the neutrons of a fission.
  [[nodiscard]] Polyline share_of(const ProductData& delayed) const {
    std::vector<double> energies = delayed.yield.xs;
    std::ranges::copy(data_.neutrons_per_fission.xs, std::back_inserter(energies));
    std::ranges::sort(energies);
    Polyline share;
    for (const double energy : energies)
      share.add(energy,
                delayed.yield.at(energy) / std::max(data_.neutrons_per_fission.at(energy), 1e-9));
    return share;
  }

  /// The share of all fissions that come after some neutrons have been emitted.
  [[nodiscard]] Polyline share_of(const ReactionData& later) const {
    Polyline share;
    for (std::size_t place = later.first - (later.first > 0 ? 1 : 0); place < sums_.size(); ++place)
      share.add(data_.energies[place], later.value(place) / std::max(sums_[place].fission, 1e-30));
    return share;
  }

  void add_fission(Reactions& reactions) {
    const std::vector<ProductData>& of_first = fissions_.front()->neutrons;
    reactions.delayed = listed([&] {
      for (const ProductData& delayed : std::span(of_first).subspan(1)) {
        const Polyline share = share_of(delayed);
        reactions.most_delayed += narrow(1.0001 * std::ranges::max(share.ys));
        add_product(tables_, delayed, share, false);
      }
    });
    reactions.prompt = listed([&] {
      for (const ReactionData* later : std::span(fissions_).subspan(1)) {
        if (!later->neutrons.empty())
          add_product(tables_, later->neutrons[0], share_of(*later), false);
      }
      add_product(tables_, of_first.front(), {}, false);
    });
  }

  ProbabilityTables probability_tables() {
    const UnresolvedData& data = data_.unresolved;
    std::vector<float>& numbers = tables_.numbers;
    std::uint32_t key = 0;
    for (const unsigned char letter : data_.name) key = mix_bits(key + letter);
    const ProbabilityTables made{static_cast<std::uint32_t>(numbers.size()),
                                 static_cast<std::uint32_t>(data.energies.size()),
                                 static_cast<std::uint32_t>(data.bands),
                                 key,
                                 data.is_logarithmic,
                                 data.are_factors,
                                 data.has_inelastic};
    std::ranges::copy(data.energies, std::back_inserter(numbers));
    for (std::size_t row = 0; row < data.energies.size(); ++row) {
      numbers.push_back(narrow(value_at(data_.neutrons_per_fission, {data.energies[row], false})));
      std::ranges::copy(std::span(data.values).subspan(4 * data.bands * row, 4 * data.bands),
                        std::back_inserter(numbers));
    }
    return made;
  }

  NuclideTables& tables_;
  const NuclideData& data_;
  const ThermalData* thermal_;
  std::vector<Sums> sums_;
  std::vector<const ReactionData*> inelastic_, fissions_;
  const Densities* elastic_angles_ = &isotropic_rows();
  std::vector<float> angle_energies_;
};

/// A vector that grows may hold three times what it needs for a while, so the largest get their
/// room at once.
void reserve_room(NuclideTables& tables, const std::vector<Species>& all) {
  std::size_t nodes = 0, bins = 0;
  for (const auto& [nuclide, thermal] : all) {
    nodes += nuclide->energies.size() + 5000;
    bins += 2 + (thermal ? thermal->spectra.entries.size() : 0);
    for (const ReactionData& reaction : nuclide->reactions) {
      for (const ProductData& product : reaction.neutrons) {
        for (const LawData& law : product.laws)
          bins += law.energies.entries.size() + law.angles.entries.size();
      }
    }
  }
  tables.cross_sections.nodes.reserve(nodes);
  tables.details.reserve(nodes);
  tables.bins.reserve(bins);
}

}  // namespace

std::uint32_t NodeTables::close_table() {
  std::size_t node = starts.back();
  for (std::uint32_t octave = 0; octave < octaves; ++octave) {
    const std::uint32_t start = (lowest_exponent + octave) << 23;
    const auto end =
        std::lower_bound(nodes.begin() + static_cast<std::ptrdiff_t>(node), nodes.end(),
                         bits_as<float>(start + (1U << 23)),
                         [](const Node<float>& one, float energy) { return one.energy < energy; });
    const auto within = static_cast<std::size_t>(end - nodes.begin()) - node;
    const std::uint32_t shift = 23 - std::min<std::uint32_t>(std::bit_width(within), 23);
    layouts.push_back(static_cast<std::uint32_t>(guide.size()) << Tables::shift_bits | shift);
    for (std::uint32_t mantissa = 0; mantissa < 1U << 23; mantissa += 1U << shift) {
      while (nodes[node + 1].energy <= bits_as<float>(start + mantissa)) ++node;
      guide.push_back(static_cast<std::uint32_t>(node));
    }
  }
  guide.push_back(static_cast<std::uint32_t>(nodes.size() - 2));
  if (guide.size() >= 1U << (32 - Tables::shift_bits))
    throw InputError("nuclear_data", "the materials have more than 1e8 tabulated energies in all");
  starts.push_back(nodes.size());
  return static_cast<std::uint32_t>(starts.size() - 2);
}

Tables NodeTables::shared(const std::shared_ptr<const void>& owner, TableStore& store) const {
  return {store.share(layouts, owner), store.share(guide, owner), store.share(nodes, owner)};
}

void make_grid(std::vector<float>& energies) {
  std::erase_if(energies,
                [](float energy) { return energy < lowest_energy || energy > highest_energy; });
  energies.insert(energies.end(), {lowest_energy, highest_energy, end_of_tables});
  std::ranges::stable_sort(energies);
  energies.erase(std::unique(energies.begin(), energies.end()), energies.end());
}

NuclideTables tabulate_nuclides(const std::vector<Species>& all) {
  NuclideTables tables;
  reserve_room(tables, all);
  std::map<const ThermalData*, std::uint32_t> laws{{nullptr, 0}};
  for (const Species& species : all) {
    const ThermalData* const law = species.second.get();
    if (!laws.contains(law)) laws[law] = add_thermal_law(tables, *law);
    SpeciesTabulator(tables, species).add(laws[law]);
  }
  return tables;
}

Nuclides share_nuclides(const std::shared_ptr<const NuclideTables>& tables, TableStore& store) {
  const auto share = [&](const auto& table) { return store.share(table, tables); };
  return {tables->cross_sections.shared(tables, store),
          share(tables->details),
          share(tables->targets),
          share(tables->reactions),
          share(tables->row_starts),
          share(tables->products),
          share(tables->laws),
          share(tables->bound_inelastic),
          share(tables->bound_elastic),
          {share(tables->distributions), share(tables->bins), share(tables->cosines)},
          share(tables->numbers),
          static_cast<std::uint32_t>(tables->targets.size())};
}

std::uint32_t add_reaction_curve(NodeTables& curves, const NuclideData& nuclide,
                                 const std::vector<const ReactionData*>& parts) {
  std::size_t first = nuclide.energies.size();
  for (const ReactionData* part : parts) first = std::min(first, part->first);
  std::vector<float> energies(
      nuclide.energies.begin() + static_cast<std::ptrdiff_t>(std::max<std::size_t>(first, 1) - 1),
      nuclide.energies.end());
  make_grid(energies);
  for (const float energy : energies) {
    for (const bool is_from_below : {true, false}) {
      const GridPlace place(nuclide.energies, {energy, is_from_below});
      double sum = 0;
      for (const ReactionData* part : parts) sum += place.of_reaction(*part);
      if (is_from_below || narrow(sum) != curves.nodes.back().total)
        curves.nodes.push_back({energy, narrow(sum), 0, 0});
    }
  }
  return curves.close_table();
}

}  // namespace mcsim::nuclear
