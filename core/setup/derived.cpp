#include "core/setup/derived.hpp"

#include <algorithm>
#include <utility>

#include "core/scenario/host_functions.hpp"
#include "core/setup/quanta.hpp"

namespace mcsim {
namespace {

/// An output with the axes of `parent`, whose values are divided by its sizes only if `is_sized`.
Output companion_of(const Output& parent, Output own, bool is_sized) {
  own.axes = parent.axes;
  own.bins = parent.bins;
  own.pairs = parent.pairs;
  own.is_sparse = parent.is_sparse;
  own.first_bin = own.terms.front().first_bin;
  for (OutputAxis& axis : own.axes) {
    if (is_sized) break;
    axis.sizes.assign(axis.sizes.size(), 1);
    axis.is_weighed = false;
  }
  return own;
}

Output derived(std::string name, std::string quantity, std::string units, double quantum,
               Formula formula, std::vector<FormulaTerm> terms) {
  return {.name = std::move(name),
          .quantity = std::move(quantity),
          .units = std::move(units),
          .axes = {},
          .quantum = quantum,
          .formula = formula,
          .terms = std::move(terms)};
}

void add_derivative(const Scenario& scenario, Coefficient by, const FurtherSums& further,
                    const std::string& units, Output& output) {
  const std::string word(word_for(by));
  const std::uint64_t materials = scenario.materials.size(), first = output.first_bin;
  const std::uint64_t own = first + (by == Coefficient::mua ? further.by_mua : further.by_mus);
  const double length = (by == Coefficient::mua ? -1 : 1) * derivative_quantum(scenario);
  std::vector<FormulaTerm> terms{{own}};
  if (further.sines != 0) {
    terms.insert(
        terms.end(),
        {{own + output.bins * materials}, {first, materials}, {first + further.sines, materials}});
  }
  const auto add = [&](Output slope, bool is_sized) {
    Output& added =
        output.companions.emplace_back(companion_of(output, std::move(slope), is_sized));
    added.axes.push_back(material_axis(scenario));
    added.axes.back().name = "of";
    added.bins *= materials;
  };
  add(derived("d_" + word, "derivative by " + word, units, output.quantum * length,
              further.sines != 0 ? Formula::amplitude_slope : Formula::none, terms),
      true);
  if (further.sines == 0) return;
  add(derived("lag_d_" + word, "derivative of the lag by " + word,
              "degree*" + scenario.length_unit.name, degrees_per_radian * length,
              Formula::lag_slope, terms),
      false);
}

/// Its sums are of the weight times the path, which is the derivative with its sign turned.
void derive_jacobian(const Scenario& scenario, const Tally& tally, const FurtherSums& further,
                     Output& output) {
  const std::uint64_t first = output.first_bin;
  const FormulaTerm divisor{first + further.divisors, further.run};
  output.ratios.clear();
  // A source that is in no pair has no sines, but its outputs must match those of the others.
  output.formula = tally.frequencies.empty() ? Formula::quotient : Formula::relative_slope;
  output.terms = {{first}, divisor};
  if (tally.frequencies.empty()) return;
  output.terms = {
      {first}, {first + further.sines}, divisor, {first + further.divisors_sines, further.run}};
  output.companions.push_back(
      companion_of(output,
                   derived("lag", "derivative of the lag", "degree*" + scenario.length_unit.name,
                           -degrees_per_radian * output.quantum, Formula::lag_slope, output.terms),
                   false));
}

}  // namespace

FurtherSums::FurtherSums(const Tally& tally, std::uint64_t bins, std::size_t materials)
    : end(bins) {
  const auto take = [&](std::uint64_t count) { return std::exchange(end, end + count); };
  const bool is_modulated = !tally.frequencies.empty();
  const std::uint64_t parts = is_modulated ? 2 : 1;
  if (is_modulated) sines = take(bins);
  if (!tally.delays.empty() && !is_modulated) undelayed = take(bins);
  if (tally.has_derivative(Coefficient::mua)) by_mua = take(parts * bins * materials);
  if (tally.has_derivative(Coefficient::mus)) by_mus = take(parts * bins * materials);
  if (!has_own_divisors(tally)) return;
  run = tally.modulation_stride();
  divisors = take(bins / run);
  if (is_modulated) divisors_sines = take(bins / run);
}

// It leaves room for mean paths of metres, and still resolves a few nm of a whole weight.
double derivative_quantum(const Scenario& scenario) { return 4096 / scenario.length_unit.in_mm; }

void add_derived(const Scenario& scenario, const Tally& tally, const std::string& slope_units,
                 Output& output, Outputs& outputs) {
  const FurtherSums further(tally, output.bins, scenario.materials.size());
  const std::uint64_t first = output.first_bin;
  outputs.bins = first + further.end;
  if (has_own_divisors(tally)) return derive_jacobian(scenario, tally, further, output);
  if (further.sines != 0) {
    output.formula = Formula::amplitude;
    output.terms = {{first}, {first + further.sines}};
    output.companions.push_back(companion_of(
        output,
        derived("lag", "phase lag", "degree", degrees_per_radian, Formula::lag, output.terms),
        false));
  }
  if (further.undelayed != 0) {
    output.companions.push_back(
        companion_of(output,
                     derived("g1", "field autocorrelation", "1", 1, Formula::quotient,
                             {{first}, {first + further.undelayed}}),
                     false));
  }
  for (const Coefficient by : tally.derivatives)
    add_derivative(scenario, by, further, slope_units, output);
}

// The order of the sums is that of Detectors::add_moments.
Output describe_moments(const Scenario& scenario, Outputs& outputs) {
  const std::uint64_t count = scenario.detectors.size(), first = outputs.bins;
  outputs.bins += 5 * count;
  const double time = longest_time(scenario);
  const FormulaTerm weights{first + count};
  Output moments = derived("detector_moments", "mean time of flight", "ns", time, Formula::quotient,
                           {{first}, weights});
  moments.axes = {detector_axis(scenario)};
  moments.first_bin = first;
  moments.bins = count;
  Output mean = moments;
  mean.name = "mean";
  moments.companions = {
      std::move(mean),
      companion_of(
          moments,
          derived("variance", "variance of the time of flight", "ns^2", time * time,
                  Formula::variance,
                  {{first + 3 * count}, {first + 2 * count}, weights, {first + 4 * count}}),
          false)};
  return moments;
}

void add_term_products(const Output& output, std::vector<Ratio>& ratios) {
  for (std::size_t one = 0; one < output.terms.size() && output.bins > 0; ++one) {
    const FormulaTerm& term = output.terms[one];
    for (const FormulaTerm& other : std::span(output.terms).subspan(one + 1)) {
      const Ratio product{term.first_bin, output.bins / term.run, other.first_bin, 0,
                          other.run / term.run};
      if (std::ranges::count(ratios, product) == 0) ratios.push_back(product);
    }
  }
  for (const Output& companion : output.companions) add_term_products(companion, ratios);
}

}  // namespace mcsim
