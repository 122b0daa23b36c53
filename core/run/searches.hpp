// Finds the importances of a study's cases ahead of their turns.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <map>

#include "core/scenario/study.hpp"

namespace mcsim {

/// A search on the CPU takes about as long as a GPU needs for the case. So while one source runs,
/// spare threads search for the next ones. They are all at one point of the sweep, and so share
/// the tables of its geometry.
class Searches {
 public:
  /// Up to `most_ahead` searches run at once, for the cases that `is_wanted`.
  Searches(const Scenario& study, int most_ahead, std::function<bool(std::uint64_t)> is_wanted);
  Searches(const Searches&) = delete;
  Searches& operator=(const Searches&) = delete;
  ~Searches() { is_abandoned_ = true; }

  /// Does what `resolve_splitting` does for the case of that number, and starts the next searches.
  bool resolve(std::uint64_t number, Scenario& scenario, const std::function<bool()>& wants_stop,
               int threads);

 private:
  void start_after(std::uint64_t number);

  Cases cases_;
  std::uint64_t sources_, most_ahead_;
  std::function<bool(std::uint64_t)> is_wanted_;
  std::atomic<bool> is_abandoned_ = false;
  /// These are keyed by case. They come last, so that the searches end before what they use.
  std::map<std::uint64_t, std::future<std::shared_ptr<const ImportanceMap>>> started_;
};

}  // namespace mcsim
