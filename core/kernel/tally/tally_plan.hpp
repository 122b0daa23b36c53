// What a kernel knows of its tallies when it is compiled.
#pragma once

#include "core/kernel/tally/scores.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

/// Says that a kernel reads the forms of its tallies at run time. A kernel that knows them has a
/// type with the same members in its place.
struct AnyTallies {
  static constexpr bool are_known = false;
  static constexpr std::uint32_t count(EventKind /*kind*/) { return 0; }
  static constexpr TallyForm form(EventKind /*kind*/, std::uint32_t /*number*/) { return {}; }
};

/// Which code and state a kernel needs for its tallies, and the loop over them.
///
/// All the lanes of a warp may add to the one bin of a tally by material at every step, and would
/// have to take turns. So a kernel that knows such a tally keeps its score in a register until the
/// history leaves the region. Sums of whole numbers come out the same either way.
template <class Description>
class TallyPlan {
  using Known = typename Description::Tallies;

  /// The registers that are taken by the held tallies before this one, counting through all kinds.
  static constexpr std::uint32_t registers_before(std::uint32_t held) {
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < held && !Description::may_use(feature::woodcock); ++i) {
      const auto kind = static_cast<EventKind>(i / Tallies::held_count);
      const std::uint32_t number = i % Tallies::held_count;
      if (number < Known::count(kind) && Known::form(kind, number).is_by_region) ++count;
    }
    return count;
  }
  static constexpr std::uint32_t register_of(EventKind kind, std::uint32_t number) {
    const std::uint32_t held = static_cast<std::uint32_t>(kind) * Tallies::held_count + number;
    return registers_before(held + 1) != registers_before(held) ? registers_before(held)
                                                                : no_register;
  }
  /// Whether `test(form)` may hold for a tally of this kind of event.
  template <class Test>
  static constexpr bool may_have(EventKind kind, Test test) {
    bool may = !Known::are_known && Description::may_use(feature::step_tallies);
    for (std::uint32_t number = 0; number != Known::count(kind); ++number)
      may = may || test(Known::form(kind, number));
    return may;
  }

 public:
  static constexpr std::uint32_t no_register = ~0U;
  static constexpr std::uint32_t register_count =
      registers_before(step_event_kinds * Tallies::held_count);

  static constexpr bool is_light = Description::particle == Particle::optical;
  static constexpr bool is_stack = Description::Geometry::is_stack;
  static constexpr bool samples_flights =
      may_have(EventKind::flight, [](TallyForm /*form*/) { return true; });
  /// Whether flights may be scored elsewhere than along their path. See Estimators.
  static constexpr bool samples_reach = !is_stack && Description::knows_reach;
  static constexpr bool has_likely_ends =
      samples_reach &&
      may_have(EventKind::flight, [](TallyForm form) { return form.estimators.takes_likely_ends; });
  static constexpr bool spreads =
      is_light && is_stack &&
      may_have(EventKind::collision, [](TallyForm form) { return form.estimators.is_spread; });
  /// Whether a DenseRun can score all the tallies, in some medium.
  static constexpr bool allows_dense_runs =
      samples_reach && !may_have(EventKind::flight, [](TallyForm form) {
        return !form.is_by_region && !form.estimators.samples_collisions;
      });
  /// The rows of Scores that this kind of event may need, as bits.
  template <EventKind Kind>
  static constexpr std::uint64_t scores = Kind != EventKind::flight || samples_flights
                                              ? scores_at(Kind, Description::particle)
                                              : 0;

  /// Calls `work(form, tally, Constant<its register>)`. If forms are read at run time, there must
  /// be at least one tally. With `HasOnlyMap`, that one is known to be a map as MCML has.
  template <EventKind Kind, bool HasOnlyMap = false, class Work>
  static MCSIM_INLINE void for_each(const Tallies& tallies, Work work) {
    constexpr auto kind = static_cast<std::uint32_t>(Kind);
    constexpr bool has_held = kind < step_event_kinds;
    const Tallies::List& list = tallies.lists[kind];
    if constexpr (Known::are_known) {
      constexpr std::uint32_t count = Known::count(Kind);
      for_each_constant<count>([&](auto constant) MCSIM_LAMBDA {
        constexpr std::uint32_t number = decltype(constant)::value;
        constexpr TallyForm form = Known::form(Kind, number);
        if constexpr (has_held && number < Tallies::held_count) {
          work(form, tallies.held[kind][number], Constant<register_of(Kind, number)>{});
        } else {
          work(form, list.all[number], Constant<no_register>{});
        }
      });
    } else if constexpr (HasOnlyMap) {
      TallyForm form = tallies.held[kind][0].form;
      form.layout = Layout::even_zr;
      form.is_bounded = true;
      form.estimators.is_spread = false;
      work(form, tallies.held[kind][0], Constant<no_register>{});
    } else {
      if constexpr (has_held)
        work(tallies.held[kind][0].form, tallies.held[kind][0], Constant<no_register>{});
      for (std::uint32_t number = has_held ? 1 : 0; number < list.count; ++number)
        work(list.all[number].form, list.all[number], Constant<no_register>{});
    }
  }
};

}  // namespace mcsim
