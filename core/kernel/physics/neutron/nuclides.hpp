// All the nuclides of a run, and what a collision with one of them does.
#pragma once

#include "core/kernel/physics/neutron/laws.hpp"
#include "core/kernel/physics/neutron/thermal.hpp"

namespace mcsim::nuclear {

/// What every collision needs to know of the nucleus that it hits.
template <class Real>
struct Target {
  Real mass;                ///< Over that of a neutron.
  Real usual_speed;         ///< In a gas at its temperature; see Scattered for the unit.
  Real moves_below;         ///< Faster neutrons take it to be at rest.
  Real bound_below;         ///< Slower ones follow its thermal scattering law. It is 0 with none.
  Real inelastic_from;      ///< The lowest threshold of its inelastic scattering.
  Word<Real> first_angles;  ///< The Distribution of the first row of its elastic scattering.
  Word<Real> bound;         ///< Its place among the BoundInelastic and the BoundElastic.
  Word<Real> unused;
};

/// Consecutive Products.
struct ProductList {
  std::uint32_t first, count;
};

/// What only some collisions need to know of it.
struct Reactions {
  /// The kinds of inelastic scattering, by rising threshold.
  ProductList inelastic;
  /// From this node on, each has a row of running sums of the cross sections of those that are
  /// open.
  std::uint32_t first_open_node, first_row;
  ProductList delayed, prompt;  ///< The last of `prompt` takes the chance that the others leave.
  float most_delayed;           ///< No energy has a greater share of delayed neutrons.
  ProbabilityTables unresolved;
};

/// A nuclide is numbered for each temperature and thermal scattering law that it is used with.
struct Nuclides {
  /// A fission's parent is one word: the nuclide's number, above its incident energy to 6e-5.
  static constexpr std::uint32_t energy_bits = 20, dropped_bits = 9, most = 4000;

  Tables cross_sections;
  const Detail<float>* details;  ///< One for each node.
  const Target<float>* targets;
  const Reactions* reactions;
  const std::uint32_t* row_starts;  ///< Where each row of running sums starts among the numbers.
  const Product* products;
  const Law* laws;
  const BoundInelastic<float>* bound_inelastic;
  const BoundElastic* bound_elastic;
  Distributions distributions;
  const float* numbers;
  std::uint32_t count;

