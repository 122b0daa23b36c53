// The file of one nuclide: its reactions, the neutrons that they emit, and its probability tables.
#include <algorithm>

#include "core/io/nuclear/data_file.hpp"
#include "core/io/nuclear/library.hpp"

namespace mcsim::nuclear {
namespace {

class NuclideReader {
 public:
  NuclideReader(hid_t top, std::string label) : top_(top), label_(std::move(label)) {}

  NuclideData read() && {
    nuclide_.mass = in_.attribute(top_, "atomic_weight_ratio");
    const double kt = in_.single(h5::open(top_, "kTs"), label_);
    expect(nuclide_.mass > 0.1 && nuclide_.mass < 1e9 && kt >= 0 && kt < 1e6,
           "its mass or its temperature cannot be right");
    nuclide_.kt = kt * kev_per_ev;
    nuclide_.temperature = kt / boltzmann;
    nuclide_.energies = in_.energies(h5::open(h5::open(top_, "energy"), label_));
    const h5::Handle reactions = h5::open(top_, "reactions");
    for (const std::string& name : h5::subgroup_names(reactions))
      read_reaction(h5::open(reactions, name));
    if (nuclide_.is_fissile() && h5::has_child(top_, "total_nu"))
      nuclide_.neutrons_per_fission = in_.function(h5::open(top_, "total_nu"), "yield");
    if (h5::has_child(top_, "urr") && h5::has_child(h5::open(top_, "urr"), label_))
      read_unresolved(h5::open(h5::open(top_, "urr"), label_));
    nuclide_.checksum = in_.checksum();
    return std::move(nuclide_);
  }

 private:
  void read_spectrum(hid_t group, const std::string& type, LawData& law) {
    law.threshold = in_.attribute(group, "u") * kev_per_ev;
    law.a = in_.function(group, type == "watt" ? "a" : "theta", kev_per_ev);
    for (double& temperature : law.a.ys) temperature = std::max(temperature, 1e-9);
    if (type == "watt") law.b = in_.function(group, "b", 1 / kev_per_ev);
    law.kind = type == "watt" ? LawKind::watt
                              : (type == "maxwell" ? LawKind::maxwell : LawKind::evaporation);
  }

  void read_energy_law(hid_t group, LawData& law) {
    const std::string type = text_of(group, "type");
    if (type == "level") {
      law.threshold = in_.attribute(group, "threshold") * kev_per_ev;
      law.ratio = in_.attribute(group, "mass_ratio");
      expect(law.ratio > 0 && law.ratio <= 1, "a level's ratio of masses cannot be right");
    } else if (type == "continuous") {
      TabulatedRows rows = in_.rows(group, "distribution", 3, kev_per_ev);
      law.kind = LawKind::tabulated;
      law.energies = std::move(rows.densities);
      law.holds_rows = rows.holds_rows;
    } else if (type == "maxwell" || type == "evaporation" || type == "watt") {
      read_spectrum(group, type, law);
    } else {
      throw h5::Error("the law of energies '" + type + "' is not supported");
    }
    expect(std::abs(law.threshold) < 1e9, "a threshold cannot be right");
  }

  void read_kalbach_mann(hid_t group, LawData& law) {
    TabulatedRows rows = in_.rows(group, "distribution", 5, kev_per_ev);
    law.kind = LawKind::kalbach_mann;
    law.energies = std::move(rows.densities);
    law.pairs.reserve(2 * rows.sources.size());
    for (const std::size_t entry : rows.sources) {
      law.pairs.push_back(static_cast<float>(std::clamp(rows.columns.at(3, entry), -1.0, 1.0)));
      law.pairs.push_back(static_cast<float>(rows.columns.at(4, entry)));
    }
  }

  void read_correlated(hid_t group, LawData& law) {
    TabulatedRows rows = in_.rows(group, "energy_out", 5, kev_per_ev);
    law.kind = LawKind::correlated;
    law.energies = std::move(rows.densities);
    const Columns cosines = in_.columns(h5::open(group, "mu"), 3);
    const Columns& table = rows.columns;
    law.angles.entries.reserve(cosines.length);
    law.angles.rows.reserve(rows.sources.size());
    for (const std::size_t entry : rows.sources) {
      const std::size_t end = entry + 1 < table.length
                                  ? as_index(table.at(4, entry + 1), cosines.length)
                                  : cosines.length;
      add_row(law.angles, cosines, as_index(table.at(4, entry), cosines.length), end,
              {0, 0, table.at(3, entry) == 1}, 1);
    }
  }

  void read_phase_space(hid_t group, LawData& law) {
    const double all = in_.attribute(group, "total_mass"),
                 target = in_.attribute(group, "atomic_weight_ratio");
    law.kind = LawKind::phase_space;
    law.bodies = static_cast<std::uint32_t>(as_index(in_.attribute(group, "n_particles"), 8));
    law.ratio = (all - 1) / all * target / (target + 1);
    law.threshold = -in_.attribute(group, "q_value") * kev_per_ev * (target + 1) / target;
    expect(law.bodies >= 3 && all > 1 && target > 0.1 && std::abs(law.threshold) < 1e9,
           "a phase space cannot be right");
  }

