#include <algorithm>

#include "core/data/xray/tables.hpp"

namespace mcsim {
namespace {

double transfer_at(std::uint32_t node) { return TransferGrid::start(node) - transfer_offset; }

void add_by_transfer(const std::vector<double>& values, std::vector<Segment<float>>& segments) {
  for (std::uint32_t i = 0; i < TransferGrid::cells; ++i)
    segments.push_back(
        segment_through(transfer_at(i), values[i], transfer_at(i + 1), values[i + 1]));
}

void add_by_odds(const std::vector<double>& cumulative, std::vector<Segment<float>>& segments) {
  std::uint32_t node = 0;
  double last_odds = 0, last_transfer = 0;
  for (std::uint32_t i = 1; i <= OddsGrid::cells; ++i) {
    const double odds = double{OddsGrid::start(i)} - odds_offset;
    const double share = odds / (1 + odds);
    while (cumulative[node + 1] < share) ++node;
    const double part = (share - cumulative[node]) / (cumulative[node + 1] - cumulative[node]);
    const double transfer = transfer_at(node) + part * (transfer_at(node + 1) - transfer_at(node));
    segments.push_back(segment_through(last_odds, last_transfer, odds, transfer));
    last_odds = odds;
    last_transfer = transfer;
  }
}

/// One material's function of the transfer, as a share of its value straight backward.
class OverAngles {
 public:
  OverAngles(const Segment<float>* table, double energy)
      : table_(table), squared_energy_(energy * energy), most_(value(2)) {}

  double operator()(double versine) const { return value(versine) / most_; }

 private:
  [[nodiscard]] double value(double versine) const {
    const double transfer = squared_energy_ * versine;
    const auto [intercept, slope] =
        table_[TransferGrid::cell(static_cast<float>(transfer + transfer_offset))];
    return intercept + slope * transfer;
  }

  const Segment<float>* table_;
  double squared_energy_, most_;
};

double compton_integral(const Segment<float>* tables, double energy) {
  const OverAngles binding(tables, energy);
  return over_directions([&](double versine) {
    return binding(versine) * klein_nishina_shape<PortableMath>(static_cast<float>(energy),
                                                                static_cast<float>(versine));
  });
}

/// Integrates by parts, so that the integrand is the smooth cumulative share and not the sharp peak
/// of F^2.
double rayleigh_integral(const Segment<float>* tables, double energy) {
  const OverAngles cumulative(tables + Xray::cumulative_table, energy);
  return two_pi +
         over_directions([&](double versine) { return (1 - versine) * cumulative(versine); });
}

/// `integral` reads the material's earlier tables, which start at `first`.
void add_by_energy(double (*integral)(const Segment<float>*, double), std::uint32_t first,
                   std::vector<Segment<float>>& segments) {
  // The last cell lies above the highest energy, and its end beyond the grid of transfers.
  const auto at_node = [&](std::uint32_t node) {
    return integral(&segments[first], IntegralGrid::start(std::min(node, IntegralGrid::cells - 1)));
  };
  double low = at_node(0);
  for (std::uint32_t i = 0; i < IntegralGrid::cells; ++i) {
    const double high = at_node(i + 1);
    segments.push_back(
        segment_through(IntegralGrid::start(i), low, IntegralGrid::start(i + 1), high));
    low = high;
  }
}

}  // namespace

const std::vector<AtomicFactors>& AngularTables::factors(int z) {
  std::vector<AtomicFactors>& nodes = factors_[z];
  if (!nodes.empty()) return nodes;
  nodes.push_back(atomic_factors(z, 0));
  for (std::uint32_t i = 1; i <= TransferGrid::cells; ++i) {
    // xraylib's splines ring in the far tail, where F must fall and S rise.
    const auto [form, scattering] = atomic_factors(z, transfer_at(i));
    nodes.push_back({std::clamp(form, 0.0, nodes.back().form_factor),
                     std::max(scattering, nodes.back().scattering_function)});
  }
  return nodes;
}

void AngularTables::add(const MassFractions& fractions) {
  constexpr std::size_t count = TransferGrid::cells + 1;
  std::vector<double> scattering(count), squared_form(count), cumulative(count);
  for (const auto& [z, fraction] : fractions) {
    const double atoms = fraction / atomic_weight(z);
    const std::vector<AtomicFactors>& nodes = factors(z);
    for (std::size_t i = 0; i < count; ++i) {
      scattering[i] += atoms * nodes[i].scattering_function;
      squared_form[i] += atoms * nodes[i].form_factor * nodes[i].form_factor;
    }
  }
  for (std::uint32_t i = 1; i < count; ++i) {
    const double width = transfer_at(i) - transfer_at(i - 1);
    cumulative[i] = cumulative[i - 1] + width * (squared_form[i - 1] + squared_form[i]) / 2;
  }
  const double whole = cumulative.back();
  for (double& share : cumulative) share /= whole;

  const auto first = static_cast<std::uint32_t>(segments.size());
  add_by_transfer(scattering, segments);
  add_by_transfer(cumulative, segments);
  add_by_odds(cumulative, segments);
  add_by_energy(compton_integral, first, segments);
  add_by_energy(rayleigh_integral, first, segments);
}

}  // namespace mcsim
