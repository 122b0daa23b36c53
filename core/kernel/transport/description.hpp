// The one description of a kernel, and what the history loop asks of a back end.
#pragma once

#include "core/kernel/transport/problem.hpp"

namespace mcsim {

/// Says what a kernel is built for. Transport is written once against this.
///
/// A general kernel has many `Possible` features and AnyTallies, and asks at run time what a launch
/// uses. A kernel that is compiled for one scenario has that scenario's features as both `Possible`
/// and `Certain`, and knows the forms of its tallies, so every such question has a constant answer.
/// The two do the same arithmetic, and so give the same bits.
template <class ProblemType, class MathType, class StreamType,
          std::uint32_t Possible = feature::all, std::uint32_t Certain = 0,
          class KnownTallies = AnyTallies>
struct Description {
  using Problem = ProblemType;
  using Physics = typename Problem::Physics;
  using Geometry = typename Problem::Geometry;
  using Math = MathType;
  using Stream = StreamType;
  using Tallies = KnownTallies;

  static constexpr Particle particle = Physics::particle;
  /// Light gains by Woodcock's method only among solids, and its kernels for voxels are spared it.
  static constexpr std::uint32_t spared =
      particle == Particle::optical && !KeepsRoom<Geometry> ? feature::woodcock : 0;
  static constexpr std::uint32_t possible =
      Possible & ~spared & (~feature::particular | (Physics::features & Geometry::features));
  static constexpr std::uint32_t certain = Certain;
  using Features = FeatureSet<possible, Certain>;

  static constexpr bool may_use(std::uint32_t features) { return (possible & features) != 0; }
  /// Only light's tallies ask for it, and a geometry that keeps room looks for no face beyond the
  /// next collision.
  static constexpr bool knows_reach = particle == Particle::optical && !KeepsRoom<Geometry>;
  static constexpr bool may_keep_ledger =
      may_use(feature::ledger) || (may_use(feature::faint_weights) && may_use(feature::detectors));
  /// Only light has Jacobians.
  static constexpr bool may_trail =
      may_keep_ledger && may_use(feature::detectors) && particle == Particle::optical;
};

/// Where a back end keeps the secondaries that wait their turn: `depth` entries for each lane.
struct Stacks {
  std::uint32_t* words;
  std::uint32_t depth;
  std::uint32_t* trails;          ///< See TrailLayout.
  std::uint32_t light_words = 0;  ///< The room beside each entry for a LightState.
};

/// A back end's way of taking what a kernel makes. One that has a member `pools_work` also has
/// `pool`, as gpu::CachingSink does.
template <class Type, class Real>
concept Sink = requires(Type sink, Mask<Real> mask, Word<Real> word, Real real, Hit<Real> hit) {
  sink.add(mask, word, word);               // To a bin, a count of quanta.
  sink.add_floor(mask, word, real);         // The same for one of any size and sign, rounded down.
  sink.add_sparse(mask, word, word, real);  // The same after a batch's offset, by a PageTable.
  sink.note_hit(mask, hit);
  // Keeps a record without a replay, and returns room for a row of that width.
  sink.keep_record(Hit<float>{}, Departure<float>{}, 0U);
  sink.note_lost(mask, word);  // The label of a history whose position is no longer a number.
  sink.note_runaway();         // A chain of fissions does not end.
  sink.bank().parents;
  sink.replay().hits;
  sink.stacks().depth;
  sink.first_lane();  // The number of this track's first lane among those that have stacks.
};

/// What every event is given beside the track: the problem, the sink and the launch's features.
template <class Description, class SinkType, std::uint32_t Possible = Description::possible>
struct Kernel {
  using SinkOfKernel = SinkType;
  static constexpr std::uint32_t possible = Possible;

  const typename Description::Problem& problem;
  SinkType& sink;
  FeatureSet<Possible, Description::certain> features;

  /// The same for a launch that is known to use none of these, so that no code asks for them.
  template <std::uint32_t Features>
  [[nodiscard]] MCSIM_INLINE Kernel<Description, SinkType, Possible & ~Features> without() const {
    return {problem, sink, {features.bits}};
  }

  /// Whether the launch uses any of these features.
  [[nodiscard]] MCSIM_INLINE bool uses(std::uint32_t wanted) const { return features.has(wanted); }
  /// Histories of faint weights need one for their detectors, though only of their paths.
  [[nodiscard]] MCSIM_INLINE bool keeps_ledger() const {
    return uses(feature::ledger) || (uses(feature::faint_weights) && uses(feature::detectors));
  }
};

}  // namespace mcsim
