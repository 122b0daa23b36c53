// Neutrons of continuous energy, in materials that are mixtures of nuclides.
#pragma once

#include "core/kernel/math/segments.hpp"
#include "core/kernel/physics/neutron/nuclides.hpp"

namespace mcsim {
namespace nuclear {

/// One nuclide of a material.
template <class Real>
struct Constituent {
  static constexpr std::uint32_t is_last = 1U << 31;

  Word<Real> nuclide;  ///< The last of a list has `is_last` added.
  Real density;        ///< It takes barns to collisions in a unit length.
  Real unresolved_from, unresolved_to;

  [[nodiscard]] MCSIM_INLINE Mask<Real> is_unresolved_at(Real energy) const {
    return energy >= unresolved_from && energy < unresolved_to;
  }
};

/// A material's cross sections are those of its `mixture`, which were added up beforehand, and
/// those of the constituents that the mixture leaves out. It leaves out each nuclide's unresolved
/// range.
template <class Real>
struct Composition {
  /// The mixture of zeros. A material gets it if its own would take too much memory.
  static constexpr std::uint32_t no_mixture = 0;

  Word<Real> mixture;
  /// Its whole list of nuclides begins here, with the likeliest to be hit first.
  Word<Real> first_constituent;
  Word<Real> first_left_out;  ///< The list of those that the mixture leaves out begins here.
  Real left_out_from;         ///< Nothing is left out below this energy.
};

/// A rate that a tally asks for is a sum of these.
struct RateTerm {
  /// Five stand for the members of Partials. `capture` is absorption without fission, and
  /// `scattering` all but absorption.
  enum class Kind : std::uint32_t {
    total,
    fission,
    nu_fission,
    absorption,
    elastic,
    capture,
    scattering,
    curve
  };

  Constituent<float> constituent;
  Kind kind;
  /// The table whose `total` is the cross section. For capture it stands for the smooth one.
  std::uint32_t curve;
};

}  // namespace nuclear

/// Collisions are analogue, as for neutrons in groups. An absorption reports the mean number of
/// fission neutrons that the nuclide gives for each neutron that it absorbs.
struct ContinuousNeutron {
  static constexpr const char* type_name = "ContinuousNeutron";
  static constexpr Particle particle = Particle::neutron;
  static constexpr Traits traits{.has_energy = true};
  static constexpr std::uint32_t features =
      feature::fission | feature::multiplicity | feature::point_tallies;
  /// A tally's response is a curve of the energy times this, which brings it onto an EnergyGrid.
  static constexpr float curve_scale = 1 / nuclear::lowest_energy;

  template <class Real>
  struct Medium {
    Real attenuation, free_path, slowness, energy;
    Real nu_fission, absorption;
    Word<Real> first_constituent;
    Word<Real> ladder;  ///< It is drawn at birth, and fixes the history's unresolved resonances.
  };

