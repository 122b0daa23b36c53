// From a rough solution to the importance that steers a run.
#pragma once

#include "core/importance/targets.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim::importance {

/// The solution on one mesh.
struct Solution {
  Solution(Survey& survey, const std::vector<Target>& targets, Mesh mesh, const TimeSlices& slices,
           int threads)
      : matter(survey, std::move(mesh)) {
    const RoughTransport transport(survey, matter, slices, threads);
    fluence = transport.forward();
    importance = transport.adjoint(response_of(targets, survey, matter, slices, fluence));
    at_source = transport.mean_at_source(importance);
    emitted = transport.emitted(fluence);
  }

  Matter matter;
  TimeFields fluence, importance;
  double at_source = 0;
  double emitted = 0;  ///< The photons that dyes give for each history.
};

/// `targets` are those that the solution is for.
ImportanceMap map_of(const Survey& survey, const Solution& solution, const TimeSlices& slices,
                     const std::vector<Target>& targets);

}  // namespace mcsim::importance
