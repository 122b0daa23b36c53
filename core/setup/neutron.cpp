#include "core/kernel/physics/neutron/neutron.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Integrates the positive part of a Legendre series over the cosine. The series has a primitive in
/// closed form, so only its roots are needed. They are interpolated between nodes that crowd toward
/// both ends, as roots do; an error in a root enters the integral squared.
class PositivePart {
 public:
  explicit PositivePart(std::size_t orders) {
    const std::size_t intervals = 12 * orders;
    for (std::size_t i = 0; i <= intervals; ++i) {
      const double even = 2 * static_cast<double>(i) / static_cast<double>(intervals) - 1;
      nodes_.push_back(polynomials(even * (3 - even * even) / 2));
    }
  }

  [[nodiscard]] double integral(std::span<const double> terms) const {
    const auto value_at = [&](const Polynomials& node) {
      return std::inner_product(terms.begin(), terms.end(), node.begin(), 0.0);
    };
    double sum = 0;
    double before = value_at(nodes_.front());
    for (std::size_t i = 1; i < nodes_.size(); ++i) {
      const double value = value_at(nodes_[i]);
      if ((value > 0) != (before > 0)) {
        const double from = nodes_[i - 1][1], to = nodes_[i][1];  // P1 is the cosine itself.
        const double below = primitive(terms, from + (to - from) * before / (before - value));
        sum += before > 0 ? below : -below;
      }
      before = value;
    }
    return before > 0 ? sum + 2 * terms[0] : sum;
  }

 private:
  using Polynomials = std::array<double, max_legendre_orders + 1>;

  static Polynomials polynomials(double cosine) {
    Polynomials p{1, cosine};
    for (std::size_t order = 1; order + 1 < p.size(); ++order) {
      const auto l = static_cast<double>(order);
      p[order + 1] = ((2 * l + 1) * cosine * p[order] - l * p[order - 1]) / (l + 1);
    }
    return p;
  }

  /// The integral of the whole series from -1.
  static double primitive(std::span<const double> terms, double cosine) {
    const Polynomials p = polynomials(cosine);
    double sum = terms[0] * (cosine + 1);
    for (std::size_t order = 1; order < terms.size(); ++order)
      sum += terms[order] * (p[order + 1] - p[order - 1]) / static_cast<double>(2 * order + 1);
    return sum;
  }

  std::vector<Polynomials> nodes_;
};

/// Builds the lists of groups that neutrons go into, and the series of their angles. All transfers
/// that are isotropic and have no gain share one series.
class TransferLists {
 public:
  TransferLists(std::size_t orders, bool has_gains)
      : coefficients(1 + orders + (has_gains ? 1 : 0)),
        orders_(orders),
        has_gains_(has_gains),
        positive_part_(orders) {
    coefficients[isotropic_series - 1] = isotropic_density;
    coefficients[isotropic_series] = 1;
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
    const auto first = count_of(transfers);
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
  static constexpr std::uint32_t isotropic_series = 1;

  template <class Moment>
  std::uint32_t add_series(Moment moment, double gain) {
    std::vector<double> terms(orders_);
    double bound = 0;
    for (std::size_t order = 0; order < orders_; ++order) {
      terms[order] = static_cast<double>(2 * order + 1) * moment(order);
      bound += std::abs(terms[order]);
    }
    if (bound == terms[0] && gain == 0) return isotropic_series;
    coefficients.push_back(narrow(bound / (two_pi * positive_part_.integral(terms))));
    const auto first = count_of(coefficients);
    for (const double term : terms) coefficients.push_back(narrow(term / bound));
    if (has_gains_) coefficients.push_back(narrow(gain));
    return first;
  }

  std::size_t orders_;
  bool has_gains_;
  PositivePart positive_part_;
};

/// In each group it is the densest of the materials that the geometry has.
void add_majorant(const Scenario& scenario, std::vector<NeutronMedium<float>>& media) {
  const std::size_t groups = group_count(scenario);
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  for (std::size_t group = 0; group < groups; ++group) {
    NeutronMedium<float> densest = media[is_used.size() * groups + group];
    for (std::size_t material = 0; material < is_used.size(); ++material) {
      const NeutronMedium<float>& own = media[material * groups + group];
      if (is_used[material] && own.attenuation > densest.attenuation) densest = own;
    }
    media.push_back(densest);
  }
}

double rate_in(const NeutronProperties& data, nuclear::Rate rate, std::size_t group) {
  using enum nuclear::Rate;
  const double fissions = data.fission.empty() ? 0 : data.fission[group];
  if (rate == total) return data.total[group];
  if (rate == fission) return fissions;
  if (rate == nu_fission) return data.nu_fission[group];
  if (rate == absorption) return data.absorption[group];
  return rate == capture ? data.absorption[group] - fissions
                         : data.total[group] - data.absorption[group];
}

std::vector<float> reaction_rates(const Scenario& scenario, const Media& media) {
  std::vector<float> rates;
  for (const AskedRate& asked : rates_asked(scenario)) {
    const nuclear::Rate rate = nuclear::rate_named(asked.reaction).value();
    for (const HostMedium& medium : media) {
      const bool is_vacuum = medium.material == scenario.materials.size();
      for (std::size_t group = 0; group < group_count(scenario); ++group)
        rates.push_back(
            is_vacuum ? 0
                      : narrow(rate_in(scenario.materials[medium.material].neutron, rate, group)));
    }
  }
  return rates;
}

}  // namespace

Neutron make_neutron(const Scenario& scenario, const Media& host_media, TableStore& store) {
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
  spectra.push_back(0);

  std::vector<float> fission_chances;
  for (const Material& material : scenario.materials) {
    const NeutronProperties& data = material.neutron;
    for (std::size_t group = 0; group < groups; ++group)
      fission_chances.push_back(data.fission.empty() || data.total[group] == 0
                                    ? 0
                                    : narrow(data.fission[group] / data.total[group]));
  }
  fission_chances.resize(media.size());
  for (const HostMedium& variant : std::span(host_media).subspan(spectra.size())) {
    spectra.push_back(spectra[variant.material]);
    for (std::size_t group = 0; group < groups; ++group) {
      media.push_back(media[variant.material * groups + group]);
      fission_chances.push_back(fission_chances[variant.material * groups + group]);
    }
  }
  add_majorant(scenario, media);
  return {store.keep(media),
          store.keep(lists.transfers),
          store.keep(spectra),
          store.keep(lists.coefficients),
          has_score(scenario, Score::fission) ? store.keep(fission_chances) : nullptr,
          store.keep(reaction_rates(scenario, host_media)),
          count_of(host_media),
          static_cast<std::uint32_t>(groups),
          static_cast<std::uint32_t>(orders)};
}

}  // namespace mcsim
