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

std::uint32_t AngularTables::add(const MassFractions& fractions) {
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
  return first;
}

}  // namespace mcsim
