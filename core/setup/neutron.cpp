#include "core/kernel/physics/neutron/neutron.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

class TransferLists {
 public:
  TransferLists(std::size_t orders, bool has_gains)
      : coefficients(orders + (has_gains ? 1 : 0)), orders_(orders), has_gains_(has_gains) {
    coefficients[0] = 1;  // Isotropic scattering, with no gain.
  }

  /// Lists the groups with a rate, which share the uniforms from `start` to 1. `moment(order, to)`
  /// gives a Legendre moment, with the rate as that of order 0. Returns the first transfer.
  template <class Moment>
  std::uint32_t add(std::size_t groups, double start, Moment moment,
                    std::span<const double> multiplicity = {}) {
    std::vector<std::size_t> targets;
    double total = 0;
    for (std::size_t to = 0; to < groups; ++to) {
      if (moment(0, to) > 0) targets.push_back(to);
      total += moment(0, to);
    }
    std::ranges::stable_sort(targets, {}, [&](std::size_t to) { return -moment(0, to); });
    const auto first = static_cast<std::uint32_t>(transfers.size());
    double end = start;
    for (const std::size_t to : targets) {
      end += (1 - start) * moment(0, to) / total;
      const double gain = multiplicity.empty() ? 0 : multiplicity[to] - 1;
      transfers.push_back({narrow(end), static_cast<float>(to) + 0.5F,
                           add_series([&](std::size_t order) { return moment(order, to); }, gain)});
    }
    if (!targets.empty()) transfers.back().end = 2;  // Whatever the rounding.
    return first;
  }

  std::vector<Transfer<float>> transfers;
  std::vector<float> coefficients;

 private:
  template <class Moment>
  std::uint32_t add_series(Moment moment, double gain) {
    std::vector<double> terms(orders_);
    double bound = 0;
    for (std::size_t order = 0; order < orders_; ++order) {
      terms[order] = static_cast<double>(2 * order + 1) * moment(order);
      bound += std::abs(terms[order]);
    }
    if (bound == terms[0] && gain == 0) return 0;
    const auto first = static_cast<std::uint32_t>(coefficients.size());
    for (const double term : terms) coefficients.push_back(narrow(term / bound));
    if (has_gains_) coefficients.push_back(narrow(gain));
    return first;
  }

  std::size_t orders_;
  bool has_gains_;
};

}  // namespace

Neutron make_neutron(const Scenario& scenario, TableStore& store) {
  const std::size_t groups = group_count(scenario);
  std::size_t orders = 1;
  for (const Material& material : scenario.materials)
    orders = std::max(orders, material.neutron.scatter.size());
  // Groups have no speeds. This one only lets a flight through a void come to an end.
  const float slowness = narrow(1 / speed_of_light(scenario));

  const bool has_gains = has_multiplicity(scenario.materials);
  TransferLists lists(orders, has_gains);
  std::vector<NeutronMedium<float>> media;
  std::vector<std::uint32_t> spectra;
  const auto add_void = [&](std::size_t group) {
    media.push_back({0, endless, slowness, static_cast<float>(group) + 0.5F, 1, 0, 0});
  };
  for (const Material& material : scenario.materials) {
    const NeutronProperties& data = material.neutron;
    spectra.push_back(lists.add(groups, 0, [&](std::size_t order, std::size_t to) {
      return order == 0 ? data.chi[to] : 0;
    }));
    for (std::size_t from = 0; from < groups; ++from) {
      const double total = data.total[from];
      const double absorption = data.absorption[from];
      const double scatter =
          std::accumulate(data.scatter[0][from].begin(), data.scatter[0][from].end(), 0.0);
      if (total < 1 / endless) {
        add_void(from);
        continue;
      }
      const double chance = scatter > 0 ? std::min(absorption / total, 1.0) : 1;
      const auto moment = [&](std::size_t order, std::size_t to) {
        return order < data.scatter.size() ? data.scatter[order][from][to] : 0;
      };
      const std::uint32_t first = data.multiplicity.empty()
                                      ? lists.add(groups, chance, moment)
                                      : lists.add(groups, chance, moment, data.multiplicity[from]);
      media.push_back({narrow(total), narrow(1 / total), slowness, static_cast<float>(from) + 0.5F,
                       narrow(chance),
                       chance > 0 ? narrow(data.nu_fission[from] / (total * chance)) : 0, first});
    }
  }
  for (std::size_t group = 0; group < groups; ++group) add_void(group);
  return {store.keep(media),
          store.keep(lists.transfers),
          store.keep(spectra),
          store.keep(lists.coefficients),
          static_cast<std::uint32_t>(groups),
          static_cast<std::uint32_t>(orders)};
}

}  // namespace mcsim
