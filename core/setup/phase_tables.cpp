#include "core/setup/phase_tables.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/data/alias_table.hpp"

namespace mcsim {
namespace {

static_assert(PhaseSteps::count == phase_slots);

void add_phase_slots(const PhaseSteps& steps, const std::vector<Alias>& aliases,
                     std::vector<PhaseSlot>& slots) {
  const auto slope = [&](std::uint32_t step, double part) {
    return part > 1e-9 ? narrow((steps.edges[step + 1] - steps.edges[step]) / part) : 0;
  };
  std::uint32_t step = 0;
  for (const auto& [keep, other] : aliases) {
    slots.push_back({narrow(keep), narrow(steps.edges[step]), slope(step, keep),
                     narrow(steps.edges[other]), slope(other, 1 - keep)});
    ++step;
  }
}

/// Removes the bias that single precision gives to the choice between a slot's two steps.
///
/// A kernel multiplies a uniform by the number of slots. The whole part picks the slot, and the
/// fraction is compared with its `split`. In the last slots that fraction is a multiple of 2^-14,
/// so the first step would win too often, by half of that on average. This shows in the rare steps
/// of backscatter. So each split is put midway between two possible fractions, where its chance is
/// exact, and the error of that rounding is carried on to the next slot.
void remove_rounding_bias(std::span<PhaseSlot> slots) {
  constexpr std::size_t first_coarse_slot = 4;
  double carried = 0;
  for (std::size_t number = first_coarse_slot; number < slots.size(); ++number) {
    PhaseSlot& slot = slots[number];
    if (slot.split <= 0 || slot.split >= 1) continue;
    const double spacing = std::ldexp(1.0, std::ilogb(static_cast<double>(number)) - 23);
    const double chance = std::max(std::round((slot.split + carried) / spacing), 0.0) * spacing;
    carried += slot.split - chance;
    // The first step's angles are spread over the fractions that now lead to it.
    if (chance > 0) slot.first_slope *= narrow(slot.split / chance);
    slot.split = narrow(chance - spacing / 2);
  }
}

/// See `tabulated_density` for the layout.
void add_phase_densities(const PhaseSteps& steps, std::vector<float>& densities) {
  if (densities.empty()) {
    for (std::uint32_t step = 0; step < phase_slots; ++step)
      densities.push_back(narrow(steps.edges[step]));
  }
  for (std::uint32_t step = 0; step < phase_slots; ++step) {
    const double solid_angle = two_pi * (steps.edges[step + 1] - steps.edges[step]);
    densities.push_back(narrow(steps.shares[step] / solid_angle));
  }
}

}  // namespace

std::optional<float> PhaseTables::add(const Phase& phase) {
  if (std::holds_alternative<HenyeyGreenstein>(phase)) return std::nullopt;
  const auto* mie = std::get_if<Mie>(&phase);
  const void* identity = &phase;
  if (mie != nullptr && mie->table) identity = mie->table.get();
  const auto [entry, is_new] = numbers_.try_emplace(identity, numbers_.size());
  if (is_new) tabulate(phase);
  return OpticalMedium<float>::first_table + static_cast<float>(entry->second);
}

void PhaseTables::keep(Optical& optical, TableStore& store) const {
  optical.phase_tables = store.keep(slots_);
  optical.phase_densities = store.keep(densities_);
  // For spheres f44 equals f33, and needs no table.
  const bool needs_f44 = !std::ranges::equal(f44_, entries_, {}, {}, &MatrixEntry<float>::f33);
  optical.matrices = {store.keep(entries_), needs_f44 ? store.keep(f44_) : nullptr};
}

void PhaseTables::tabulate(const Phase& phase) {
  const PhaseSteps steps = phase_steps(phase);
  const std::vector<Alias> aliases = alias_table(steps.shares);
  add_phase_slots(steps, aliases, slots_);
  remove_rounding_bias(std::span(slots_).last(phase_slots));
  add_phase_densities(steps, densities_);
  if (!with_matrices_) return;
  const std::vector<MatrixRatios> matrix = phase_matrix(phase);
  for (std::uint32_t slot = 0; slot < phase_slots; ++slot) {
    for (const std::uint32_t step : {slot, aliases[slot].other}) {
      const auto& [f12, f22, f33, f34, f44] = matrix[step];
      entries_.push_back({narrow(f12), narrow(f22), narrow(f33), narrow(f34)});
      f44_.push_back(narrow(f44));
    }
  }
}

}  // namespace mcsim