  LawData read_law(hid_t group, bool has_others, bool is_elastic) {
    LawData law;
    if (has_others) law.chance = in_.function(group, "applicability");
    const std::string type = text_of(group, "type");
    if (type == "uncorrelated") {
      if (h5::has_child(group, "angle"))
        law.angles = in_.rows(h5::open(group, "angle"), "mu", 3, 1).densities;
      if (!is_elastic) read_energy_law(h5::open(group, "energy"), law);
    } else if (type == "kalbach-mann" && !is_elastic) {
      read_kalbach_mann(group, law);
    } else if (type == "correlated" && !is_elastic) {
      read_correlated(group, law);
    } else if (type == "nbody") {
      read_phase_space(group, law);
    } else {
      throw h5::Error("the law '" + type + "' is not supported");
    }
    return law;
  }

  ProductData read_product(hid_t group, bool is_elastic) {
    ProductData product{in_.function(group, "yield")};
    // A fission's is a polynomial at times, which grows without bound.
    for (double& yield : product.yield.ys) yield = std::min(yield, 100.0);
    const std::size_t laws = as_index(in_.attribute(group, "n_distribution"), 100);
    expect(laws > 0, "a neutron has no distribution");
    for (std::size_t law = 0; law < laws; ++law)
      product.laws.push_back(
          read_law(h5::open(group, "distribution_" + std::to_string(law)), laws > 1, is_elastic));
    return product;
  }

  /// Each kind of fission repeats the delayed neutrons, so only the first one's are read.
  void read_neutrons(hid_t group, ReactionData& reaction) {
    const bool is_first_fission = reaction.is_fission() && !nuclide_.is_fissile();
    for (int number = 0; h5::has_child(group, "product_" + std::to_string(number)); ++number) {
      const h5::Handle product = h5::open(group, "product_" + std::to_string(number));
      if (text_of(product, "particle") != "neutron") continue;
      const bool is_delayed = text_of(product, "emission_mode") == "delayed";
      if (!reaction.neutrons.empty() && !is_delayed) continue;
      reaction.neutrons.push_back(read_product(product, reaction.mt == 2));
      if (is_delayed) reaction.neutrons.back().decay_rate = in_.attribute(product, "decay_rate");
      if (!is_first_fission) return;
    }
    if (!is_first_fission) return;
    expect(!reaction.neutrons.empty(), "its fission gives no neutrons");
    nuclide_.neutrons_per_fission = reaction.neutrons.front().yield;
  }

  void read_reaction(hid_t group) {
    const int mt = static_cast<int>(as_index(h5::only(h5::get_numbers(group, "mt")), 1'000'000));
    // The others are energies that are left behind.
    if ((mt >= 300 && mt < 600) || mt >= 900) return;
    const bool is_redundant =
        h5::has_attribute(group, "redundant") && in_.attribute(group, "redundant") != 0;
    const h5::Handle dataset = h5::open(h5::open(group, label_), "xs");
    const std::size_t energies = nuclide_.energies.size();
    ReactionData reaction{mt, is_redundant || (mt > 200 && mt < 300),
                          in_.attribute(group, "center_of_mass") != 0,
                          as_index(in_.attribute(dataset, "threshold_idx"), energies - 1)};
    const std::vector<double> values = in_.numbers(dataset);
    expect(values.size() <= energies - reaction.first,
           "a reaction has more values than there are energies");
    reaction.values.resize(values.size());
    std::ranges::transform(values, reaction.values.begin(), [](double value) {
      return static_cast<float>(std::clamp(value, 0.0, 1e15));
    });
    if (!reaction.is_redundant) read_neutrons(group, reaction);
    nuclide_.reactions.push_back(std::move(reaction));
  }

  void read_unresolved(hid_t group) {
    constexpr std::size_t columns = 6, cumulative = 0, elastic = 2, capture = 4;
    UnresolvedData& data = nuclide_.unresolved;
    data.energies = in_.energies(h5::open(group, "energy"));
    const h5::Handle dataset = h5::open(group, "table");
    const Extents shape = h5::shape_of(dataset);
    expect(shape.size() == 3 && shape[0] == data.energies.size() && shape[0] > 1 &&
               shape[1] == columns && shape[2] > 0 && data.energies.front() >= lowest_energy &&
               data.energies[shape[0] - 2] < data.energies.back(),
           "its probability tables have the wrong shape");
    data.bands = shape[2];
    const std::vector<double> table = in_.numbers(dataset);
    for (std::size_t row = 0; row < shape[0]; ++row) {
      const auto add = [&](std::size_t column, std::size_t count) {
        for (const double value :
             std::span(table).subspan((row * columns + column) * data.bands, count))
          data.values.push_back(static_cast<float>(std::min(value, 1e9)));
      };
      data.values.push_back(0);
      add(cumulative, data.bands - 1);
      add(elastic, (capture + 1 - elastic) * data.bands);
    }
    data.is_logarithmic = in_.attribute(group, "interpolation") == 5;
    data.are_factors = in_.attribute(group, "multiply_smooth") != 0;
    data.has_inelastic = in_.attribute(group, "inelastic") > 0;
  }

  hid_t top_;
  std::string label_;
  DataReader in_;
  NuclideData nuclide_;
};

}  // namespace

NuclideData read_nuclide_file(const std::filesystem::path& file, const std::string& name,
                              const std::string& label) {
  NuclideData nuclide =
      reading_data(file, name, [&](hid_t top) { return NuclideReader(top, label).read(); });
  nuclide.name = name;
  return nuclide;
}

}  // namespace mcsim::nuclear
