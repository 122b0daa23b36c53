#include "core/io/hdf5/groups/bin_maps.hpp"

#include <deque>

#include "core/io/hdf5/arrays.hpp"
#include "core/scenario/surface.hpp"
#include "core/setup/bin_maps.hpp"

namespace mcsim {
namespace {

void write_maps(hid_t root, const Scenario& study, BinMap map,
                const std::vector<IndexedFile>& files, h5::ChunkWriter& chunks) {
  const std::string name(word_for(map)), folder = name + "_maps";
  std::optional<h5::Handle> maps;
  for (const Tally& tally : study.tallies) {
    const std::vector<Axis> axes = mapped_axes(study, tally, map);
    if (axes.empty()) continue;
    std::vector<int> numbers;
    for (auto from = files.begin(); numbers.empty() && from != files.end(); ++from) {
      numbers = from->file.read([&](hid_t old) {
        if (!h5::has_child(old, folder)) return std::vector<int>{};
        return h5::read_numbers<int>(h5::open(h5::open(h5::open(old, folder), tally.name), name));
      });
    }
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
