#include "app/announcement.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/log.hpp"
#include "app/text.hpp"
#include "core/model/study.hpp"

namespace mcsim::app {
namespace {

void note_histories(const Scenario& study) {
  std::string histories = (study.until ? "at most " : "") + format_count(study.histories);
  if (study.eigenvalue) {
    histories = format_count(study.batch_size) + " in each of " +
                format_count(study.eigenvalue->generations) + " generations";
  }
  if (case_count(study) > 1)
    histories += " in each of " + format_count(case_count(study)) + " cases";
  log_note(fmt::format("histories {}, engine {}, seed {}", histories, study.engine, study.seed));
}

void warn_of_few_batches(const Scenario& study) {
  constexpr std::uint64_t fewest_reliable = 10;
  if (study.histories / study.batch_size >= fewest_reliable) return;
  log_warning(fmt::format(
      "with fewer than {} batches the standard errors are unreliable; run more histories, or {}",
      fewest_reliable,
      study.eigenvalue ? "rather more active generations"
                       : fmt::format("set a smaller batch_size (it is {})", study.batch_size)));
}

/// A table's energies can stand for lines or for bins, so this says which they were taken for.
void note_spectrum(const Spectrum& spectrum) {
  if (spectrum.bins.size() < 2) return;
  const bool lines = spectrum.bins.front().low == spectrum.bins.front().high;
  log_note(fmt::format("a spectrum of {} {} from {:g} to {:g} keV", spectrum.bins.size(),
                       lines ? "lines" : "bins",
                       std::ranges::min(spectrum.bins, {}, &EnergyBin::low).low,
                       std::ranges::max(spectrum.bins, {}, &EnergyBin::high).high));
}

bool goes_negative(const NeutronProperties& data, std::size_t from, std::size_t to) {
  const double rate = data.scatter[0][from][to];
  for (int step = -32; step <= 32 && rate > 0 && data.scatter.size() > 1; ++step) {
    double density = 0;
    for (unsigned order = 0; order < data.scatter.size(); ++order) {
      density +=
          (2 * order + 1) * data.scatter[order][from][to] * std::legendre(order, step / 32.0);
    }
    if (density < -0.01 * rate) return true;
  }
  return false;
}

void warn_of_negative_kernel(const Scenario& study) {
  const std::size_t groups = group_count(study);
  for (const Material& material : study.materials) {
    for (std::size_t pair = 0; pair < groups * groups; ++pair) {
      if (!goes_negative(material.neutron, pair / groups, pair % groups)) continue;
      return log_warning(fmt::format(
          "the Legendre series of '{}' from group {} to {} goes negative, as others "
          "may; there it counts as 0, which makes scattering less forward than its moments say",
          material.name, pair / groups, pair % groups));
    }
  }
}

void warn_of_mixed_bits(const Hardware& hardware, const std::vector<std::string>& earlier) {
  std::set<std::string> kinds(earlier.begin(), earlier.end());
  kinds.insert(hardware.arithmetic.begin(), hardware.arithmetic.end());
  if (kinds.size() <= 1) return;
  log_warning(
      "the bits of this result are mixed (" + join({kinds.begin(), kinds.end()}, " and ") +
      "): it is statistically right, but no unbroken run repeats it; --math portable avoids this");
}

}  // namespace

void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier) {
  log_note(fmt::format("back end {} ({}), {} math", word_for(hardware.backend), hardware.device,
                       word_for(hardware.math)));
  note_histories(study);
  warn_of_few_batches(study);
  note_spectrum(study.source.spectrum);
  warn_of_negative_kernel(study);
  warn_of_mixed_bits(hardware, earlier);
}

}  // namespace mcsim::app
