// What a criticality run hands from one generation to the next.
#pragma once

#include <vector>

#include "core/kernel/transport/bank.hpp"

namespace mcsim {

struct FissionChain {
  /// For each generation so far, the inactive ones first.
  std::vector<double> k, entropy;
  /// Where each history of the next generation starts; empty before the first.
  std::vector<FissionSite<float>> sites;
};

}  // namespace mcsim