  template <class Real>
  static MCSIM_INLINE Word<Real> parent_of(Word<Real> nuclide, Real energy) {
    return nuclide << energy_bits |
           (bits_as<Word<Real>>(energy) - (lowest_exponent << 23)) >> dropped_bits;
  }
};

template <class Math>
MCSIM_CALLED Partials<float> unresolved_partials(const Nuclides& nuclides, std::uint32_t nuclide,
                                                 Reading<float> smooth, float energy,
                                                 std::uint32_t ladder) {
  const Detail<float> detail = detail_at<float>(true, nuclides.details, smooth);
  return nuclides.reactions[nuclide].unresolved.at<Math>(
      nuclides.numbers, energy, ladder,
      {smooth.total, smooth.absorption, smooth.nu_fission, detail.fission, detail.elastic});
}

/// The kind of inelastic scattering that a uniform selects at this place in a nuclide's table.
MCSIM_INLINE std::uint32_t choose_inelastic(const Nuclides& nuclides, const Reactions& reactions,
                                            const Reading<float>& at, float uniform) {
  const std::uint32_t row = reactions.first_row + (at.node - reactions.first_open_node);
  const std::uint32_t below = nuclides.row_starts[row], above = nuclides.row_starts[row + 1];
  const std::uint32_t open = nuclides.row_starts[row + 2] - above;
  const auto sum_up_to = [&](std::uint32_t last) MCSIM_LAMBDA {
    return between(nuclides.numbers[lesser(below + last, above - 1)],
                   nuclides.numbers[above + last], at.fraction);
  };
  const float level = uniform * sum_up_to(open - 1);
  std::uint32_t chosen = 0;
  for (std::uint32_t left = open; left > 1; left -= left / 2)
    chosen += sum_up_to(chosen + left / 2 - 1) < level ? left / 2 : 0;
  return reactions.inelastic.first + chosen;
}

template <class Math>
MCSIM_CALLED Scattered<float> scatter_inelastically(const Nuclides& nuclides, std::uint32_t nuclide,
                                                    Reading<float> at, float energy,
                                                    Vec3<float> direction, Vec3<float> seed) {
  SideStream random(seed);
  const Product& product =
      nuclides
          .products[choose_inelastic(nuclides, nuclides.reactions[nuclide], at, random.uniform())];
  const Emitted emitted = LawSampler<Math>(nuclides.distributions, nuclides.numbers, energy, random)
                              .sample(nuclides.laws, product);
  const float drift =
      product.is_centred ? Math::divide(Math::root(energy), 1 + nuclides.targets[nuclide].mass) : 0;
  return {direction * drift, direction, Math::root(emitted.energy), emitted.angles,
          product.amount.at<Math>(nuclides.numbers, energy) - 1};
}

template <class Math>
MCSIM_CALLED Angles<float> bound_elastic_angles(const Nuclides& nuclides, std::uint32_t bound,
                                                float energy, float cross_section,
                                                Vec3<float> uniforms) {
  return nuclides.bound_elastic[bound].angles_at<Math>(nuclides.numbers, energy, cross_section,
                                                       uniforms);
}

struct Born {
  float energy, delay;
};

/// A neutron from a fission, prompt or delayed. `parent` may come from a checkpoint, so it is not
/// trusted.
template <class Math>
MCSIM_CALLED Born born_of_fission(const Nuclides& nuclides, std::uint32_t parent,
                                  Vec3<float> seed) {
  const Reactions& reactions =
      nuclides.reactions[lesser(parent >> Nuclides::energy_bits, nuclides.count - 1)];
  if (reactions.prompt.count == 0) return {lowest_energy, 0};
  const std::uint32_t bits = parent & ((1U << Nuclides::energy_bits) - 1);
  const auto incident = bits_as<float>((bits << Nuclides::dropped_bits) + (lowest_exponent << 23));
  SideStream random(seed);
  // Returns the end of the list if the uniform is past them all.
  const auto choose = [&](ProductList list, float left) MCSIM_LAMBDA {
    for (; list.count > 0; ++list.first, --list.count) {
      left -= nuclides.products[list.first].amount.template at<Math>(nuclides.numbers, incident);
      if (left < 0) break;
    }
    return list.first;
  };
  const ProductList delayed = reactions.delayed, prompt = reactions.prompt;
  const std::uint32_t none = delayed.first + delayed.count;
  const float uniform = random.uniform();
  std::uint32_t chosen = uniform < reactions.most_delayed ? choose(delayed, uniform) : none;
  if (chosen == none) chosen = choose({prompt.first, prompt.count - 1}, random.uniform());

  const Product& product = nuclides.products[chosen];
  const Emitted emitted =
      LawSampler<Math>(nuclides.distributions, nuclides.numbers, incident, random)
          .sample(nuclides.laws, product);
  return {clamp_energy(emitted.energy),
          product.mean_delay > 0 ? -product.mean_delay * Math::log(random.uniform()) : 0};
}

/// A nuclide that a neutron meets, and its cross sections there.
template <class Real>
struct Encounter {
  Word<Real> nuclide;
  Reading<Real> reading;
  /// The first three are always known. The others are known only if it `is_unresolved`, until
  /// `complete` has been called.
  Partials<Real> partials;
  Mask<Real> is_unresolved;

  /// `unresolved` has the lanes whose energy is in the range of their nuclide's probability tables.
  template <class Math>
  static MCSIM_INLINE Encounter of(const Nuclides& nuclides, Mask<Real> mask, Word<Real> nuclide,
                                   Mask<Real> unresolved, Real energy, Word<Real> ladder) {
    const Reading<Real> at = nuclides.cross_sections.at<Math>(mask, nuclide, energy);
    Encounter met{
        nuclide, at, {at.total, at.absorption, at.nu_fission, {}, {}}, mask && unresolved};
    if (!rarely(met.is_unresolved)) return met;
    const Reading<Real> smooth = at;
    Partials<Real> drawn = met.partials;
    for_each_lane(met.is_unresolved, [&](int lane) MCSIM_LAMBDA {
      set_record_in_lane(drawn, lane,
                         unresolved_partials<Math>(nuclides, lane_of(nuclide, lane),
                                                   record_in_lane<Reading<float>>(smooth, lane),
                                                   lane_of(energy, lane), lane_of(ladder, lane)));
    });
    met.partials = drawn;
    return met;
  }

