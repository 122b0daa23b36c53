// From cross sections in groups to the media in which kernels follow neutrons.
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
    if (!targets.empty()) transfers.back().end = 2;  // No uniform passes this.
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

/// Adds the majorant of Woodcock's method, which in each group is the densest material in use.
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

/// Calls `visit(data, group)` for each group of each medium, in the order of the kernel's tables.
/// The data of vacuum are null.
template <class Visit>
void for_each_group(const Scenario& scenario, const Media& media, Visit visit) {
  const std::size_t groups = group_count(scenario);
  for (const HostMedium& medium : media) {
    const bool is_vacuum = medium.material == scenario.materials.size();
    for (std::size_t group = 0; group < groups; ++group)
      visit(is_vacuum ? nullptr : &scenario.materials[medium.material].neutron, group);
  }
}

std::vector<float> fission_chances(const Scenario& scenario, const Media& media) {
  std::vector<float> chances;
  if (!has_score(scenario, Score::fission)) return chances;
  for_each_group(scenario, media, [&](const NeutronProperties* data, std::size_t group) {
    const bool has_none = data == nullptr || data->fission.empty() || data->total[group] == 0;
    chances.push_back(has_none ? 0 : narrow(data->fission[group] / data->total[group]));
  });
  return chances;
}

std::vector<float> reaction_rates(const Scenario& scenario, const Media& media) {
  std::vector<float> rates;
  for (const AskedRate& asked : rates_asked(scenario)) {
    const nuclear::Rate rate = nuclear::rate_named(asked.reaction).value();
    for_each_group(scenario, media, [&](const NeutronProperties* data, std::size_t group) {
      rates.push_back(data == nullptr ? 0 : narrow(rate_in(*data, rate, group)));
    });
  }
  return rates;
}

NeutronMedium<float> void_in_group(std::size_t group, float slowness) {
  return {0, endless, slowness, static_cast<float>(group) + 0.5F, 1, 0, 0};
}

/// Also adds the group's transfers to `lists`.
NeutronMedium<float> medium_in_group(const NeutronProperties& data, std::size_t group,
                                     float slowness, TransferLists& lists) {
  const double total = data.total[group];
  if (total < 1 / endless) return void_in_group(group, slowness);
  const std::vector<double>& transfers = data.scatter[0][group];
  const bool scatters = std::accumulate(transfers.begin(), transfers.end(), 0.0) > 0;
  const double absorbed = scatters ? std::min(data.absorption[group] / total, 1.0) : 1;
  const auto moment = [&](std::size_t order, std::size_t to) {
    return order < data.scatter.size() ? data.scatter[order][group][to] : 0;
  };
  std::span<const double> multiplicity;
  if (!data.multiplicity.empty()) multiplicity = data.multiplicity[group];
  return {narrow(total),
          narrow(1 / total),
          slowness,
          static_cast<float>(group) + 0.5F,
          narrow(absorbed),
          absorbed > 0 ? narrow(data.nu_fission[group] / (total * absorbed)) : 0,
          lists.add(data.total.size(), absorbed, moment, multiplicity)};
}

}  // namespace

Neutron make_neutron(const Scenario& scenario, const Media& host_media, TableStore& store) {
  const std::size_t groups = group_count(scenario);
  std::size_t orders = 1;
  for (const Material& material : scenario.materials)
    orders = std::max(orders, material.neutron.scatter.size());
  // Groups have no speeds. This one only lets a flight through a void come to an end.
  const float slowness = narrow(1 / speed_of_light(scenario));

  TransferLists lists(orders, has_multiplicity(scenario.materials));
  std::vector<NeutronMedium<float>> media;
  std::vector<std::uint32_t> spectra;
  for (const Material& material : scenario.materials) {
    const NeutronProperties& data = material.neutron;
    spectra.push_back(lists.add(groups, 0, [&](std::size_t order, std::size_t to) {
      return order == 0 ? data.chi[to] : 0;
    }));
    for (std::size_t group = 0; group < groups; ++group)
      media.push_back(medium_in_group(data, group, slowness, lists));
  }
  // Vacuum follows the materials, and then come the copies of them that regions have made.
  for (std::size_t group = 0; group < groups; ++group)
    media.push_back(void_in_group(group, slowness));
  spectra.push_back(0);
  for (const HostMedium& copy : std::span(host_media).subspan(spectra.size())) {
    spectra.push_back(spectra[copy.material]);
    for (std::size_t group = 0; group < groups; ++group)
      media.push_back(media[copy.material * groups + group]);
  }
  add_majorant(scenario, media);
  return {store.keep(media),
          store.keep(lists.transfers),
          store.keep(spectra),
          store.keep(lists.coefficients),
          store.keep(fission_chances(scenario, host_media)),
          store.keep(reaction_rates(scenario, host_media)),
          count_of(host_media),
          static_cast<std::uint32_t>(groups),
          static_cast<std::uint32_t>(orders)};
}

}  // namespace mcsim
