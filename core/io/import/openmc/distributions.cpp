#include "core/io/import/openmc/distributions.hpp"

#include <algorithm>

#include "core/data/neutron_spectra.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;

/// A table lists its values, and then as many probabilities.
std::pair<std::vector<double>, std::vector<double>> read_table(const Element& parameters) {
  std::vector<double> values = numbers_in(parameters);
  // A histogram needs no probability at its last value.
  const std::size_t count = (values.size() + 1) / 2;
  std::vector<double> probabilities(values.begin() + static_cast<std::ptrdiff_t>(count),
                                    values.end());
  values.resize(count);
  return {values, probabilities};
}

std::vector<Piece> read_discrete(const Element& parameters) {
  const auto [values, shares] = read_table(parameters);
  if (values.size() != shares.size())
    parameters.fail("a discrete distribution needs its values, and then a probability for each");
  std::vector<Piece> pieces;
  pieces.reserve(values.size());
  for (std::size_t one = 0; one < values.size(); ++one)
    pieces.push_back({values[one], values[one], shares[one]});
  return pieces;
}

template <class Density>
void add_steps(double low, double high, int steps, Density density, std::vector<Piece>& pieces) {
  for (int step = 0; step < steps; ++step) {
    const double from = std::lerp(low, high, step / static_cast<double>(steps));
    const double to = std::lerp(low, high, (step + 1) / static_cast<double>(steps));
    // Simpson's rule.
    pieces.push_back(
        {from, to, (density(from) + 4 * density((from + to) / 2) + density(to)) / 6 * (to - from)});
  }
}

std::vector<Piece> read_tabular(const Element& distribution) {
  const std::string rule = lower_case(distribution.text_of("interpolation", "histogram"));
  if (rule != "histogram" && rule != "linear-linear")
    refuse(distribution, "the interpolation " + in_quotes(rule));
  const auto table = read_table(distribution.require("parameters"));
  const std::vector<double>&values = table.first, &densities = table.second;
  if (!std::ranges::is_sorted(values) || (rule != "histogram" && values.size() != densities.size()))
    distribution.fail("a table needs its values in rising order, and then a probability for each");
  // Long tables are fine enough as they are.
  const int steps =
      std::clamp(static_cast<int>(1e5 / static_cast<double>(values.size() + 1)), 1, 100);
  std::vector<Piece> pieces;
  for (std::size_t one = 0; one + 1 < values.size(); ++one) {
    const double low = values[one], high = values[one + 1];
    const double first = densities[one], last = rule == "histogram" ? first : densities[one + 1];
    const auto density = [&](double at) {
      return std::lerp(first, last, (at - low) / (high - low));
    };
    if (high > low) add_steps(low, high, first == last ? 1 : steps, density, pieces);
  }
  return pieces;
}

std::vector<Piece> in_electronvolts(const std::vector<EnergyBin>& bins) {
  std::vector<Piece> pieces;
  pieces.reserve(bins.size());
  for (const EnergyBin& bin : bins) pieces.push_back({bin.low * 1000, bin.high * 1000, bin.share});
  return pieces;
}

std::vector<Piece> read_formula(const Element& distribution, const std::string& type) {
  const std::size_t count = type == "maxwell" ? 1 : 2;
  const std::vector<double> given = numbers_in(distribution.require("parameters"), count, count);
  if (type == "uniform") return {{std::min(given[0], given[1]), std::max(given[0], given[1]), 1}};
  if (!(given.back() > 0 && (type == "normal" || (given[0] >= 1e-4 && given[0] <= 1e7))))
    distribution.fail("these are not the parameters of a " + type + " distribution in eV");
  if (type == "maxwell") return in_electronvolts(maxwell_bins(given[0] / 1000));
  if (type == "watt") return in_electronvolts(watt_bins(given[0] / 1000, given[1] * 1e6));
  std::vector<Piece> pieces;
  const auto density = [&](double at) {
    const double distance = (at - given[0]) / given[1];
    return portable_exp(-distance * distance / 2);
  };
  add_steps(given[0] - 6 * given[1], given[0] + 6 * given[1], 600, density, pieces);
  return pieces;
}

std::vector<Piece> read_mixture(const Element& distribution) {
  constexpr std::size_t most_pieces = 1'000'000;
  std::vector<Piece> pieces;
  for (const Element* pair : distribution.all("pair")) {
    const double share = number_in(pair->require("probability"));
    for (const Piece& piece : read_distribution(pair->require("dist")))
      pieces.push_back({piece.low, piece.high, piece.share * share});
    if (pieces.size() > most_pieces)
      refuse(distribution, "a mixture that takes more than " + std::to_string(most_pieces) +
                               " uniform pieces to describe");
  }
  return pieces;
}

std::vector<Piece> read_pieces(const Element& distribution) {
  allow_only(distribution, {"type", "parameters", "interpolation", "pair"});
  const std::string type = lower_case(distribution.require("type").text);
  if (type == "discrete") return read_discrete(distribution.require("parameters"));
  if (type == "tabular") return read_tabular(distribution);
  if (type == "mixture") return read_mixture(distribution);
  if (type != "uniform" && type != "maxwell" && type != "watt" && type != "normal")
    refuse(distribution, "a " + in_quotes(type) + " distribution of '" + distribution.name + "'");
  return read_formula(distribution, type);
}

}  // namespace

std::vector<Piece> read_distribution(const Element& distribution) {
  std::vector<Piece> pieces = read_pieces(distribution);
  double sum = 0;
  for (const Piece& piece : pieces) {
    if (!(piece.share >= 0)) distribution.fail("a probability cannot be negative");
    sum += piece.share;
  }
  if (!(sum > 0 && std::isfinite(sum)))
    distribution.fail("the probabilities must add up to a number above 0");
  std::erase_if(pieces, [](const Piece& piece) { return piece.share == 0; });
  for (Piece& piece : pieces) piece.share /= sum;
  return pieces;
}

}  // namespace mcsim::openmc
