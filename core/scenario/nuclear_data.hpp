// Evaluated nuclear data at one temperature, and the materials that are mixed from it. Energies are
// in keV and cross sections in barns. Readers have checked all of it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/physics/neutron/laws.hpp"
#include "core/scenario/polyline.hpp"

namespace mcsim::nuclear {

inline constexpr std::size_t max_bins_in_row = 65'535;
inline constexpr double room_temperature = 293.6;  ///< In K.

/// Tabulated probability densities, one row after another.
struct Densities {
  struct Row {
    float incident;
    std::uint32_t first;
    bool is_stepped;
  };
  struct Entry {
    float value, density;
    float chance;  ///< Of the stretch up to the next entry.
  };

  std::vector<Row> rows;
  std::vector<Entry> entries;  ///< Each row has at least two, whose values do not fall.

  [[nodiscard]] std::span<const Entry> row(std::size_t number) const {
    const std::size_t end = number + 1 < rows.size() ? rows[number + 1].first : entries.size();
    return std::span(entries).subspan(rows[number].first, end - rows[number].first);
  }
};

/// See Law.
struct LawData {
  LawKind kind = LawKind::level;
  Polyline chance{}, a{}, b{};
  Densities energies{}, angles{};
  std::vector<float> pairs{};
  double threshold = 0, ratio = 1;
  std::uint32_t bodies = 0;
  bool holds_rows = false;
};

struct ProductData {
  Polyline yield;
  std::vector<LawData> laws{};
  double decay_rate = 0;  ///< Of a delayed neutron's precursor, in 1/s.
};

struct ReactionData {
  int mt;  ///< ENDF's number for it.
  /// It is a sum of others, or no reaction at all but the making of a gas.
  bool is_redundant;
  bool is_centred;
  std::size_t first;  ///< The place of its first value among the nuclide's energies.
  std::vector<float> values{};
  /// Its prompt neutrons. The first fission also has the delayed ones, after them.
  std::vector<ProductData> neutrons{};

  [[nodiscard]] bool is_fission() const { return (mt >= 18 && mt <= 21) || mt == 38; }
  [[nodiscard]] double value(std::size_t place) const {
    return place >= first && place - first < values.size() ? values[place - first] : 0;
  }
};

/// See ProbabilityTables.
struct UnresolvedData {
  std::vector<float> energies;  ///< None, or at least two that rise.
  std::size_t bands = 0;
  /// For each energy in turn: the bands' first uniforms, and their elastic, fission and capture.
  std::vector<float> values;
  bool is_logarithmic = false, are_factors = false, has_inelastic = false;
};

/// What was read from one file of a library.
struct Evaluation {
  std::string name;
  double temperature = 0;      ///< In K.
  std::uint32_t checksum = 0;  ///< A CRC-32 of all the numbers that were read.
};

struct NuclideData : Evaluation {
  double mass = 1;  ///< Over that of a neutron.
  double kt = 0;
  std::vector<float> energies;  ///< They do not fall.
  std::vector<ReactionData> reactions;
  Polyline
      neutrons_per_fission;  ///< Prompt and delayed together. It is empty if it has no fission.
  UnresolvedData unresolved;

  [[nodiscard]] bool is_fissile() const { return !neutrons_per_fission.xs.empty(); }
  /// The reaction with that number, or else those that it is the sum of.
  [[nodiscard]] std::vector<const ReactionData*> parts_of(int mt) const;
};

/// Equally likely cosines, in rows of the same length.
struct CosineRows {
  std::size_t length = 0;
  std::vector<float> values;
};

/// A thermal scattering law. See BoundInelastic and BoundElastic.
struct ThermalData : Evaluation {
  std::vector<std::string> nuclides;  ///< Those that it can bind.
  double highest = 0;                 ///< The energy up to which it holds.

  Polyline inelastic;
  std::vector<float> incident;  ///< The energies of its rows.
  Densities spectra;            ///< Empty if it has listed energies.
  std::vector<float> listed_energies;
  bool is_skewed = false;
  CosineRows cosines;

  Polyline bragg;  ///< The edges, and the sum of the strengths up to and with each.
  /// Incoherent elastic scattering has a table, or else a bound cross section.
  Polyline incoherent;
  double bound_cross_section = 0, debye_waller = 0;
  CosineRows elastic_cosines;
};

struct Ingredient {
  std::shared_ptr<const NuclideData> nuclide;
  std::shared_ptr<const ThermalData> thermal;  ///< Null for a free gas.
  double atoms;                                ///< In a barn-cm.
};

enum class Fractions { atom, weight };
constexpr auto words(Fractions /*tag*/) {
  return std::to_array<std::string_view>({"atom", "weight"});
}

/// A material for neutrons of continuous energy.
struct Recipe {
  // These are as the scenario gave them.
  std::vector<std::pair<std::string, double>> parts;  ///< Nuclides and elements.
  Fractions fractions = Fractions::atom;
  std::optional<double> density, atom_density;
  std::vector<std::string> thermal;
  double temperature = room_temperature;

  /// In a barn-cm, with mass numbers for masses. So an outline knows it too.
  double rough_atoms = 0;
  std::vector<Ingredient> ingredients;  ///< None in an outline.
};

/// What a tally of reaction rates can count, beside any reaction by its MT number.
enum class Rate { total, fission, nu_fission, absorption, elastic, capture, scatter };
constexpr auto words(Rate /*tag*/) {
  return std::to_array<std::string_view>(
      {"total", "fission", "nu_fission", "absorption", "elastic", "capture", "scatter"});
}

/// A word of Rate, or the digits of an MT number, for any name of a reaction such as "(n,2n)".
std::optional<std::string> canonical_reaction(std::string_view name);

/// Nothing for the digits of an MT number.
std::optional<Rate> rate_named(std::string_view canonical);

/// The symbol that a nuclide's name starts with.
std::string_view element_of(std::string_view nuclide);

}  // namespace mcsim::nuclear
