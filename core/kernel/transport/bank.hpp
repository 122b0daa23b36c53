// The fission bank as kernels see it. Each history has one entry of its own, so the bank's order
// never depends on which ran first.
#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

template <class Real>
struct FissionSite {
  Vec3<Real> point;
  Word<Real> parent;  ///< See Collision.
  Real neutrons;      ///< The mean number that it gives; 0 if the history left no site.
};

/// The sites are by index within the launch.
struct Bank {
  const FissionSite<float>* parents;  ///< Null in the first generation, which the source emits.
  FissionSite<float>* children;       ///< Null unless it is a criticality run. They start as zeros.
  /// The k of the generation before, which is about what a neutron will give. Any value leaves the
  /// estimate of k unbiased.
  float last_k = 1;
};

}  // namespace mcsim
