// Questions about a problem cost a GPU a fifth of each step, though every thread gets the same
// answer. So each geometry has one more kernel, built knowing the answers for its usual job. It
// gives the same bits: `pinned` only restates, as constants, what `holds` has found.
#pragma once

#include <type_traits>

#include "core/kernel/transport/problem.hpp"

namespace mcsim::gpu {

struct AnyShape {
  /// Whether a flight and a collision hold no loop. Threads come back into step after a loop only
  /// if the whole warp is there to wait for them.
  static constexpr bool steps_are_straight = false;

  template <class Problem>
  static __device__ const Problem& pinned(const Problem& problem) {
    return problem;
  }
};

/// One beam, Henyey-Greenstein scattering, and from `Least` to 1 tallies inside the medium, beside
/// any of exits.
template <std::uint32_t Least>
struct PlainLight : AnyShape {
  template <class Problem>
  static bool holds(const Problem& problem, std::uint32_t tallies) {
    return problem.mix.count == 0 && problem.physics.phase_tables == nullptr &&
           (tallies == Least || tallies == 1) &&
           tallies == problem.tallies.absorption.count + problem.tallies.fluence.count;
  }
  template <class Problem>
  static __device__ void pin(Problem& problem, std::uint32_t& tallies, std::uint32_t& others) {
    problem.mix.count = 0;
    problem.physics.phase_tables = nullptr;
    tallies = Least == 1 ? 1 : min(tallies, 1U);
    others = 0;
  }
};

/// That tally is of absorption, over even bins of z and r.
template <std::uint32_t Least>
struct AbsorptionMap : PlainLight<Least> {
  static constexpr bool steps_are_straight = true;

  template <class Problem>
  static bool holds(const Problem& problem) {
    const TallyList<Binning>& absorption = problem.tallies.absorption;
    return PlainLight<Least>::holds(problem, absorption.count) &&
           absorption.first.layout == Layout::even_zr;
  }
  template <class Problem>
  static __device__ Problem pinned(Problem problem) {
    Tallies& tallies = problem.tallies;
    PlainLight<Least>::pin(problem, tallies.absorption.count, tallies.fluence.count);
    tallies.absorption.first.layout = Layout::even_zr;
    return problem;
  }
};

/// That tally is of fluence, over even bins of x, y, z and t.
template <std::uint32_t Least>
struct FluenceMap : PlainLight<Least> {
  template <class Problem>
  static bool holds(const Problem& problem) {
    const TallyList<TrackTally>& fluence = problem.tallies.fluence;
    return PlainLight<Least>::holds(problem, fluence.count) &&
           (fluence.count == 0 || fluence.first.binning.layout == Layout::even_xyzt);
  }
  template <class Problem>
  static __device__ Problem pinned(Problem problem) {
    Tallies& tallies = problem.tallies;
    PlainLight<Least>::pin(problem, tallies.fluence.count, tallies.absorption.count);
    tallies.fluence.first.binning.layout = Layout::even_xyzt;
    return problem;
  }
};

template <class Geometry, std::uint32_t Least = 0>
using UsualShape = std::conditional_t<Geometry::is_stack, AbsorptionMap<Least>, FluenceMap<Least>>;

}  // namespace mcsim::gpu
