// A scenario as kernels see it: plain values, and pointers into tables that a back end owns.
#pragma once

#include <cstdint>

#include "core/geometry/layers.hpp"
#include "core/geometry/solids.hpp"
#include "core/geometry/voxels.hpp"
#include "core/physics/optical/optical.hpp"
#include "core/source/beam.hpp"
#include "core/tally/tallies.hpp"
#include "core/transport/streams.hpp"

namespace mcsim {

struct Limits {
  float time;  ///< `no_time_limit` if the scenario sets none.
  std::uint32_t collisions, reflections;
  float roulette_below, roulette_survival, roulette_gain;
};

/// Only a flight that nothing would ever end lasts this long, in ns.
inline constexpr float no_time_limit = 1e12F;

template <class PhysicsType, class GeometryType>
struct Problem {
  using Physics = PhysicsType;
  using Geometry = GeometryType;

  Physics physics;
  Geometry geometry;
  Beam source;
  Tallies tallies;
  Limits limits;
  Streams streams;
};

/// Consecutive histories, which a kernel knows by their index from `first_history`. The bins of
/// each batch among them follow those of the batch before.
struct Launch {
  std::uint64_t first_history;
  std::uint32_t count;
  std::uint32_t into_batch;  ///< The histories of the first batch that come before.
  std::uint32_t batch_size;
  std::uint32_t bins;

  [[nodiscard]] MCSIM_INLINE std::uint32_t batch_of(std::uint32_t index) const {
    return (into_batch + index) / batch_size;
  }
  /// The index at which the batch after that of `index` begins.
  [[nodiscard]] MCSIM_INLINE std::uint32_t next_batch(std::uint32_t index) const {
    return (batch_of(index) + 1) * batch_size - into_batch;
  }
};

/// Keeps every index, and every count past the end, within 32 bits.
inline constexpr std::uint32_t max_launch_size = 1U << 30;

inline constexpr std::uint32_t max_lost_reported = 8;

/// Histories handed to idle lanes.
template <class Real>
struct Tickets {
  Mask<Real> granted;
  Word<Real> index;
  Word<Real> batch_offset;
};

}  // namespace mcsim
