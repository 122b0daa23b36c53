#include "core/io/scenario/neutron_checks.hpp"

#include <cmath>

#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/shares.hpp"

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

void complete_fission(NeutronProperties& neutron, const std::vector<double>& fission,
                      const RefuseGroup& refuse) {
  const std::size_t groups = neutron.total.size();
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

}  // namespace

NeutronProperties completed(NeutronProperties neutron, const std::vector<double>& fission,
                            const RefuseGroup& refuse) {
  const std::size_t groups = neutron.total.size();
  check_signs("total", neutron.total, refuse);
  check_signs("absorption", neutron.absorption, refuse);
  check_signs("fission", fission, refuse);
  check_signs("nu_fission", neutron.nu_fission, refuse);
  check_signs("chi", neutron.chi, refuse);
  if (neutron.scatter.empty()) neutron.scatter.emplace_back(groups, std::vector<double>(groups));
  for (std::size_t group = 0; group < groups; ++group) {
    check_moments(neutron, group, refuse);
    balance_group(neutron, group, refuse);
  }
  complete_fission(neutron, fission, refuse);
  return neutron;
}

}  // namespace mcsim::scenario_io
