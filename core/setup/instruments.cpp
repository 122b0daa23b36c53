// From images and pulse heights to the panels and crystals that kernels read.
#include <cmath>
#include <numbers>

#include "core/data/xray/curves.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// A tally with no axis has one bin, which takes any energy.
Filter energy_filter(const Tally& tally, std::uint32_t stride, TableStore& store) {
  return tally.axes.empty() ? Filter{-endless, endless, 0, 0, 0, 0, nullptr}
                            : make_filter(tally.axes.front(), 0, stride, store);
}

void set_grid(PanelView& view, const Scenario& scenario, const Panel& panel, TableStore& store) {
  const AntiScatterGrid& grid = panel.grid.value();
  const double pitch = 1 / grid.lines, cm = scenario.length_unit.in_cm();
  const Pose pose = pose_of(panel, scenario.source);
  const double to_source = -pose.own_point(centre_of(*beams_of(scenario.source).front()))[2];
  view.grid_height = narrow(grid.ratio * (pitch - grid.strip));
  view.pitch = narrow(pitch);
  view.strip = narrow(grid.strip);
  view.convergence = narrow(1 / grid.focus.value_or(to_source > 0 ? to_source : infinity));
  view.strips = store.keep(depth_curve(grid.material.xray, cm));
  view.gaps = store.keep(depth_curve(grid.interspace.xray, cm));
}

/// Returns the factor on a photon's score by its energy, or nothing if that is always 1.
Curve signal_of(const Scenario& scenario, const Tally& tally) {
  const std::optional<Sheet>& layer = tally.panel->scintillator;
  const bool has_shares = layer && tally.counts == Counted::energy;
  if (!has_shares && !tally.response) return {};
  std::function<double(float, EdgeSide)> share = [](float /*energy*/, EdgeSide /*side*/) {
    return 1;
  };
  std::vector<float> cuts;
  if (has_shares) {
    share = absorbed_share(layer->material.xray, layer->thickness * scenario.length_unit.in_cm());
    cuts = cuts_of(layer->material.xray.mass_fractions);
  }
  if (!tally.response) return tabulate(cuts, share);
  HostTables tables;
  const CurvePiece<float>* const response = make_response(scenario, tally, tables);
  cuts.insert(cuts.end(), tally.response->energies.begin(), tally.response->energies.end());
  return tabulate(cuts, [&](float energy, EdgeSide side) {
    return share(energy, side) *
           on_curve(true, response, side == EdgeSide::above ? energy : std::nextafter(energy, 0.F));
  });
}

}  // namespace

PanelView make_panel(const Scenario& scenario, const Frame& frame, const Tally& tally,
                     TableStore& store) {
  const Panel& panel = tally.panel.value();
  std::vector<RigidFrame<float>> places;
  for (const View& one : panel.distance ? views_of(scenario) : std::vector{View{}})
    places.push_back(in_frame(frame, pose_of(panel, scenario.source, one.motion)));
  PanelView view{};
  view.places = store.keep(places);
  view.follows = places.size() > 1;
  view.half_width = narrow(panel.size[0] / 2);
  view.half_height = narrow(panel.size[1] / 2);
  view.u = pixel_filter(panel, 0, store);
  view.v = pixel_filter(panel, 1, store);
  view.energy = energy_filter(tally, static_cast<std::uint32_t>(panel.pixel_count()), store);
  view.kind_stride =
      tally.by_scatter ? static_cast<std::uint32_t>(tally.bins()) / scatter_kind::count : 0;
  view.quanta_per_weight = narrow(1 / score_quantum(scenario, tally));
  view.counts_particles = tally.counts == Counted::particles;
  if (panel.grid) set_grid(view, scenario, panel, store);
  if (const std::optional<Sheet>& layer = panel.scintillator)
    view.scintillator = store.keep(
        depth_curve(layer->material.xray, layer->thickness * scenario.length_unit.in_cm()));

  const auto signal = scenario.setup.remembered(
      std::tuple(tally, panel.scintillator.value_or(Sheet{}).material.xray),
      [&] { return signal_of(scenario, tally); });
  view.signal = store.keep(*signal);
  return view;
}

Panels make_panels(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                   TableStore& store) {
  // More would still gain a little for the image, but would slow the other tallies.
  constexpr std::uint32_t rays_per_collision = 4;
  std::vector<PanelView> panels;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    if (!scenario.tallies[i].panel) continue;
    panels.push_back(make_panel(scenario, frame, scenario.tallies[i], store));
    panels.back().first_bin = static_cast<std::uint32_t>(outputs.tallies[i].first_bin);
  }
  return {store.keep(panels), count_of(panels), rays_per_collision};
}

PulseTallies make_pulses(const Scenario& scenario, const Outputs& outputs, const Media& media,
                         TableStore& store) {
  if (!is_analogue(scenario)) return {};
  std::vector<PulseTally> pulses;
  std::vector<std::uint32_t> of_medium(media.size());
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    const Tally& tally = scenario.tallies[i];
    if (tally.score != Score::pulse_height) continue;
    const std::vector<std::string>& regions = scenario.geometry.regions.names;
    const auto region =
        static_cast<std::size_t>(std::ranges::find(regions, tally.crystal) - regions.begin());
    for (std::size_t number = 0; number < media.size(); ++number) {
      const HostMedium& medium = media[number];
      const bool is_in = region < regions.size()
                             ? medium.region == region + 1
                             : medium.material < scenario.materials.size() &&
                                   scenario.materials[medium.material].name == tally.crystal;
      of_medium[number] |= is_in ? 1U << pulses.size() : 0;
    }
    const auto [noise, resolution, at] = tally.fwhm;
    constexpr double squared_fwhm_per_variance = 8 * std::numbers::ln2;
    pulses.push_back({energy_filter(tally, 1, store),
                      static_cast<std::uint32_t>(outputs.tallies[i].first_bin),
                      narrow(1 / score_quantum(scenario, tally)),
                      narrow(noise * noise / squared_fwhm_per_variance),
                      narrow(resolution * resolution * at / squared_fwhm_per_variance)});
  }
  return {store.keep(pulses), count_of(pulses), store.keep(of_medium)};
}

}  // namespace mcsim
