// Whether a material's multigroup cross sections agree with each other.
#include <algorithm>
#include <cmath>

#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr double balance_tolerance = 1e-3;  // Of the total.
constexpr double chi_tolerance = 0.01 + 1e-12;

void check_signs(std::string_view key, const std::vector<double>& values,
                 const RefuseGroup& refuse) {
  for (std::size_t group = 0; group < values.size(); ++group) {
    if (values[group] >= 0 && values[group] <= largest_magnitude) continue;
    refuse(key, group,
           in_quotes(key) + " is " + number_text(values[group]) +
               (values[group] < 0 ? ", but cannot be negative" : ", which is too large"));
  }
}

void check_moments(const NeutronProperties& neutron, std::size_t from, const RefuseGroup& refuse) {
  for (std::size_t to = 0; to < neutron.total.size(); ++to) {
    const double p0 = neutron.scatter[0][from][to];
    if (p0 < 0) {
      refuse("scatter", from,
             "'scatter' to group " + std::to_string(to) + " is " + number_text(p0) +
                 ", but P0 cannot be negative; use data with no transport correction");
    }
    for (std::size_t order = 1; order < neutron.scatter.size(); ++order) {
      const double moment = neutron.scatter[order][from][to];
      if (std::abs(moment) <= p0 * (1 + 1e-12)) continue;
      refuse("scatter", from,
             "P" + std::to_string(order) + " of 'scatter' to group " + std::to_string(to) + " is " +
                 number_text(moment) + ", larger in size than its P0 of " + number_text(p0) +
                 "; give the moments without the factor 2l + 1");
    }
  }
}

void check_multiplicity(const NeutronProperties& neutron, const RefuseGroup& refuse) {
  for (std::size_t from = 0; from < neutron.multiplicity.size(); ++from) {
    for (const double neutrons : neutron.multiplicity[from]) {
      if (neutrons >= 0 && neutrons <= max_multiplicity) continue;
      refuse("multiplicity", from,
             "'multiplicity' is " + number_text(neutrons) + ", but must be from 0 to " +
                 number_text(max_multiplicity));
    }
  }
}

void balance_group(NeutronProperties& neutron, std::size_t group, const RefuseGroup& refuse) {
  const double total = neutron.total[group];
  const double scattered = sum_of(neutron.scatter[0][group]);
  const bool is_given = group < neutron.absorption.size();
  if (!is_given) {
    const double rest = total - scattered;
    neutron.absorption.push_back(rest > 1e-12 * total ? rest : 0);
  }
  const double absorbed = neutron.absorption[group];
  if (std::abs(absorbed + scattered - total) <= balance_tolerance * total) return;
  refuse("total", group,
         "'total' is " + rough_text(total) + ", but " +
             (is_given
                  ? "'absorption' (" + rough_text(absorbed) + ") and 'scatter' (" +
                        rough_text(scattered) + ") add up to " + rough_text(absorbed + scattered) +
                        "; absorption includes fission, and a row"
                  : "'scatter' alone is " + rough_text(scattered) + "; a row") +
             " of scatter is what leaves one group");
}

void complete_fission(NeutronProperties& neutron, const RefuseGroup& refuse) {
  const std::size_t groups = neutron.total.size();
  const std::vector<double>& fission = neutron.fission;
  neutron.nu_fission.resize(groups);
  for (std::size_t group = 0; group < groups; ++group) {
    const double absorbed = neutron.absorption[group];
    if (!fission.empty() && fission[group] > absorbed * (1 + balance_tolerance)) {
      refuse("fission", group,
             "'fission' (" + rough_text(fission[group]) + ") exceeds 'absorption' (" +
                 rough_text(absorbed) + "), which must include it");
    }
    if (neutron.nu_fission[group] == 0) continue;
    if (absorbed == 0) {
      refuse("nu_fission", group,
             "'nu_fission' is above 0, but 'absorption', which includes fission, is 0");
    }
    if (neutron.chi.empty()) {
      refuse("nu_fission", group,
             "'nu_fission' needs 'chi', the share of fission neutrons born in each group");
    }
  }
  if (sum_of(neutron.nu_fission) == 0) return neutron.chi.assign(groups, 0);
  if (const double sum = sum_of(neutron.chi); std::abs(sum - 1) > chi_tolerance)
    refuse("chi", {}, "'chi' adds up to " + rough_text(sum) + ", which is not within 1% of 1");
  neutron.chi = shares_of(neutron.chi);
}

void scale_scatter(NeutronProperties& neutron, std::size_t from, double factor) {
  for (auto& matrix : neutron.scatter) {
    for (double& moment : matrix[from]) moment *= factor;
  }
}

