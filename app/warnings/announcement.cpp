#include "app/warnings/announcement.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "app/log.hpp"
#include "app/text.hpp"
#include "core/scenario/study.hpp"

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
  if (const std::string axes = shared_axes(study); !axes.empty())
    log_note("the cases along " + axes + " share their paths, so their errors are correlated");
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

/// Adds a key and a description for the spectrum of `source`, and for that of each of its parts.
void describe_spectra(const Source& source, const std::string& key,
                      std::vector<std::pair<std::string, std::string>>& spectra) {
  for (std::size_t part = 0; part < source.mix.size(); ++part)
    describe_spectra(source.mix[part], fmt::format("{}.mix.{}", key, part), spectra);
  const std::vector<EnergyBin>& bins = source.spectrum.bins;
  const auto lines = static_cast<std::size_t>(
      std::ranges::count_if(bins, [](const EnergyBin& bin) { return bin.low == bin.high; }));
  if (bins.size() == lines && lines < 2) return;
  const auto counted = [](std::size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count > 1 ? "s" : "");
  };
  std::vector<std::string> parts;
  if (lines < bins.size()) parts.push_back(counted(bins.size() - lines, "bin"));
  if (lines > 0) parts.push_back(counted(lines, "line"));
  const std::string text =
      fmt::format("a spectrum of {} from {:g} to {:g} keV", join(parts, " and "),
                  std::ranges::min(bins, {}, &EnergyBin::low).low,
                  std::ranges::max(bins, {}, &EnergyBin::high).high);
  spectra.emplace_back(key, text);
}

/// A table's energies can stand for lines or for bins, so this says which they were taken for.
/// Sources that have the same description share a line.
void note_spectra(const Scenario& study) {
  std::vector<std::pair<std::string, std::string>> spectra;
  if (study.sources.empty()) describe_spectra(study.source, "source", spectra);
  for (const auto& [name, source] : study.sources)
    describe_spectra(source, "sources." + name, spectra);
  std::map<std::string, std::size_t> counts;
  for (const auto& [key, text] : spectra) ++counts[text];
  for (const auto& [key, text] : spectra) {
    const std::size_t count = std::exchange(counts[text], 0);
    if (count == 0) continue;
    const std::string others = count > 1 ? fmt::format(" and {} more", count - 1) : "";
    log_note(key == "source" ? text : fmt::format("{}{}: {}", key, others, text));
  }
}

/// Whether the Legendre series of scattering between two groups is clearly negative at some angle.
bool goes_negative(const NeutronProperties& data, std::size_t from, std::size_t to) {
  const double rate = data.scatter[0][from][to];
  for (int step = -32; step <= 32 && rate > 0 && data.scatter.size() > 1; ++step) {
    const double cosine = step / 32.0;
    double density = 0, legendre = 1, previous = 0;
    for (unsigned order = 0; order < data.scatter.size(); ++order) {
      density += (2 * order + 1) * data.scatter[order][from][to] * legendre;
      // Bonnet's recursion gives the next polynomial.
      const double next = ((2 * order + 1) * cosine * legendre - order * previous) / (order + 1);
      previous = std::exchange(legendre, next);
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

void warn_of_devices(const std::vector<Device>& devices) {
  const bool on_cpu = devices.front().backend == Backend::cpu;
  for (const std::string& cause : devices.front().unusable_gpus)
    log_warning(cause + (on_cpu ? ". The CPU runs in its place" : ". It is left out"));

  const auto slow = std::ranges::find(devices, true, &Device::needs_compiling);
  if (slow != devices.end()) {
    log_note("this build has no machine code for " + slow->gpu.architecture +
             ", so the driver compiles the kernels, which can take minutes until it has cached "
             "them; CMAKE_CUDA_ARCHITECTURES builds for the card");
  }
}

void announce(const Scenario& study, const Hardware& hardware,
              const std::vector<std::string>& earlier) {
  log_note(fmt::format("back end {} ({}), {} math", word_for(hardware.backend), hardware.device,
                       word_for(hardware.math)));
  note_histories(study);
  for (const std::string& note : setup_notes(study)) log_note(note);
  warn_of_few_batches(study);
  note_spectra(study);
  warn_of_negative_kernel(study);
  warn_of_mixed_bits(hardware, earlier);
}

}  // namespace mcsim::app
