// The scenarios of tests/reference/pinned_bits.yaml, which span all particles, geometries and
// features.
#pragma once

#include <string>
#include <vector>

#include "core/results/result.hpp"

namespace mcsim::test {

struct PinnedScenario {
  std::string name, checksum;
  Scenario scenario;
};

/// Without X-ray data, those of X-rays are left out.
std::vector<PinnedScenario> pinned_scenarios();
int pinned_stream_version();

/// The checksum covers the sums, the records and the chain of generations.
std::string checksum_of(const Result& result);

}  // namespace mcsim::test
