// Cases that differ only in absorption take one walk, through the least absorption that any of them
// has. Each then weighs a score by exp(-sum of its extra mua times the path in that material).
#pragma once

#include "core/kernel/math/arithmetic.hpp"
#include "core/kernel/tally/ledger.hpp"
#include "core/kernel/tally/summary.hpp"

namespace mcsim {

/// A run that shares no paths has one case, and no material that varies.
struct SharedPaths {
  static constexpr std::uint32_t most_varied = 8;

  std::uint32_t cases, bins_per_case;
  std::uint32_t varied_count;
  std::uint32_t varied[most_varied];  ///< Materials.
  const float* extra_mua;             ///< By case, and then for each of those.
};

/// The optical depth that each case adds to the walk's, at one event.
template <class Real>
class ExtraDepths {
 public:
  /// Without `is_shared` a compiled kernel has no code for any of this.
  MCSIM_INLINE ExtraDepths(const SharedPaths& shared, bool is_shared, Mask<Real> mask,
                           const Past<Real>& past)
      : shared_(shared), is_shared_(is_shared), material_(past.material) {
    for_each_varied([&](std::uint32_t place) MCSIM_LAMBDA {
      paths_[place] = past.of(mask, ledger::path, shared.varied[place]);
    });
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t cases() const { return is_shared_ ? shared_.cases : 1; }
  [[nodiscard]] MCSIM_INLINE std::uint32_t offset(std::uint32_t number) const {
    return number * shared_.bins_per_case;
  }

  [[nodiscard]] MCSIM_INLINE Real depth(std::uint32_t number) const {
    Real sum{};
    for_each_varied([&](std::uint32_t place) MCSIM_LAMBDA {
      sum = fma(paths_[place], shared_.extra_mua[number * shared_.varied_count + place], sum);
    });
    return sum;
  }

  /// What is left of the walk's `weight` in a case.
  [[nodiscard]] MCSIM_INLINE Real weigh(std::uint32_t number, Real weight) const {
    return is_shared_ ? weight * transmission(depth(number)) : weight;
  }

  /// In the present material.
  [[nodiscard]] MCSIM_INLINE Real extra_mua(std::uint32_t number) const {
    Real extra{};
    for_each_varied([&](std::uint32_t place) MCSIM_LAMBDA {
      set(material_ == shared_.varied[place], extra,
          shared_.extra_mua[number * shared_.varied_count + place]);
    });
    return extra;
  }

 private:
  template <class Work>
  MCSIM_INLINE void for_each_varied(Work work) const {
    if (!is_shared_) return;
    work(0);
    if (shared_.varied_count == 1) return;
    for_each_constant<SharedPaths::most_varied - 1>([&](auto place) MCSIM_LAMBDA {
      if (place.value + 1 < shared_.varied_count) work(place.value + 1);
    });
  }

  const SharedPaths& shared_;
  bool is_shared_;
  Word<Real> material_;
  Real paths_[SharedPaths::most_varied]{};
};

/// An entry for the summary of every case.
template <class Real>
struct SharedCount {
  Word<Real> batch_offset, bin;
  Real weight;
  Real absorbed;  ///< Quanta that the walk itself has absorbed.
  Real rounding;
  /// The bin is a term of the balance, so what a case lacks of the weight has been absorbed.
  bool is_in_balance;
};

template <class Real, class Sink>
MCSIM_APART void count_in_every_case(const SharedPaths& shared, Sink sink, Mask<Real> mask,
                                     const Past<Real>& past, const SharedCount<Real>& count) {
  const ExtraDepths<Real> depths(shared, true, mask, past);
  const Real quanta = count.weight * summary::quanta_per_weight;
  for (std::uint32_t number = 0; number < shared.cases; ++number) {
    const Word<Real> offset = count.batch_offset + depths.offset(number);
    const Real depth = depths.depth(number), kept = transmission(depth);
    sink.add_floor(mask && quanta != 0.F, offset + count.bin, fma(quanta, kept, count.rounding));
    if (!count.is_in_balance) continue;
    const Real taken = depth < 0x1p-9F ? depth * fma(depth, -0.5F, 1.F) : 1.F - kept;
    sink.add_floor(mask, offset + summary::absorbed,
                   fma(quanta, taken, count.absorbed) + count.rounding);
  }
}

}  // namespace mcsim
