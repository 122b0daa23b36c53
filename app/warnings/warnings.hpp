// What a run tells its user, in the order in which it is said: about the scenario, the devices, the
// cases as they finish, and the result. docs/reference/warnings.md lists the warnings.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/backend/devices.hpp"
#include "core/backend/worker.hpp"
#include "core/results/case_store.hpp"
#include "core/results/result.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::app {

/// Logs what can be told, before any history runs, about a scenario that is valid but unlikely to
/// give what its author expects. docs/reference/warnings.md lists the checks.
void warn_of_setup(const Scenario& study);

/// Logs how the chosen devices fall short of what the user may expect: cards that were left out, a
/// wait while the driver compiles.
void warn_of_devices(const std::vector<Device>& devices);

/// Says how any probe was registered, and how far snapping moved the optodes.
std::vector<std::string> describe_probe(const Scenario& study);

/// Says whether polarisation and fluorescence are followed, and what each camera has before it.
std::vector<std::string> describe_light(const Scenario& study);

/// Logs what is about to run, and any doubts about it. `earlier` is the arithmetic of the result
/// that the run continues.
void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier);

/// Gathers the warnings of a study's cases as they finish. For each fault it counts the cases and
/// remembers the worst, so that 10,000 cases give a few lines.
class CaseWarnings {
 public:
  explicit CaseWarnings(const Scenario& study) : study_(study) {}

  void look_at(const CaseResult& result);
  void log(const std::vector<LostHistory>& lost) const;

 private:
  /// The worst of the cases that have some fault.
  struct Worst {
    std::uint64_t cases = 0, number = 0;
    double amount = 0;
    std::string detail;

    void add(std::uint64_t case_number, double its_amount, const std::string& its_detail = {});
  };
  [[nodiscard]] std::string where(const Worst& worst) const;

  void look_at_splitting(const CaseResult& result, const Splitting& splitting);
  void look_at_steering(const CaseResult& result);
  void look_for_gain(const CaseResult& result);
  void log_steering() const;
  void log_endings(const std::vector<LostHistory>& lost) const;
  void log_splitting() const;
  void log_convergence() const;

  const Scenario& study_;
  Worst cut_off_, lost_;
  Worst capped_splits_, importance_, too_faint_;
  Worst held_back_, carried_by_few_, coarse_, rarely_reached_;
  Worst unconverged_, dark_;
  std::uint64_t converged_ = 0;
};

/// Logs the numbers in a result that rest on no or very few hits, and weight that went where
/// nothing scores it. It reads the file, so that it judges all the histories however they were
/// split among runs, and says nothing of one that is incomplete. `study` may be an outline.
void warn_of_result(const Scenario& study, const std::filesystem::path& file);

}  // namespace mcsim::app
