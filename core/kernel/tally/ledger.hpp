// What a history has met in each material, from its source to the running branch.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// A ledger's columns. Only a whole one has more than the first.
namespace ledger {
inline constexpr std::uint32_t path = 0, collisions = 1;
/// The momentum transfer, which is the sum of 1 - cos over collisions.
inline constexpr std::uint32_t transfer = 2;
inline constexpr std::uint32_t scattering_length = 3;  ///< The sum of 1 / mus over collisions.
inline constexpr std::uint32_t columns = 4;
}  // namespace ledger

/// How one lane's PathLedger and Trails lie in the back end's memory. First come rows, each with
/// the columns of every material: one for the running branch, and one for each level of the stack
/// of secondaries. Then come the samples of each Trail, each with its bin in every pair tally.
struct TrailLayout {
  static constexpr std::uint32_t most_samples = 1024;
  /// A row on the stack ends with the members of the PathLedger and of two Trails at the time.
  static constexpr std::uint32_t words_of_each = 3, saved_words = 3 * words_of_each;

  std::uint32_t materials;  ///< 0 if histories keep no ledger.
  std::uint32_t cells;      ///< The words in a row.
  std::uint32_t pair_tallies, trails;
  const std::uint32_t* material_of;  ///< By medium.
  float spacing;                     ///< The distance between a Trail's samples.

  [[nodiscard]] MCSIM_INLINE std::uint32_t row(std::uint32_t number) const {
    return number * (cells + saved_words);
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t first_sample(std::uint32_t stack_depth,
                                                        std::uint32_t trail) const {
    return row(stack_depth + 1) + trail * most_samples * pair_tallies;
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t words(std::uint32_t stack_depth) const {
    return first_sample(stack_depth, trails);
  }

  template <class Sink>
  [[nodiscard]] MCSIM_INLINE std::uint32_t* memory(Sink& sink, int lane) const {
    const std::uint64_t number = sink.first_lane() + lane;
    return sink.stacks().trails + number * words(sink.stacks().depth);
  }
};

/// A ledger as it stands at one event.
template <class Real>
struct Past {
  const std::uint32_t* words;
  std::uint32_t materials;
  Word<Real> start;     ///< Where each lane's words begin.
  Word<Real> material;  ///< The present one.
  Real unwritten[ledger::columns];

  [[nodiscard]] MCSIM_INLINE Real of(Mask<Real> mask, std::uint32_t column,
                                     std::uint32_t wanted) const {
    Word<Real> written{};
    gather(mask, written, words, start + (column * materials + wanted));
    return bits_as<Real>(written) + (material == wanted ? unwritten[column] : Real{});
  }
};

/// The sums for the present medium stay in registers, and go to memory when the history leaves it.
template <class Real, bool MayBeWhole>
class PathLedger {
 public:
  template <class Sink>
  MCSIM_INLINE void begin(const TrailLayout& layout, Sink& sink, Mask<Real> mask) {
    clear(mask);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const cells = layout.memory(sink, lane);
      for (std::uint32_t i = 0; i < layout.cells; ++i) cells[i] = 0;
    });
  }

  /// `length` is 0 in the lanes that do not fly.
  MCSIM_INLINE void flight(Real length) { unwritten_[ledger::path] += length; }

  MCSIM_INLINE void collision(Mask<Real> mask, Real versine) {
    set(mask, unwritten_[ledger::collisions], unwritten_[ledger::collisions] + 1.F);
    set(mask, unwritten_[ledger::transfer], unwritten_[ledger::transfer] + versine);
  }

  /// `scattering_length` is that of the present medium.
  template <class Sink>
  [[nodiscard]] MCSIM_INLINE Past<Real> past(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                                             Word<Real> medium, Real scattering_length) const {
    Past<Real> past{layout.memory(sink, 0),
                    layout.materials,
                    Word<Real>{},
                    Word<Real>{},
                    {unwritten_[ledger::path]}};
    for (int lane = 1; lane < lane_count<Real>; ++lane)
      set_lane(past.start, lane, lane * layout.words(sink.stacks().depth));
    gather(mask, past.material, layout.material_of, medium);
    if constexpr (MayBeWhole) {
      past.unwritten[ledger::collisions] = unwritten_[ledger::collisions];
      past.unwritten[ledger::transfer] = unwritten_[ledger::transfer];
      past.unwritten[ledger::scattering_length] =
          unwritten_[ledger::collisions] * scattering_length;
    }
    return past;
  }

  template <class Sink>
  MCSIM_INLINE void leave_medium(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                                 Word<Real> medium, [[maybe_unused]] Real scattering_length) {
    for_each_lane(mask && unwritten_[ledger::path] > 0.F, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* cell = layout.memory(sink, lane) + layout.material_of[lane_of(medium, lane)];
      const auto add = [&](Real amount) MCSIM_LAMBDA {
        *cell = bits_as<std::uint32_t>(bits_as<float>(*cell) + lane_of(amount, lane));
        cell += layout.materials;
      };
      add(unwritten_[ledger::path]);
      if constexpr (MayBeWhole) {
        if (layout.cells == layout.materials) return;
        add(unwritten_[ledger::collisions]);
        add(unwritten_[ledger::transfer]);
        add(unwritten_[ledger::collisions] * scattering_length);
      }
    });
    clear(mask);
  }

  /// Saves it for the secondaries that have made the stack `depth` deep.
  template <class Sink>
  MCSIM_INLINE void save(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                         Word<Real> depth) const {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const cells = layout.memory(sink, lane);
      std::uint32_t* row = cells + layout.row(lane_of(depth, lane));
      for (std::uint32_t i = 0; i < layout.cells; ++i) *row++ = cells[i];
      for (const Real& sum : unwritten_) *row++ = bits_as<std::uint32_t>(lane_of(sum, lane));
    });
  }

  /// Goes back to what `save` kept.
  template <class Sink>
  MCSIM_INLINE void restore(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                            Word<Real> depth) {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const cells = layout.memory(sink, lane);
      const std::uint32_t* row = cells + layout.row(lane_of(depth, lane));
      for (std::uint32_t i = 0; i < layout.cells; ++i) cells[i] = *row++;
      for (Real& sum : unwritten_) set_lane(sum, lane, bits_as<float>(*row++));
    });
  }

 private:
  MCSIM_INLINE void clear(Mask<Real> mask) {
    for (Real& sum : unwritten_) set(mask, sum, 0.F);
  }

  Real unwritten_[MayBeWhole ? TrailLayout::words_of_each : 1];
};

}  // namespace mcsim
