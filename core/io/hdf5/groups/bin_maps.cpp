// Writes /region_maps and /material_maps, which say what lies in each bin of a tally.
#include <deque>

#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/groups/scenario_groups.hpp"
#include "core/scenario/surface.hpp"
#include "core/setup/bin_maps.hpp"

namespace mcsim {
namespace {

/// Returns the map from the first of the files that has the group `folder`, or else an empty one.
std::vector<int> stored_map(const std::vector<IndexedFile>& files, const std::string& folder,
                            const std::string& path) {
  std::vector<int> numbers;
  for (auto from = files.begin(); numbers.empty() && from != files.end(); ++from) {
    from->file.read([&](hid_t old) {
      if (h5::has_child(old, folder))
        numbers = h5::read_numbers<int>(h5::open(old, folder + "/" + path));
    });
  }
  return numbers;
}

void write_maps(hid_t root, const Scenario& study, BinMap map,
                const std::vector<IndexedFile>& files, h5::ChunkWriter& chunks) {
  const std::string name(word_for(map)), folder = name + "_maps";
  std::optional<h5::Handle> maps;
  for (const Tally& tally : study.tallies) {
    const std::vector<Axis> axes = mapped_axes(study, tally, map);
    if (axes.empty()) continue;
    std::vector<int> numbers = stored_map(files, folder, tally.name + "/" + name);
    if (numbers.empty() && has_known_surface(study.geometry)) numbers = bin_map(study, tally, map);
    if (static_cast<double>(numbers.size()) != Tally{"", tally.score, axes}.bins()) continue;
    if (!maps) maps.emplace(h5::create_nexus_group(root, folder, "NXcollection"));
    const h5::Handle group = h5::create_nexus_group(*maps, tally.name, "NXcollection");
    const h5::ArrayWriter writer(group, chunks);
    std::deque<h5::Dimension> own;
    h5::Dimensions dimensions;
    for (const Axis& axis : axes)
      dimensions.push_back(
          &own.emplace_back(writer.dimension(info_of(axis.kind).name, axis.count)));
    writer.array(name, h5::dimensionless, dimensions, h5::copy_from(numbers));
  }
}

}  // namespace

void write_bin_maps(hid_t root, const Scenario& study, const std::vector<IndexedFile>& files,
                    h5::ChunkWriter& chunks) {
  if (sweeps_key(study, "geometry.")) return;
  for (const BinMap map : {BinMap::region, BinMap::material})
    write_maps(root, study, map, files, chunks);
}

}  // namespace mcsim
