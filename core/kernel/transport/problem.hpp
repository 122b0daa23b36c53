// A scenario as kernels see it: plain values, and pointers into tables that a back end owns.
#pragma once

#include <cstdint>

#include "core/kernel/geometry/layers.hpp"
#include "core/kernel/geometry/solids.hpp"
#include "core/kernel/geometry/voxels.hpp"
#include "core/kernel/physics/neutron/neutron.hpp"
#include "core/kernel/physics/optical/optical.hpp"
#include "core/kernel/physics/xray/xray.hpp"
#include "core/kernel/source/emitter.hpp"
#include "core/kernel/tally/tallies.hpp"
#include "core/kernel/transport/bank.hpp"
#include "core/kernel/transport/branches.hpp"
#include "core/kernel/transport/launch.hpp"
#include "core/kernel/transport/streams.hpp"

namespace mcsim {

struct Limits {
  float time;  ///< `no_time_limit` if the scenario sets none.
  std::uint32_t collisions;
  /// The turns that a flight may make. A mirror or periodic face counts as one and a Fresnel
  /// reflection as `reflection_turns`, since a small cell is crossed many times in every flight.
  std::uint32_t turns, reflection_turns;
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
  Mix mix;
  Branching branching;
};

/// Plain runs of light have kernels for every instruction set, engine and kind of launch. Other
/// problems have fewer, to keep the build short.
template <class Problem>
inline constexpr bool has_all_kernels = std::is_same_v<typename Problem::Physics, Optical>;

template <class Problem>
inline constexpr bool has_replay = !std::is_same_v<typename Problem::Physics, SplitOptical>;

}  // namespace mcsim
