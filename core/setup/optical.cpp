#include "core/data/alias_table.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

static_assert(PhaseSteps::count == phase_slots);

void add_phase_slots(const PhaseSteps& steps, std::vector<PhaseSlot>& slots) {
  const auto slope = [&](std::uint32_t step, double part) {
    return part > 1e-9 ? narrow((steps.edges[step + 1] - steps.edges[step]) / part) : 0;
  };
  std::uint32_t step = 0;
  for (const auto& [keep, other] : alias_table(steps.shares)) {
    slots.push_back({narrow(keep), narrow(steps.edges[step]), slope(step, keep),
                     narrow(steps.edges[other]), slope(other, 1 - keep)});
    ++step;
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

Optical make_optical(const Scenario& scenario, const Media& media, TableStore& store) {
  std::vector<PhaseSlot> slots;
  std::vector<float> densities;
  std::vector<std::optional<float>> table_of(scenario.materials.size() + 1);
  for (std::size_t i = 0; i < scenario.materials.size(); ++i) {
    const Phase& phase = scenario.materials[i].phase;
    if (std::holds_alternative<HenyeyGreenstein>(phase)) continue;
    const std::size_t number = slots.size() / phase_slots;
    table_of[i] = OpticalMedium<float>::first_table + static_cast<float>(number);
    const PhaseSteps steps = phase_steps(phase);
    add_phase_slots(steps, slots);
    add_phase_densities(steps, densities);
  }

  std::vector<OpticalMedium<float>> views;
  views.reserve(media.size());
  for (const auto& [material, mua, mus, g, n, density, region] : media) {
    const double attenuation = double{mua} + mus;
    const bool clear = attenuation < 1 / endless;
    views.push_back({.attenuation = clear ? 0 : narrow(attenuation),
                     .free_path = clear ? endless : narrow(1 / attenuation),
                     .slowness = narrow(n / speed_of_light(scenario)),
                     .index = scenario.geometry.fresnel ? n : 1,
                     .absorbed_share = clear ? 0 : narrow(mua / attenuation),
                     .g_or_table = table_of[material].value_or(g)});
  }
  auto majorant = static_cast<std::uint32_t>(scenario.materials.size());
  if (tracks_by_woodcock(scenario)) {
    const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
    for (std::uint32_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i] && views[i].attenuation > views[majorant].attenuation) majorant = i;
    }
  }
  return {store.keep(views), store.keep(slots), store.keep(densities), majorant};
}

}  // namespace mcsim
