// A few rays of each source, from the kernels' own code, so that a picture shows the beam that
// runs.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// A source that is no mix, or one part of a mix.
struct ListedBeam {
  std::uint32_t source;  ///< Its source's place in the study.
  std::string name;
  const Source* whole;  ///< The mix, or else the beam itself.
  const Source* beam;
};

/// Lists every beam of every source. The list points into the scenario.
std::vector<ListedBeam> list_beams(const Scenario& scenario);

/// What takes a source to the scenario's view of its orbit. Views that are summed count as the
/// first.
Pose motion_of(const Scenario& scenario, const Source& source);

struct WorldRay {
  Point start, direction;
};

/// Returns the same rays each time, in the world, before any orbit moves them. The scenario may be
/// an outline; what its files would shape is then taken to be even.
std::vector<WorldRay> sample_rays(const Scenario& scenario, Source beam, std::size_t count);

}  // namespace mcsim
