// What each score and each axis says of itself. The reader, the units of results, the schema and
// the manual's reference all take it from here.
#pragma once

#include <cstdint>

#include "core/kernel/math/features.hpp"

namespace mcsim {

/// The things that happen to a history, at which a tally can score. The two that happen at every
/// step come first.
enum class EventKind : std::uint32_t { flight, collision, birth, face, exit, end };
inline constexpr std::uint32_t event_kinds = 6, step_event_kinds = 2;

/// A set of kinds of event, as bits.
namespace events {
constexpr std::uint32_t only(EventKind kind) { return 1U << static_cast<int>(kind); }
inline constexpr std::uint32_t all = (1U << event_kinds) - 1;
}  // namespace events

/// The most axes that a tally may have.
inline constexpr std::uint32_t max_filters = 8;

/// What X-ray tallies may add up, since there a weight is a share of the launched energy.
enum class Counting { energy_only, energy_by_default, particles_by_default, particles_only };

/// The function of energy that a flight's path is multiplied by: the tally's own response, or the
/// medium's cross section for a reaction, or its coefficient of energy transfer, for a unit length
/// or by mass.
enum class Folding { none, response, reaction, transfer, mass_transfer };

/// What a score is a mean over, if it is a dose.
enum class Averaging { none, by_mass, by_volume };

struct ScoreInfo {
  const char* name;
  const char* description;
  EventKind event;  ///< A score at a flight is for each unit of its length.
  std::uint32_t particles = particles::all;
  /// The score is a weight times a length to this power, beside the length of a flight.
  int length_power = 0;
  Counting counting = Counting::energy_only;
  /// It lies from 0 to the weight, which lets kernels add it in 32 bits. Others may have any size
  /// and sign.
  bool is_bounded = false;
  /// It is counted in whole quanta of 2 to this power. A score at a flight gets a quantum that
  /// suits the scenario's lengths instead.
  int quantum_exponent = -30;
  /// It is scored only while detected histories are replayed, for a pair of source and detector.
  bool is_replayed = false;
  /// It is scored at exits by faces of any slope. So it has bins of z but not of angle, and counts
  /// in the bin that the history came from.
  bool is_at_any_face = false;
  /// It is scored for each detector that takes a history, and only by a Meter.
  bool is_by_detector = false;
  Folding folding = Folding::none;
  Averaging averaging = Averaging::none;
  /// It has an estimator of its own in place of an event, and no axes of position or direction.
  bool is_apart = false;
};

constexpr bool has_choice_of_counts(const ScoreInfo& score) {
  return score.counting == Counting::energy_by_default ||
         score.counting == Counting::particles_by_default;
}

struct AxisInfo {
  /// What a coordinate is. Kernels see an angle as its versine, 1 - cos, and an azimuth in
  /// `quarter_turns`. Those from `material` on
  /// have a bin for each of their kind, and no edges.
  enum class Quantity {
    length,
    time,
    angle,
    azimuth,
    energy,
    number,
    material,
    group,
    region,
    element,
    band
  };
  /// What a bin's score is divided by.
  enum class Size { one, width, ring_area, solid_angle };

  const char* name;
  const char* description;
  int rank;  ///< A result's axes are in the order of their ranks.
  Quantity quantity;
  Size size = Size::width;
  std::uint32_t particles = particles::all;
  std::uint32_t events = events::all;
  bool may_be_negative = false;
  double greatest = 0;  ///< No edge may be greater, unless this is 0.
  int coordinate = -1;  ///< 0, 1 or 2 if it is x, y or z.
};

/// A list of scores or of axes, which are numbered by their places in it.
template <class Info, class... Rows>
struct TypeTable {
  static constexpr std::uint32_t size = sizeof...(Rows);

  static constexpr Info info(std::uint32_t number) {
    const Info all[] = {Rows::info...};
    return all[number];
  }

  /// Calls `work(Row{})` for row `number`, which must be one whose bit is in `Candidates`. The
  /// others are not compiled, and a lone candidate costs no comparison.
  template <std::uint64_t Candidates, class Work>
  static MCSIM_INLINE void visit(std::uint32_t number, Work work) {
    visit_from<Candidates, 0, Work, Rows...>(number, work);
  }

 private:
  static_assert(size <= 64);

  template <std::uint64_t Candidates, std::uint32_t Number, class Work, class Row, class... Rest>
  static MCSIM_INLINE void visit_from([[maybe_unused]] std::uint32_t number, Work& work) {
    if constexpr (Candidates % 2 == 1) {
      if (Candidates == 1 || number == Number) return work(Row{});
    }
    if constexpr (Candidates > 1)
      visit_from<Candidates / 2, Number + 1, Work, Rest...>(number, work);
  }
};

}  // namespace mcsim
