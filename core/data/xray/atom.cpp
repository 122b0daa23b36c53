#include "core/data/xray/atom.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/data/xray/xraylib.hpp"
#include "core/scenario/materials.hpp"

namespace mcsim {
namespace {

/// Rounds to 18 bits, which hides how each C library rounds.
double coarsened(double value) {
  int exponent = 0;
  const double mantissa = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, 18)), exponent - 18);
}

template <class Function, class... Arguments>
double required(Function function, int z, Arguments... arguments) {
  XraylibError error;
  const double value = function(z, arguments..., error.out());
  if (error)
    throw std::runtime_error("xraylib lacks data for element " + std::to_string(z) + ": " +
                             error.message());
  return coarsened(value);
}

/// xraylib numbers its lines downward.
struct ShellLines {
  int shell, first, last;
};
constexpr std::array<ShellLines, 4> fluorescent_shells{{{K_SHELL, KL1_LINE, KP5_LINE},
                                                        {L1_SHELL, L1M1_LINE, L1P5_LINE},
                                                        {L2_SHELL, L2M1_LINE, L2Q1_LINE},
                                                        {L3_SHELL, L3M1_LINE, L3Q1_LINE}}};

/// Returns the shell's lines, each with its share of the photons that the shell emits. `first` is
/// set to xraylib's number for the first line.
std::vector<EmissionLine> lines_of(int z, const ShellLines& shell, int& first) {
  constexpr double weakest_rate = 1e-4;
  std::vector<EmissionLine> lines;
  for (int line = shell.first; line >= shell.last; --line) {
    // An error here means that the element has no such line.
    const double rate = RadRate(z, line, nullptr);
    if (rate < weakest_rate) continue;
    const double energy = coarsened(LineEnergy(z, line, nullptr));
    if (energy < lowest_xray_energy) continue;
    if (lines.empty()) first = line;
    lines.push_back({energy, rate, shell.shell == K_SHELL});
  }
  return lines;
}

void add_lines(int z, const ShellLines& shell, double energy, std::vector<EmissionLine>& lines) {
  int first = 0;
  const std::vector<EmissionLine> own = lines_of(z, shell, first);
  if (own.empty()) return;
  // The whole shell emits this many photons for each photoabsorption.
  const double emitted = required(CS_FluorLine_Kissel_Cascade, z, first, energy) /
                         (own.front().photons * required(CS_Photo_Total, z, energy));
  for (const auto& [line_energy, rate, is_k] : own)
    lines.push_back({line_energy, emitted * rate, is_k});
}

}  // namespace

double atomic_weight(int z) { return required(AtomicWeight, z); }

AtomicFactors atomic_factors(int z, double transfer) {
  if (transfer == 0) return {static_cast<double>(z), 0};
  const double q = std::sqrt(transfer / 2) / KEV2ANGST;
  return {required(FF_Rayl, z, q), required(SF_Compt, z, q)};
}

std::vector<double> shell_edges(int z) {
  std::vector<double> edges;
  for (const ShellLines& lines : fluorescent_shells) {
    const double edge = EdgeEnergy(z, lines.shell, nullptr);  // 0 for an empty shell.
    if (edge < lowest_xray_energy) break;
    edges.push_back(edge);
  }
  return edges;
}

std::vector<EmissionLine> emission_lines(int z, std::size_t deepest_open, double energy) {
  // The shells' cross sections end at 300 keV, by when their ratios have settled.
  constexpr double highest = 295, margin = 1e-4;
  const std::vector<double> edges = shell_edges(z);
  energy = std::min(energy, deepest_open == 0 ? highest : edges[deepest_open - 1] * (1 - margin));
  energy = std::max(energy, edges[deepest_open] * (1 + margin));

  std::vector<EmissionLine> lines;
  for (std::size_t shell = deepest_open; shell < edges.size(); ++shell)
    add_lines(z, fluorescent_shells[shell], energy, lines);
  return lines;
}

std::vector<ElectronShell> electron_shells(int z) {
  std::vector<ElectronShell> shells;
  for (int shell = K_SHELL; shell <= Q3_SHELL; ++shell) {
    const double electrons = coarsened(ElectronConfig(z, shell, nullptr));
    if (!(electrons > 0)) continue;
    // The profiles of light atoms are not split by spin, and a few outer shells have none.
    const double profile = coarsened(ComptonProfile_Partial(z, shell, 0, nullptr));
    ElectronShell own{electrons,
                      coarsened(EdgeEnergy(z, shell, nullptr)),
                      profile > 0 ? profile : shells.back().profile,
                      {}};
    if (int first = 0; shell <= L3_SHELL) own.lines = lines_of(z, fluorescent_shells[shell], first);
    for (EmissionLine& line : own.lines) line.photons *= coarsened(FluorYield(z, shell, nullptr));
    std::erase_if(own.lines, [](const EmissionLine& line) { return line.photons == 0; });
    shells.push_back(std::move(own));
  }
  return shells;
}

}  // namespace mcsim