  MCSIM_INLINE Detail<Real> complete(const Nuclides& nuclides, Mask<Real> mask) {
    const Detail<Real> detail = detail_at(mask, nuclides.details, reading);
    set(!is_unresolved, partials.fission, detail.fission);
    set(!is_unresolved, partials.elastic, detail.elastic);
    return detail;
  }
};

/// Gives the lanes of `mask` the frame of an elastic collision with a free atom.
template <class Math, class Real, class Draw>
MCSIM_INLINE void scatter_from_free(Mask<Real> mask, const Target<Real>& target, Real energy,
                                    Scattered<Real>& scattered, Draw draw) {
  const Vec3<Real> direction = scattered.axis;
  const Real speed = scattered.speed, share = Math::divide(splat<Real>(1.F), 1.F + target.mass);
  set(mask, scattered.drift, direction * (speed * share));
  set(mask, scattered.speed, speed * share * target.mass);
  mask = mask && energy < target.moves_below;
  if (!any(mask)) return;
  const Vec3<Real> own = free_target<Math>(mask, direction, speed, target.usual_speed, draw);
  const Vec3<Real> relative = direction * speed - own;
  const Real closing = Math::root(dot(relative, relative));
  set(mask, scattered.drift, along(own, relative, share));
  set(mask, scattered.speed, closing * share * target.mass);
  set(mask && closing > 0.F, scattered.axis, unit<Math>(relative));
}

/// Draws the scattering of the lanes of `mask`. `level` is even over the cross sections of their
/// scattering, the elastic first, and `uniform` is one more that is spare.
template <class Math, class Real, class Draw>
MCSIM_INLINE Scattered<Real> scatter(const Nuclides& nuclides, Mask<Real> mask,
                                     const Encounter<Real>& met, const Detail<Real>& detail,
                                     Real energy, const Vec3<Real>& direction, Real level,
                                     Real uniform, Draw draw) {
  const Target<Real> target = read_record<Real>(mask, nuclides.targets, met.nuclide);
  Scattered<Real> scattered{{}, direction, Math::root(energy), {}, {}};
  scattered.angles.first = target.first_angles + to_word(detail.row + uniform);

  const Mask<Real> is_inelastic = level > met.partials.elastic && energy >= target.inelastic_from;
  const Mask<Real> is_bound = energy < target.bound_below;
  if (const Mask<Real> free = mask && !is_inelastic && !is_bound; any(free))
    scatter_from_free<Math>(free, target, energy, scattered, draw);

  mask = mask && (is_inelastic || is_bound);
  if (!any(mask)) return scattered;
  const Vec3<Real> uniforms = draw(mask);
  const Mask<Real> keeps_energy = level < detail.bound_elastic;
  if (const Mask<Real> lanes = mask && !is_inelastic && !keeps_energy; any(lanes)) {
    scatter_from_bound<Math>(
        lanes, read_record<Real>(lanes, nuclides.bound_inelastic, target.bound),
        nuclides.distributions, nuclides.numbers, energy, detail.row, uniforms, scattered);
  }

  mask = mask && (is_inelastic || keeps_energy);
  if (!any(mask)) return scattered;
  // Copies, so that the originals can stay in registers.
  Scattered<Real> each = scattered;
  const Reading<Real> reading = met.reading;
  for_each_lane(mask && is_inelastic, [&](int lane) MCSIM_LAMBDA {
    set_record_in_lane(each, lane,
                       scatter_inelastically<Math>(nuclides, lane_of(met.nuclide, lane),
                                                   record_in_lane<Reading<float>>(reading, lane),
                                                   lane_of(energy, lane), lane_of(direction, lane),
                                                   lane_of(uniforms, lane)));
  });
  for_each_lane(mask && !is_inelastic, [&](int lane) MCSIM_LAMBDA {
    set_record_in_lane(
        each.angles, lane,
        bound_elastic_angles<Math>(nuclides, lane_of(target.bound, lane), lane_of(energy, lane),
                                   lane_of(detail.bound_elastic, lane), lane_of(uniforms, lane)));
  });
  return each;
}

}  // namespace mcsim::nuclear
