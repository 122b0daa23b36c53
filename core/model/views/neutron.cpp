#include "core/physics/neutron/neutron.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/model/scales.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {
namespace {

class TransferLists {
 public:
  explicit TransferLists(std::size_t orders) : coefficients(orders), orders_(orders) {
    coefficients[0] = 1;  // Isotropic scattering.
  }

  /// Lists the groups with a rate, which share the uniforms from `start` to 1. `moment(order, to)`
  /// gives a Legendre moment, with the rate as that of order 0. Returns the first transfer.
  template <class Moment>
  std::uint32_t add(std::size_t groups, double start, Moment moment) {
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
      transfers.push_back({narrow(end), static_cast<float>(to) + 0.5F,
                           add_series([&](std::size_t order) { return moment(order, to); })});
    }
    if (!targets.empty()) transfers.back().end = 2;  // Whatever the rounding.
    return first;
  }

  std::vector<Transfer<float>> transfers;
  std::vector<float> coefficients;

 private:
  template <class Moment>
  std::uint32_t add_series(Moment moment) {
    std::vector<double> terms(orders_);
    double bound = 0;
    for (std::size_t order = 0; order < orders_; ++order) {
      terms[order] = static_cast<double>(2 * order + 1) * moment(order);
      bound += std::abs(terms[order]);
    }
    if (bound == terms[0]) return 0;
    for (const double term : terms) coefficients.push_back(narrow(term / bound));
    return static_cast<std::uint32_t>(coefficients.size() - orders_);
  }

  std::size_t orders_;
};

}  // namespace

Neutron make_neutron(const Scenario& scenario, TableStore& store) {
  const std::size_t groups = group_count(scenario);
  std::size_t orders = 1;
  for (const Material& material : scenario.materials)
    orders = std::max(orders, material.neutron.scatter.size());
  // Groups have no speeds. This one only lets a flight through a void come to an end.
  const float slowness = narrow(1 / speed_of_light(scenario));

  TransferLists lists(orders);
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
      const std::uint32_t first = lists.add(groups, chance, [&](std::size_t order, std::size_t to) {
        return order < data.scatter.size() ? data.scatter[order][from][to] : 0;
      });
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
