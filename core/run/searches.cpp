#include "core/run/searches.hpp"

#include <algorithm>
#include <utility>

#include "core/importance/search.hpp"

namespace mcsim {

Searches::Searches(const Scenario& study, int most_ahead,
                   std::function<bool(std::uint64_t)> is_wanted)
    : cases_(study),
      sources_(source_count(study)),
      most_ahead_(most_ahead),
      is_wanted_(std::move(is_wanted)) {}

void Searches::start_after(std::uint64_t number) {
  const std::uint64_t end = std::min(number + 1 + most_ahead_, (number / sources_ + 1) * sources_);
  for (std::uint64_t next = number + 1; next < end; ++next) {
    if (started_.contains(next) || !is_wanted_(next)) continue;
    started_[next] = std::async(std::launch::async, [this, scenario = cases_[next]]() mutable {
      resolve_splitting(scenario, [this] { return is_abandoned_.load(); });
      return scenario.splitting.value().map;
    });
  }
}

bool Searches::resolve(std::uint64_t number, Scenario& scenario,
                       const std::function<bool()>& wants_stop, int threads) {
  Splitting& splitting = scenario.splitting.value();
  if (splitting.map) return true;
  start_after(number);
  if (const auto search = started_.extract(number)) splitting.map = search.mapped().get();
  return resolve_splitting(scenario, wants_stop, threads);
}

}  // namespace mcsim
