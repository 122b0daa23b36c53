// A whole source: one beam with its spectrum, or a mix of them, and the orbit that carries it.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/source/beam.hpp"

namespace mcsim {

/// A particle as its source gives it, before a geometry has placed it.
template <class Real>
struct Emission {
  Ray<Real> ray;
  Vec3<Real> way_back;  ///< See Beam.
  Real energy;
  Real time;  ///< Not 0 only for a distant source.
  Word<Real> view{};
};

/// The views of an orbit, one of which each history draws.
struct Views {
  const RigidFrame<float>* motions;  ///< Each takes the source from where it is given to its view.
  const float* starts;  ///< The first uniform that chooses each; null if they are even.
  std::uint32_t count;  ///< 0 if there is no orbit.

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Word<Real> choose(Mask<Real> mask, Word<Real> word) const {
    return starts == nullptr ? high_product(word, count)
                             : find_interval(mask, starts, count, to_uniform<Real>(word));
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Ray<Real> moved(Mask<Real> mask, Word<Real> view,
                                             const Ray<Real>& ray) const {
    RigidFrame<Real> motion{};
    gather(mask, motion, motions, view);
    return {motion.outer_point(ray.point), motion.outer_vector(ray.direction)};
  }
};

/// Several beams, of which each history draws one by a search of their cumulative shares.
struct Mix {
  const Beam* parts;
  const float* starts;  ///< The first uniform that chooses each.
  std::uint32_t count;  ///< 0 for a lone beam that has none of what only a part can have.
  Views views;
};

/// Brings the rays of a distant source near the geometry.
template <class Real>
MCSIM_APART Emission<Real> flown_in(const DistantSource& source, Mask<Real> mask,
                                    Emission<Real> emission) {
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    Vec3<float> point = lane_of(emission.ray.point, lane);
    Vec3<float> direction = lane_of(emission.ray.direction, lane);
    set_lane(emission.time, lane, source.fly_in(point, direction));
    set_lane(emission.ray.point, lane, point);
    set_lane(emission.ray.direction, lane, direction);
  });
  return emission;
}

/// Emits from the lone beam, or from the mix. A vector of lanes takes one part of a mix at a time.
template <bool HasEnergy, class Math, class Real, class Draw>
MCSIM_INLINE Emission<Real> emit(const Beam& lone, const Mix& mix, bool is_mixed, Mask<Real> mask,
                                 Draw draw) {
  const auto emit_from = [&](const Beam& beam, Mask<Real> chosen, auto is_part) MCSIM_LAMBDA {
    Emission<Real> emission{beam.emit<Math, Real, decltype(is_part)::value != 0>(chosen, draw),
                            splat3<Real>(beam.way_back), Real{}, Real{}};
    if constexpr (HasEnergy) emission.energy = beam.energies.sample<Math, Real>(chosen, draw);
    return emission;
  };
  const auto emit_from_part = [&](const Beam& beam, Mask<Real> chosen) MCSIM_LAMBDA {
    Emission<Real> emission{};
    for (Mask<Real> trying = chosen; any(trying);) {
      set_members<Real>(trying, emission, emit_from(beam, trying, Constant<1>{}));
      if (!HasEnergy || beam.bowtie == nullptr) break;
      trying =
          trying && to_uniform<Real>(draw(trying).x) >
                        beam.bowtie->passing<Math>(trying, emission.ray.direction, emission.energy);
    }
    if (beam.distant != nullptr) emission = flown_in<Real>(*beam.distant, chosen, emission);
    if (HasEnergy && mix.views.count > 0) {
      emission.view = mix.views.choose<Real>(chosen, draw(chosen).x);
      emission.ray = mix.views.moved<Real>(chosen, emission.view, emission.ray);
    }
    return emission;
  };
  const auto choose = [&]() MCSIM_LAMBDA {
    return find_interval(mask, mix.starts, mix.count, to_uniform<Real>(draw(mask).x));
  };
  if constexpr (lane_count<Real> == 1) {
    // Two calls, since choosing between the two addresses makes a GPU spill its registers.
    if (!is_mixed) return emit_from(lone, mask, Constant<0>{});
    return emit_from_part(mix.parts[choose()], mask);
  } else {
    const Word<Real> choice = is_mixed ? choose() : Word<Real>{};
    Emission<Real> emission{};
    while (any(mask)) {
      const std::uint32_t part = lane_of(choice, __builtin_ctz(lane_bits(mask)));
      const Mask<Real> chosen = mask && choice == part;
      set_members<Real>(chosen, emission,
                        emit_from_part(is_mixed ? mix.parts[part] : lone, chosen));
      mask = mask && !chosen;
    }
    return emission;
  }
}

}  // namespace mcsim