  nuclear::Nuclides nuclides;
  nuclear::Tables mixtures;
  const nuclear::Composition<float>* compositions;  ///< By medium.
  const nuclear::Constituent<float>* constituents;
  nuclear::Tables rate_curves;
  const nuclear::RateTerm* rate_terms;
  const std::uint32_t* first_terms;  ///< By rate and then by medium, with one more at the end.
  std::uint32_t media;
  float unresolved_to;  ///< No nuclide has probability tables above this energy.
  float slowness_of_light;
  bool scores_fission;

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> number) const {
    constexpr float rest_energy = 939'565.42F;
    const Real energy = mask ? medium.energy : splat<Real>(1.F);
    MCSIM_ASSERT(mask, energy >= nuclear::lowest_energy && energy <= nuclear::highest_energy);
    const auto composition = read_record<Real>(mask, compositions, number);
    const nuclear::Reading<Real> sum = sum_at<Math>(mask, composition, energy, medium.ladder);
    set(mask, medium.attenuation, sum.total);
    set(mask, medium.free_path, Math::divide(splat<Real>(1.F), max(sum.total, 1 / endless)));
    set(mask, medium.slowness,
        Math::divide(slowness_of_light * (energy + rest_energy),
                     Math::root(energy * (energy + 2 * rest_energy))));
    set(mask, medium.nu_fission, sum.nu_fission);
    set(mask, medium.absorption, sum.absorption);
    set(mask, medium.first_constituent, composition.first_constituent);
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Collision<Real> collide(Features /*used*/, Mask<Real> mask,
                                       const Medium<Real>& medium, const Vec3<Real>& direction,
                                       Real outcome_uniform, Azimuth<Real> azimuth,
                                       Draw draw) const {
    const Outcome<Real> outcome = choose<Math>(mask, medium, direction, outcome_uniform, draw);
    const nuclear::Scattered<Real>& scattered = outcome.scattered;
    const Mask<Real> scatters = mask && !outcome.is_absorbed;
    const Real cosine =
        nuclides.distributions.sample_cosine<Math>(scatters, scattered.angles, draw(scatters));
    const Vec3<Real> turned = deflect<Math>(scattered.axis, 1.F - cosine, azimuth);
    const Vec3<Real> velocity = along(scattered.drift, turned, scattered.speed);
    const Real energy = dot(velocity, velocity);
    Collision<Real> collision{splat<Real>(1.F),  direction, medium.energy,
                              outcome.offspring, Real{},    outcome.parent};
    set(scatters, collision.absorbed_share, 0.F);
    set(scatters && energy > 1e-20F, collision.direction, unit<Math>(velocity));
    set(scatters, collision.energy, nuclear::clamp_energy(energy));
    set(scatters, collision.gain, scattered.gain);
    return collision;
  }

  /// All of a collision is drawn but its angle. In the frame of that angle the neutron's velocity
  /// lies on a sphere, which a line in the wanted direction meets once, twice or never.
  template <class Math, class Features, class Draw>
  MCSIM_INLINE Scattering<float> evaluate(Features used, bool mask, const Medium<float>& medium,
                                          std::uint32_t /*number*/, float outcome_uniform,
                                          float versine, Draw draw) const {
    const Outcome<float> outcome =
        choose<Math>(mask, medium, Vec3<float>{0, 0, 1}, outcome_uniform, draw);
    if (outcome.is_absorbed) {
      if (!used.has(feature::fission) || outcome.offspring == 0) return {0, 0, medium.energy};
      const auto [energy, delay] =
          nuclear::born_of_fission<Math>(nuclides, outcome.parent, draw(mask));
      return {isotropic_density, outcome.offspring, energy, 0, delay};
    }
    const auto& [drift, axis, speed, angles, gain] = outcome.scattered;
    versine = clamp_versine(mask, versine);
    const Vec3<float> onward{Math::root(versine * (2 - versine)), 0, 1 - versine};
    const float middle = dot(onward, drift);
    const Vec3<float> aside = along(drift, onward, -middle);
    const float squared = fma(speed, speed, -dot(aside, aside));
    if (!(squared > 1e-10F * speed * speed)) return {0, 0, medium.energy};
    const float half_chord = Math::root(squared);
    Scattering<float> sent{0, 1 + gain, medium.energy};
    const float choice = draw(mask).x;
    for (int side = 1; side >= -1; side -= 2) {
      const float own_speed = fma(static_cast<float>(side), half_chord, middle);
      if (own_speed <= 0) break;
      const float cosine = Math::divide(dot(onward * own_speed - drift, axis), speed);
      const float density =
          nuclides.distributions.density<Math>(angles, min(max(cosine, -1.F), 1.F)) *
          Math::divide(own_speed * own_speed, two_pi * speed * half_chord);
      sent.density += density;
      if (density >= choice * sent.density)
        sent.energy = nuclear::clamp_energy(own_speed * own_speed);
    }
    if (sent.density == 0) sent.share = 0;
    return sent;
  }

  template <class Math, class Real>
  static MCSIM_INLINE Real particles(const Medium<Real>& /*medium*/, Real weight) {
    return weight;
  }

  /// What a unit length of flight adds to k. A neutron that survives in fuel will give about
  /// `last_k`, so the luck of being absorbed there or not is taken out: flights pay that much for
  /// the absorptions that they risk, and an absorption gets it back. That halves the variance.
  template <class Real>
  static MCSIM_INLINE Real k_along_flight(const Medium<Real>& medium, float last_k) {
    return medium.nu_fission > 0.F ? fma(medium.absorption, -last_k, medium.nu_fission) : Real{};
  }

  template <class Real>
  static MCSIM_INLINE Real k_at_collision(const Medium<Real>& medium, float last_k,
                                          Real absorbed_share) {
    return medium.nu_fission > 0.F ? absorbed_share * last_k : Real{};
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real fission_chance(Mask<Real> mask, const Medium<Real>& medium,
                                                 Word<Real> /*number*/) const {
    if (!scores_fission) return Real{};
    return fission_in<Math, Real>(mask && medium.nu_fission > 0.F, medium) * medium.free_path;
  }

  template <class Math, class Real, class Draw>
  MCSIM_INLINE FissionNeutron<Real> emit_fission_neutron(Mask<Real> mask, Word<Real> parent,
                                                         Draw draw) const {
    const Vec3<Real> uniforms = draw(mask), seed = draw(mask);
    FissionNeutron<Real> neutron{isotropic_direction<Math>(uniforms), {}, {}};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const auto [energy, delay] =
          nuclear::born_of_fission<Math>(nuclides, lane_of(parent, lane), lane_of(seed, lane));
      set_lane(neutron.energy, lane, energy);
      set_lane(neutron.delay, lane, delay);
    });
    return neutron;
  }

