// The branches of a history that wait their turn: copies from splitting, neutrons from fission,
// and light that has excited a dye.
// They run one after another in the history's own lane and on its own stream, last in, first out.
#pragma once

#include "core/kernel/math/assert.hpp"
#include "core/kernel/transport/description.hpp"

namespace mcsim {

/// Where a secondary takes up its way.
namespace origin {
inline constexpr std::uint32_t flight = 0;
inline constexpr std::uint32_t collision = 1;  ///< It is about to collide.
/// Its direction and energy are yet to be drawn. The fission's parent is added to this.
inline constexpr std::uint32_t fission = 2;
}  // namespace origin

template <class Real, class State>
struct Secondary {
  Word<Real> copies, origin;
  State state;
};

/// Each lane's stack of secondaries. The entries are in the back end's memory.
template <class Real, class State>
class SecondaryStack {
 public:
  using Entry = Secondary<Real, State>;
  /// A Lineage has one more word beside each entry.
  static constexpr std::uint32_t entry_words = sizeof(Entry) / sizeof(Real),
                                 level_words = entry_words + 1;

  MCSIM_INLINE void begin(Mask<Real> mask) {
    set(mask, depth_, 0U);
    set(mask, pushes_, 0U);
    set(mask, pops_, 0U);
  }

  [[nodiscard]] MCSIM_INLINE Word<Real> depth() const { return depth_; }
  [[nodiscard]] MCSIM_INLINE Word<Real> pushes() const { return pushes_; }
  /// This is also the number of the branch that is running.
  [[nodiscard]] MCSIM_INLINE Word<Real> pops() const { return pops_; }
  MCSIM_INLINE void clear(Mask<Real> mask) { set(mask, depth_, 0U); }

  template <class Sink>
  MCSIM_INLINE void push(Sink& sink, Mask<Real> mask, const Entry& entry) {
    MCSIM_ASSERT(mask, depth_ < sink.stacks().depth && entry.copies > 0U);
    const auto words = bits_as<Words>(entry);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const level = level_at(sink, lane, lane_of(depth_, lane));
      for (unsigned i = 0; i < entry_words; ++i) level[i] = lane_of(words.of[i], lane);
    });
    set(mask, depth_, depth_ + 1U);
    set(mask, pushes_, pushes_ + 1U);
  }

  /// Takes one copy of the latest entry.
  template <class Sink>
  MCSIM_INLINE Entry pop(Sink& sink, Mask<Real> mask) {
    MCSIM_ASSERT(mask, depth_ > 0U);
    Words words{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const level = level_at(sink, lane, lane_of(depth_, lane) - 1);
      for (unsigned i = 0; i < entry_words; ++i) set_lane(words.of[i], lane, level[i]);
      --level[0];
    });
    const auto entry = bits_as<Entry>(words);
    set(mask && entry.copies == 1U, depth_, depth_ - 1U);
    set(mask, pops_, pops_ + 1U);
    return entry;
  }

  template <class Sink>
  static MCSIM_INLINE std::uint32_t* level_at(Sink& sink, int lane, std::uint32_t level) {
    const std::uint64_t stack = sink.first_lane() + lane;
    return sink.stacks().words +
           (stack * sink.stacks().depth + level) * (level_words + sink.stacks().light_words);
  }

  /// Keeps a LightState beside the entry that has made the stack `depth` deep.
  template <class Sink, class Light>
  static MCSIM_APART void save(Sink sink, Mask<Real> mask, Word<Real> depth, const Light& light) {
    const auto words = bits_as<WordsOf<Light>>(light);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* room = level_at(sink, lane, lane_of(depth, lane) - 1) + level_words;
      for (const Word<Real>& word : words.of) *room++ = lane_of(word, lane);
    });
  }

  /// Returns `light`, with what `save` kept in the lanes of `mask`.
  template <class Sink, class Light>
  static MCSIM_APART Light restored(Sink sink, Mask<Real> mask, Word<Real> depth,
                                    const Light& light) {
    auto words = bits_as<WordsOf<Light>>(light);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t* room = level_at(sink, lane, lane_of(depth, lane) - 1) + level_words;
      for (Word<Real>& word : words.of) set_lane(word, lane, *room++);
    });
    return bits_as<Light>(words);
  }

 private:
  template <class Record>
  struct WordsOf {
    Word<Real> of[sizeof(Record) / sizeof(Real)];
  };
  using Words = WordsOf<Entry>;

  Word<Real> depth_, pushes_, pops_;
};

/// Tells, in the replay of a history that branches, which flights lead to the detected branch.
///
/// A flight leads to it unless an entry that is on the stack during that flight is popped before
/// the branch starts, or to start it. That is not known at the time, so the history first runs as
/// far as that branch in a rehearsal, which notes the last pop at each level of the stack.
template <class Real, class Stack>
class Lineage {
 public:
  /// Starts a rehearsal if the branch is not the first, or else the run that is scored.
  MCSIM_INLINE void begin(Mask<Real> mask, Word<Real> detected_branch) {
    const Mask<Real> is_new = mask && !is_rehearsed();
    set(is_new, levels_seen_, 0U);
    set(mask, phase_, on_path);
    set(is_new && detected_branch > 0U, phase_, rehearsing);
  }

  [[nodiscard]] MCSIM_INLINE Mask<Real> is_on_path() const { return phase_ == on_path; }
  /// Such a lane must start its history again.
  [[nodiscard]] MCSIM_INLINE Mask<Real> is_rehearsed() const { return phase_ == rehearsed; }

  template <class Sink>
  MCSIM_INLINE void note_push(Sink& sink, Mask<Real> mask, const Stack& stack) {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t level = lane_of(stack.depth(), lane) - 1;
      std::uint32_t& last = last_pop(sink, lane, level);
      if (level == lane_of(levels_seen_, lane)) {
        last = 0;
        set_lane(levels_seen_, lane, level + 1);
      }
      // From here on it stands for the levels beneath it too.
      if (level > 0 && lane_of(phase_, lane) != rehearsing)
        last = greater(last, last_pop(sink, lane, level - 1));
      update(sink, lane, stack);
    });
  }

  /// `old_depth` is the stack's before the pop.
  template <class Sink>
  MCSIM_INLINE void note_pop(Sink& sink, Mask<Real> mask, const Stack& stack, Word<Real> old_depth,
                             Word<Real> detected_branch) {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      if (lane_of(phase_, lane) == rehearsing)
        last_pop(sink, lane, lane_of(old_depth, lane) - 1) = lane_of(stack.pops(), lane);
      update(sink, lane, stack);
    });
    set(mask && phase_ == rehearsing && stack.pops() == detected_branch, phase_, rehearsed);
  }

 private:
  static constexpr std::uint32_t on_path = 0, off_path = 1, rehearsing = 2, rehearsed = 3;

  template <class Sink>
  static MCSIM_INLINE std::uint32_t& last_pop(Sink& sink, int lane, std::uint32_t level) {
    return Stack::level_at(sink, lane, level)[Stack::entry_words];
  }

  template <class Sink>
  MCSIM_INLINE void update(Sink& sink, int lane, const Stack& stack) {
    if (lane_of(phase_, lane) == rehearsing) return;
    const std::uint32_t depth = lane_of(stack.depth(), lane);
    const bool leads = depth == 0 || last_pop(sink, lane, depth - 1) <= lane_of(stack.pops(), lane);
    set_lane(phase_, lane, leads ? +on_path : +off_path);
  }

  Word<Real> phase_, levels_seen_;
};

}  // namespace mcsim
