// Compares two independent runs of one scenario, figure by figure.
#pragma once

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "core/results/statistics.hpp"

namespace mcsim::test::random_world {

/// A summary value or a bin of a tally, as each of two runs gives it.
struct Figure {
  std::string name;
  Estimate ours, theirs;

  /// An error is itself uncertain, and too small just when its value is. So a figure counts only if
  /// both runs know it to 5%, which takes 400 equal hits.
  [[nodiscard]] bool has_enough_hits() const {
    return ours.error < 0.05 * std::abs(ours.value) && theirs.error < 0.05 * std::abs(theirs.value);
  }

  /// Whether the two are more than 6 joint errors apart. With 200 batches in each run, Student's t
  /// gives that a chance of 1e-8, so 10,000 figures raise a false alarm once in 10,000 seeds.
  ///
  /// An event that a run has never seen is not in its error. So 0.2% is allowed besides, for a
  /// figure that nearly every history adds the same to.
  [[nodiscard]] bool differs() const {
    return std::abs(ours.value - theirs.value) >
           6 * std::hypot(ours.error, theirs.error) + 0.002 * std::abs(theirs.value);
  }

  [[nodiscard]] Figure biased_by(double factor) const {
    return {name, {factor * ours.value, factor * ours.error}, theirs};
  }

  [[nodiscard]] std::string text() const {
    std::ostringstream out;
    out << name << " is " << ours.value << " +- " << ours.error << " against " << theirs.value
        << " +- " << theirs.error;
    return out.str();
  }
};

/// The figures that both results have, and that have enough hits. The term `roulette` is left out,
/// since it is only the noise of each run's own method.
inline std::vector<Figure> trusted_figures(const Result& ours, const Result& theirs) {
  std::vector<Figure> figures;
  for (const auto list : {&Outputs::summary, &Outputs::tallies}) {
    for (const Output& output : ours.outputs.*list) {
      const auto other = std::ranges::find(theirs.outputs.*list, output.name, &Output::name);
      if (other == (theirs.outputs.*list).end() || output.name == "roulette") continue;
      for (std::uint64_t bin = 0; bin < output.bins; ++bin) {
        const Figure figure{output.name + '[' + std::to_string(bin) + ']',
                            estimate_bin(ours.sums, output, bin),
                            estimate_bin(theirs.sums, *other, bin)};
        if (figure.has_enough_hits()) figures.push_back(figure);
      }
    }
  }
  return figures;
}

}  // namespace mcsim::test::random_world
