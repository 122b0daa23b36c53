// Questions about a problem cost a GPU a fifth of each step, though every thread gets the same
// answer. So each geometry has one more kernel, built knowing the answers for its usual job. It
// gives the same bits: `pinned` only restates, as constants, what `holds` has found.
#pragma once

#include <type_traits>

#include "core/transport/problem.hpp"

namespace mcsim::gpu {

struct AnyShape {
  template <class Problem>
  static __device__ const Problem& pinned(const Problem& problem) {
    return problem;
  }
};

/// At most one absorption tally, over even bins of z and r, beside any tallies of exits.
struct AbsorptionMap {
  template <class Problem>
  static bool holds(const Problem& problem) {
    const Tallies& tallies = problem.tallies;
    return problem.mix.count == 0 && problem.physics.phase_tables == nullptr &&
           tallies.fluence.count == 0 && tallies.absorption.count <= 1 &&
           tallies.absorption.first.layout == Layout::even_zr;
  }
  template <class Problem>
  static __device__ Problem pinned(Problem problem) {
    problem.mix.count = 0;
    problem.physics.phase_tables = nullptr;
    problem.tallies.fluence.count = 0;
    problem.tallies.absorption.count = min(problem.tallies.absorption.count, 1U);
    problem.tallies.absorption.first.layout = Layout::even_zr;
    return problem;
  }
};

/// At most one fluence tally, over even bins of x, y, z and t, beside any tallies of exits.
struct FluenceMap {
  template <class Problem>
  static bool holds(const Problem& problem) {
    const TallyList<TrackTally>& fluence = problem.tallies.fluence;
    return problem.mix.count == 0 && problem.physics.phase_tables == nullptr &&
           problem.tallies.absorption.count == 0 &&
           (fluence.count == 0 ||
            (fluence.count == 1 && fluence.first.binning.layout == Layout::even_xyzt));
  }
  template <class Problem>
  static __device__ Problem pinned(Problem problem) {
    problem.mix.count = 0;
    problem.physics.phase_tables = nullptr;
    problem.tallies.absorption.count = 0;
    problem.tallies.fluence.count = min(problem.tallies.fluence.count, 1U);
    problem.tallies.fluence.first.binning.layout = Layout::even_xyzt;
    return problem;
  }
};

template <class Geometry>
using UsualShape = std::conditional_t<Geometry::is_stack, AbsorptionMap, FluenceMap>;

}  // namespace mcsim::gpu