/// Makes a group's scattering add up to what absorption leaves, unless it nearly does. Returns how
/// far off it was, as a share of the total.
double rescale_scatter(NeutronProperties& neutron, std::size_t group) {
  const double total = neutron.total[group], scattered = sum_of(neutron.scatter[0][group]);
  double& absorbed = neutron.absorption[group];
  const double excess = absorbed + scattered - total;
  if (total <= 0 || std::abs(excess) <= balance_tolerance * total) return 0;
  absorbed = std::min(absorbed, total);
  if (scattered > 0) {
    scale_scatter(neutron, group, (total - absorbed) / scattered);
  } else {
    neutron.scatter[0][group][group] += total - absorbed;
  }
  return excess / total;
}

/// With no multiplicities, OpenMC takes what (n,2n) gains off the absorption, which may leave none.
/// The gain then goes back into scattering, with enough more to leave fission some absorption to
/// happen in. Returns how negative the absorption was, as a share of the total.
double restore_gain(NeutronProperties& neutron, std::size_t group) {
  const std::size_t groups = neutron.total.size();
  const double total = neutron.total[group], given = neutron.absorption[group];
  if (total <= 0 || given > 0) return 0;
  const double absorbed =
      neutron.nu_fission.empty() ? 0 : std::clamp(neutron.nu_fission[group], 0.0, total) / 2;
  if (given != 0 || absorbed > 0) neutron.absorption[group] = absorbed;
  if (absorbed == 0 && given > -1e-6 * total) return 0;
  const double factor = (total - absorbed) / sum_of(neutron.scatter[0][group]);
  scale_scatter(neutron, group, factor);
  if (neutron.multiplicity.empty())
    neutron.multiplicity.assign(groups, std::vector<double>(groups, 1));
  for (double& neutrons : neutron.multiplicity[group]) neutrons /= factor;
  return given / total;
}

/// The largest of some shares of the total, one for each group.
struct WorstGroup {
  std::size_t group = 0;
  double share = 0;

  void add(std::size_t number, double its_share) {
    if (std::abs(its_share) > std::abs(share)) *this = {number, its_share};
  }
  [[nodiscard]] std::string text() const {
    return rough_text(100 * std::abs(share), 3) + "% of 'total' in group " + std::to_string(group);
  }
};

}  // namespace

std::vector<std::string> reconcile_library(NeutronProperties& neutron) {
  // Rates between groups are off by about the imbalance, and few libraries are tallied better.
  constexpr double usual_imbalance = 0.01;
  WorstGroup imbalance, gain;
  for (std::size_t group = 0; group < neutron.absorption.size(); ++group) {
    imbalance.add(group, rescale_scatter(neutron, group));
    gain.add(group, restore_gain(neutron, group));
  }
  std::vector<std::string> warnings;
  if (std::abs(imbalance.share) > usual_imbalance) {
    warnings.push_back(
        "absorption and scattering " +
        std::string(imbalance.share > 0 ? "exceed the total" : "fall short of the total") + " by " +
        imbalance.text() +
        ", which is the worst. As in OpenMC, scattering was scaled to fit. Tally the library with "
        "more particles, or with 'consistent nu-scatter matrix' and 'multiplicity matrix'");
  }
  if (gain.share < -balance_tolerance) {
    warnings.push_back(
        "'absorption' is negative, by " + gain.text() +
        ". That was taken for the neutrons that (n,2n) gains, which OpenMC's multigroup mode would "
        "drop. Add 'multiplicity matrix' to the library's types");
  }
  if (const double sum = sum_of(neutron.chi); sum > 0 && std::abs(sum - 1) > chi_tolerance) {
    warnings.push_back("'chi' adds up to " + rough_text(sum) +
                       ". As in OpenMC, it was scaled to 1; check that it is the whole spectrum");
    neutron.chi = shares_of(neutron.chi);
  }
  return warnings;
}

NeutronProperties completed(NeutronProperties neutron, const RefuseGroup& refuse) {
  const std::size_t groups = neutron.total.size();
  check_signs("total", neutron.total, refuse);
  check_signs("absorption", neutron.absorption, refuse);
  check_signs("fission", neutron.fission, refuse);
  check_signs("nu_fission", neutron.nu_fission, refuse);
  check_signs("chi", neutron.chi, refuse);
  check_multiplicity(neutron, refuse);
  if (neutron.scatter.empty()) neutron.scatter.emplace_back(groups, std::vector<double>(groups));
  for (std::size_t group = 0; group < groups; ++group) {
    check_moments(neutron, group, refuse);
    balance_group(neutron, group, refuse);
  }
  complete_fission(neutron, refuse);
  return neutron;
}

}  // namespace mcsim::scenario_io
