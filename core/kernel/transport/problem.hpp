// A scenario as kernels see it: plain values, and pointers into tables that a back end owns.
#pragma once

#include <cstdint>

#include "core/kernel/geometry/cells.hpp"
#include "core/kernel/geometry/layers.hpp"
#include "core/kernel/geometry/smooth_voxels.hpp"
#include "core/kernel/geometry/solids.hpp"
#include "core/kernel/geometry/tetrahedra.hpp"
#include "core/kernel/geometry/voxels.hpp"
#include "core/kernel/physics/neutron/continuous.hpp"
#include "core/kernel/physics/neutron/neutron.hpp"
#include "core/kernel/physics/optical/optical.hpp"
#include "core/kernel/physics/xray/afterglow.hpp"
#include "core/kernel/source/emitter.hpp"
#include "core/kernel/source/polarised_source.hpp"
#include "core/kernel/tally/camera.hpp"
#include "core/kernel/tally/meter.hpp"
#include "core/kernel/tally/panel.hpp"
#include "core/kernel/tally/points.hpp"
#include "core/kernel/tally/pulses.hpp"
#include "core/kernel/tally/trail.hpp"
#include "core/kernel/transport/bank.hpp"
#include "core/kernel/transport/importance.hpp"
#include "core/kernel/transport/launch.hpp"
#include "core/kernel/transport/streams.hpp"
#include "core/kernel/transport/weight_windows.hpp"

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

template <PhysicsModel PhysicsType, GeometryModel GeometryType>
struct Problem {
  using Physics = PhysicsType;
  using Geometry = GeometryType;

  Physics physics;
  Geometry geometry;
  Beam source;
  Mix mix;
  Tallies tallies;
  Detectors detectors;
  Limits limits;
  Streams streams;
  Importance importance;
  WeightWindows windows;
  TallyPoints points;
  TrailLayout trails;
  Measures measures;
  Panels panels;
  PulseTallies pulses;
  PolarisedSource polarised_source;
  Cameras cameras;
  std::uint32_t features;  ///< Those that the scenario uses; a launch may add its own.
};

}  // namespace mcsim