  template <class Real>
  static MCSIM_INLINE Real response_at(Mask<Real> mask, const CurvePiece<float>* curve,
                                       Real energy) {
    return on_curve(mask, curve, energy * curve_scale);
  }

  /// The reactions of rate number `rate` in a unit length of the medium with this `number`.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_RARE Real reaction_rate(Mask<Real> mask, std::uint32_t rate,
                                              Word<Real> number, Medium<Real> medium) const {
    Real sum{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t list = rate * media + lane_of(number, lane);
      float own = 0;
      for (std::uint32_t term = first_terms[list]; term < first_terms[list + 1]; ++term) {
        own = fma(rate_terms[term].constituent.density,
                  cross_section_of<Math>(rate_terms[term], lane_of(medium.energy, lane),
                                         lane_of(medium.ladder, lane)),
                  own);
      }
      set_lane(sum, lane, own);
    });
    return sum;
  }

 private:
  template <class Real>
  struct Outcome {
    Mask<Real> is_absorbed;
    Real offspring;
    Word<Real> parent;
    nuclear::Scattered<Real> scattered;
  };

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE nuclear::Encounter<Real> meet(
      Mask<Real> mask, const nuclear::Constituent<Real>& constituent, Real energy,
      Word<Real> ladder) const {
    return nuclear::Encounter<Real>::template of<Math>(
        nuclides, mask, constituent.nuclide & ~nuclear::Constituent<Real>::is_last,
        constituent.is_unresolved_at(energy), energy, ladder);
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE nuclear::Reading<Real> sum_at(
      Mask<Real> mask, const nuclear::Composition<Real>& composition, Real energy,
      Word<Real> ladder) const {
    const nuclear::Reading<Real> sum = mixtures.at<Math>(mask, composition.mixture, energy);
    mask = mask && energy >= composition.left_out_from && may_leave_out(composition, energy);
    return rarely(mask) ? with_left_out<Math, Real>(mask, composition, energy, ladder, sum) : sum;
  }

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> may_leave_out(const nuclear::Composition<Real>& composition,
                                                      Real energy) const {
    return energy < unresolved_to || composition.mixture == nuclear::Composition<Real>::no_mixture;
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_RARE nuclear::Reading<Real> with_left_out(
      Mask<Real> mask, nuclear::Composition<Real> composition, Real energy, Word<Real> ladder,
      nuclear::Reading<Real> sum) const {
    const Mask<Real> lacks_all = composition.mixture == nuclear::Composition<Real>::no_mixture;
    for (Word<Real> place = composition.first_left_out; any(mask); place += 1U) {
      const auto constituent = read_record<Real>(mask, constituents, place);
      if (const Mask<Real> lanes = mask && (lacks_all || constituent.is_unresolved_at(energy));
          any(lanes)) {
        const auto own = meet<Math>(lanes, constituent, energy, ladder).partials;
        set(lanes, sum.total, fma(constituent.density, own.total, sum.total));
        set(lanes, sum.absorption, fma(constituent.density, own.absorption, sum.absorption));
        set(lanes, sum.nu_fission, fma(constituent.density, own.nu_fission, sum.nu_fission));
      }
      mask = mask && !has(constituent.nuclide, nuclear::Constituent<Real>::is_last);
    }
    return sum;
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_RARE Real fission_in(Mask<Real> mask, Medium<Real> medium) const {
    Real sum{};
    for (Word<Real> place = medium.first_constituent; any(mask); place += 1U) {
      const auto constituent = read_record<Real>(mask, constituents, place);
      auto met = meet<Math>(mask, constituent, medium.energy, medium.ladder);
      met.complete(nuclides, mask);
      set(mask, sum, fma(constituent.density, met.partials.fission, sum));
      mask = mask && !has(constituent.nuclide, nuclear::Constituent<Real>::is_last);
    }
    return sum;
  }

  /// Walks through the constituents until their cross sections pass `level`.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE nuclear::Encounter<Real> choose_nuclide(Mask<Real> mask,
                                                                     const Medium<Real>& medium,
                                                                     Real level) const {
    nuclear::Encounter<Real> chosen{};
    for (Word<Real> place = medium.first_constituent; any(mask); place += 1U) {
      const auto constituent = read_record<Real>(mask, constituents, place);
      const auto met = meet<Math>(mask, constituent, medium.energy, medium.ladder);
      set(mask, chosen.nuclide, met.nuclide);
      set_members<Real>(mask, chosen.reading, met.reading);
      set_members<Real>(mask, chosen.partials, met.partials);
      set(mask, chosen.is_unresolved, met.is_unresolved);
      level = fma(-constituent.density, met.partials.total, level);
      mask = mask && level > 0.F && !has(constituent.nuclide, nuclear::Constituent<Real>::is_last);
    }
    return chosen;
  }

  template <class Math, class Real, class Draw>
  [[nodiscard]] MCSIM_INLINE Outcome<Real> choose(Mask<Real> mask, const Medium<Real>& medium,
                                                  const Vec3<Real>& direction, Real uniform,
                                                  Draw draw) const {
    nuclear::Encounter<Real> met = choose_nuclide<Math>(mask, medium, uniform * medium.attenuation);
    const nuclear::Detail<Real> detail = met.complete(nuclides, mask);
    const nuclear::Partials<Real>& own = met.partials;
    const Vec3<Real> uniforms = draw(mask);
    const Real level = fma(uniforms.x, own.total, -own.absorption);
    const Mask<Real> is_absorbed = level < 0.F;
    return {is_absorbed,
            is_absorbed ? Math::divide(own.nu_fission, max(own.absorption, 1 / endless)) : Real{},
            nuclear::Nuclides::parent_of(met.nuclide, medium.energy),
            nuclear::scatter<Math>(nuclides, mask && !is_absorbed, met, detail, medium.energy,
                                   direction, level, uniforms.y, draw)};
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE float cross_section_of(const nuclear::RateTerm& term, float energy,
                                                    std::uint32_t ladder) const {
    using Kind = nuclear::RateTerm::Kind;
    if (term.kind == Kind::curve ||
        (term.kind == Kind::capture && !term.constituent.is_unresolved_at(energy)))
      return rate_curves.at<Math>(true, term.curve, energy).total;
    nuclear::Encounter<float> met = meet<Math>(true, term.constituent, energy, ladder);
    met.complete(nuclides, true);
    const auto [total, absorption, nu_fission, fission, elastic] = met.partials;
    switch (term.kind) {
      case Kind::total: return total;
      case Kind::fission: return fission;
      case Kind::nu_fission: return nu_fission;
      case Kind::absorption: return absorption;
      case Kind::elastic: return elastic;
      case Kind::capture: return absorption - fission;
      default: return total - absorption;
    }
  }
};

}  // namespace mcsim
