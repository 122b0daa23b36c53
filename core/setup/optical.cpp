#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "core/data/alias_table.hpp"
#include "core/scenario/bands.hpp"
#include "core/setup/property_maps.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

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

/// A kernel's uniform is a float, so its place within a slot lies on a grid as coarse as 2^-14. A
/// `split` then gives its first step half a cell too much on average, which shows in the rare steps
/// of backscatter. This puts each between two places, and carries what that rounds off to the next.
void fit_splits_to_floats(std::span<PhaseSlot> slots) {
  double owed = 0;
  for (std::size_t number = 0; number < slots.size(); ++number) {
    PhaseSlot& slot = slots[number];
    if (number < 4 || slot.split <= 0 || slot.split >= 1) continue;
    const double cell = std::ldexp(1.0, std::ilogb(static_cast<double>(number)) - 23);
    const double cells = std::max(std::round((slot.split + owed) / cell), 0.0);
    owed += slot.split - cells * cell;
    // The step is spread over the places that now lead to it.
    if (cells > 0) slot.first_slope *= narrow(slot.split / (cells * cell));
    slot.split = narrow((cells - 0.5) * cell);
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

/// The phase tables of all materials and bands. Those that are the same are kept once.
class PhaseTables {
 public:
  explicit PhaseTables(bool with_matrices) : with_matrices_(with_matrices) {}

  /// Returns OpticalMedium::g_or_table, or nothing for Henyey and Greenstein's function.
  std::optional<float> add(const Phase& phase) {
    if (std::holds_alternative<HenyeyGreenstein>(phase)) return std::nullopt;
    const auto* mie = std::get_if<Mie>(&phase);
    const void* identity = &phase;
    if (mie != nullptr && mie->table) identity = mie->table.get();
    const auto [entry, is_new] = numbers_.try_emplace(identity, numbers_.size());
    if (is_new) tabulate(phase);
    return OpticalMedium<float>::first_table + static_cast<float>(entry->second);
  }

  void keep(Optical& optical, TableStore& store) const {
    optical.phase_tables = store.keep(slots_);
    optical.phase_densities = store.keep(densities_);
    const bool are_as_spheres =
        std::ranges::equal(f44_, entries_, {}, {}, &MatrixEntry<float>::f33);
    optical.matrices = {store.keep(entries_), are_as_spheres ? nullptr : store.keep(f44_)};
  }

 private:
  void tabulate(const Phase& phase) {
    const PhaseSteps steps = phase_steps(phase);
    const std::vector<Alias> aliases = alias_table(steps.shares);
    add_phase_slots(steps, aliases, slots_);
    // Other tables keep the bits that their seeds have given.
    if (with_matrices_ || std::holds_alternative<Mie>(phase))
      fit_splits_to_floats(std::span(slots_).last(phase_slots));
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

  bool with_matrices_;
  std::map<const void*, std::size_t> numbers_;
  std::vector<PhaseSlot> slots_;
  std::vector<float> densities_, f44_;
  std::vector<MatrixEntry<float>> entries_;
};

/// For each material, and then vacuum.
std::vector<std::optional<float>> tables_in_band(const Scenario& scenario, std::uint32_t band,
                                                 PhaseTables& tables) {
  std::vector<std::optional<float>> found;
  for (const Material& material : scenario.materials) {
    const std::shared_ptr<const Phase> other = optics_in_band(material, band).phase;
    found.push_back(tables.add(other ? *other : material.phase));
  }
  found.emplace_back();
  return found;
}

OpticalMedium<float> optical_view(const Scenario& scenario, const HostMedium& medium,
                                  std::optional<float> table) {
  const double attenuation = double{medium.mua} + medium.mus;
  const bool clear = attenuation < 1 / endless;
  return {.attenuation = clear ? 0 : narrow(attenuation),
          .free_path = clear ? endless : narrow(1 / attenuation),
          .slowness = narrow(medium.n / speed_of_light(scenario)),
          .index = scenario.geometry.fresnel ? medium.n : 1,
          .absorbed_share = clear ? 0 : narrow(medium.mua / attenuation),
          .g_or_table = table.value_or(medium.g)};
}

std::vector<OpticAxis<float>> optic_axes(const Scenario& scenario, const Media& media) {
  const Frame frame = frame_of(scenario);
  std::vector<OpticAxis<float>> axes;
  for (std::uint32_t band = 0, bands = band_count(scenario); band < bands; ++band) {
    const double wavelength = band_wavelength(scenario, band) * 1e-6 / scenario.length_unit.in_mm;
    std::vector<OpticAxis<float>> by_material;
    for (const Material& material : scenario.materials) {
      const auto [delta_n, axis] = material.birefringence.value_or(Birefringence{});
      by_material.push_back({narrow(frame.vector(normalised(axis))), narrow(delta_n / wavelength)});
    }
    by_material.push_back({{1, 0, 0}, 0});
    for (const HostMedium& medium : media) axes.push_back(by_material[medium.material]);
  }
  return axes;
}

/// The dyes of all media, in one band after another.
class DyeTables {
 public:
  explicit DyeTables(const Scenario& scenario)
      : scenario_(scenario),
        size_(extent_of(scenario.geometry).whole),
        of_material_(scenario.materials.size() + 1) {
    for (std::size_t number = 0; number < scenario.materials.size(); ++number) {
      const std::optional<Fluorophore>& dye = scenario.materials[number].fluorophore;
      if (!dye) continue;
      of_material_[number] = {narrow(yield_in_bands(*dye)), narrow(dye->lifetime),
                              static_cast<std::uint32_t>(starts_.size())};
      add_starts(dye->shares);
    }
  }

  void add(const BandMedium& one) {
    Dye<float>& dye = all_.emplace_back(of_material_[one.medium.material]);
    dye.emission_rate *= one.dye_mua;
    if (dye.emission_rate > 0)
      brightest_ = std::max(brightest_, dye.emission_rate * std::min(1.0 / one.medium.mua, size_));
  }

  Dyes keep(std::size_t media, TableStore& store) const {
    const double weight =
        scenario_.emitted_weight > 0 ? scenario_.emitted_weight : 0x1p-20 * brightest_;
    return {store.keep(all_), store.keep(starts_), emitted_bands(scenario_),
            static_cast<std::uint32_t>(media), narrow(std::max(weight, 1e-25))};
  }

 private:
  /// Bands after the last that has a share start beyond every uniform.
  void add_starts(std::vector<double> shares) {
    if (std::accumulate(shares.begin(), shares.end(), 0.0) == 0) shares = {1};
    shares.resize(emitted_bands(scenario_));
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    double below = 0;
    for (const double share : shares) {
      starts_.push_back(below < total ? narrow(below / total) : 2);
      below += share;
    }
  }

  const Scenario& scenario_;
  double size_, brightest_ = 0;
  std::vector<Dye<float>> of_material_;  ///< For a unit mua.
  std::vector<Dye<float>> all_;
  std::vector<float> starts_;
};

void check_band_media(std::uint32_t bands, std::size_t media) {
  if (bands == 1 || bands * media <= max_band_media) return;
  throw InputError("emission_wavelengths",
                   "the maps make " + std::to_string(media) + " different voxels, and each is " +
                       "kept for " + std::to_string(bands) + " bands of light. Their product can " +
                       "be at most " + std::to_string(max_band_media) +
                       "; use fewer bins, or round the maps to fewer values");
}

}  // namespace

Optical make_optical(const Scenario& scenario, const Media& media, TableStore& store) {
  const std::uint32_t bands = band_count(scenario);
  check_band_media(bands, media.size());
  PhaseTables tables(is_polarised(scenario));
  std::optional<DyeTables> dyes;
  if (bands > 1) dyes.emplace(scenario);
  std::vector<OpticalMedium<float>> views;
  views.reserve(bands * media.size());
  for (std::uint32_t band = 0; band < bands; ++band) {
    const std::vector<std::optional<float>> table_of = tables_in_band(scenario, band, tables);
    const MediaInBand in_band(scenario, band);
    for (const HostMedium& medium : media) {
      const BandMedium own = dyes ? in_band(medium) : BandMedium{medium, 0};
      views.push_back(optical_view(scenario, own.medium, table_of[medium.material]));
      if (dyes) dyes->add(own);
    }
  }
  auto majorant = static_cast<std::uint32_t>(scenario.materials.size());
  if (tracks_by_woodcock(scenario)) {
    const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
    for (std::uint32_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i] && views[i].attenuation > views[majorant].attenuation) majorant = i;
    }
  }
  Optical optical{store.keep(views), nullptr, nullptr, majorant};
  tables.keep(optical, store);
  if (is_birefringent(scenario)) optical.optic_axes = store.keep(optic_axes(scenario, media));
  if (dyes) optical.dyes = dyes->keep(media.size(), store);
  return optical;
}

}  // namespace mcsim
