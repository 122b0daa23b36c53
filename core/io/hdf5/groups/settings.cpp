// Writes the settings of each case as arrays, which are easier to read than the scenario's text.
#include <algorithm>

#include "core/io/hdf5/groups/axes.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/source_rays.hpp"

namespace mcsim {
namespace {

constexpr std::array panel_arrays{"source", "center", "u", "v"};
/// For each of those, x, y and z in one case after another.
using PanelPlaces = std::array<std::vector<double>, panel_arrays.size()>;

void add_place(const Scenario& scenario, const Panel& panel, PanelPlaces& places) {
  const Pose motion = motion_of(scenario, scenario.source);
  const Pose pose = pose_of(panel, scenario.source, motion);
  const std::array points{motion.outer_point(centre_of(*beams_of(scenario.source).front())),
                          pose.origin, pose.axes[0], pose.axes[1]};
  for (std::size_t i = 0; i < points.size(); ++i)
    places[i].insert(places[i].end(), points[i].begin(), points[i].end());
}

void write_panels(hid_t root, const Scenario& study,
                  const std::map<std::string, PanelPlaces>& panels, h5::ChunkWriter& chunks) {
  OutputAxis world;
  world.name = "xyz";
  world.units = h5::dimensionless;
  world.centres = {0, 1, 2};
  world.labels = {"x", "y", "z"};
  const h5::Handle all = h5::create_nexus_group(root, "panels", "NXcollection");
  for (const auto& [name, places] : panels) {
    const h5::Handle group = h5::create_nexus_group(all, name, "NXcollection");
    const GroupAxes axes(group, case_axes(study), {world},
                         {panel_arrays.begin(), panel_arrays.end()}, chunks);
    for (std::size_t i = 0; i < places.size(); ++i) {
      axes.name_coordinates(h5::ArrayWriter(group, chunks)
                                .array(panel_arrays[i],
                                       i < 2 ? study.length_unit.name : h5::dimensionless,
                                       axes.dimensions(), h5::copy_from(places[i])));
    }
  }
}

}  // namespace

void write_materials(hid_t root, const Scenario& study, h5::ChunkWriter& chunks) {
  if (!study.sweep || study.sweep->optical.empty()) return;
  std::vector<OutputAxis> leading = case_axes(study);
  leading.resize(study.sweep->axes.size());
  const h5::Handle group = h5::create_nexus_group(root, "materials", "NXcollection");
  const GroupAxes axes(group, leading, {material_axis(study)}, {"mua", "mus", "g", "n"}, chunks);
  const h5::ArrayWriter writer(group, chunks);
  const auto write = [&](const char* name, const std::string& units,
                         double OpticalProperties::*member) {
    std::vector<double> values(study.sweep->optical.size());
    std::ranges::transform(study.sweep->optical, values.begin(), member);
    axes.name_coordinates(writer.array(name, units, axes.dimensions(), h5::copy_from(values)));
  };
  write("mua", "1/" + study.length_unit.name, &OpticalProperties::mua);
  write("mus", "1/" + study.length_unit.name, &OpticalProperties::mus);
  write("g", h5::dimensionless, &OpticalProperties::g);
  write("n", h5::dimensionless, &OpticalProperties::n);
}

void write_xray_settings(hid_t root, const Scenario& study, h5::ChunkWriter& chunks) {
  if (study.particle != Particle::xray) return;
  std::vector<double> energies{mean_energy(study.source)};
  std::map<std::string, PanelPlaces> panels;
  if (has_score(study, Score::image) || sweeps_key(study, "source") || !study.sources.empty()) {
    energies.clear();
    for (Cases cases(study); energies.size() < case_count(study);) {
      const Scenario scenario = cases[energies.size()];
      energies.push_back(mean_energy(scenario.source));
      for (const Tally& tally : scenario.tallies) {
        if (tally.panel) add_place(scenario, *tally.panel, panels[tally.name]);
      }
    }
  }
  if (!panels.empty()) write_panels(root, study, panels, chunks);
  if (std::ranges::min(energies) == std::ranges::max(energies))
    return h5::set_number(root, "mean_source_energy", energies.front());
  const h5::Handle group = h5::create_nexus_group(root, "spectra", "NXcollection");
  const GroupAxes axes(group, case_axes(study), {}, {"mean_energy"}, chunks);
  axes.name_coordinates(
      h5::ArrayWriter(group, chunks)
          .array("mean_energy", "keV", axes.dimensions(), h5::copy_from(energies)));
}

}  // namespace mcsim
