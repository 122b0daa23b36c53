#include "core/io/hdf5/groups/generations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/io/hdf5/groups/axes.hpp"

namespace mcsim {

void GenerationWriter::add(std::uint64_t number, const FissionChain& chain) {
  k_[number] = chain.k;
  entropy_[number] = chain.entropy;
}

void GenerationWriter::write(hid_t root, const StudyLayout& layout, h5::ChunkWriter& chunks) const {
  const Eigenvalue planned = layout.study().eigenvalue.value();
  std::uint64_t length = planned.generations;
  for (const auto& [number, k] : k_) length = std::max<std::uint64_t>(length, k.size());

  OutputAxis axis;
  axis.name = "generation";
  axis.units = h5::dimensionless;
  axis.centres.resize(length);
  std::iota(axis.centres.begin(), axis.centres.end(), 0.0);
  const h5::Handle group = h5::create_nexus_group(root, "generations", "NXcollection");
  const GroupAxes axes(group, case_axes(layout.study()), {axis}, {"k", "entropy", "active"},
                       chunks);
  h5::set_texts(group, "axes", axes.names());

  const h5::ArrayWriter writer(group, chunks);
  const auto write_series = [&](const char* name, const char* units, const Series& series) {
    const auto fill = [&](std::uint64_t element, std::span<double> run) {
      for (double& value : run) {
        const auto found = series.find(element / length);
        const std::uint64_t generation = element++ % length;
        const bool was_run = found != series.end() && generation < found->second.size();
        value = was_run ? found->second[generation] : std::numeric_limits<double>::quiet_NaN();
      }
    };
    axes.name_coordinates(writer.array<double>(name, units, axes.dimensions(), fill));
  };
  write_series("k", h5::dimensionless, k_);
  write_series("entropy", "bit", entropy_);

  std::vector<int> active(length);
  for (std::uint64_t index = planned.inactive; index < length; ++index) active[index] = 1;
  writer.array("active", h5::dimensionless, {axes.dimensions().back()}, h5::copy_from(active));
}

GenerationsEntry read_generations(hid_t root, std::uint64_t cases) {
  const h5::Handle group = h5::open(root, "generations");
  const std::uint64_t length = h5::only(h5::shape_of(h5::open(group, "active")));
  if (length > max_generations) throw h5::Error("/generations is too long");
  GenerationsEntry entry;
  entry.planned = length;
  entry.inactive = std::ranges::count(h5::read_numbers<int>(h5::open(group, "active")), 0);
  entry.k = h5::read_sized(group, "k", cases * length);
  entry.entropy = h5::read_sized(group, "entropy", cases * length);
  for (std::uint64_t index = 0; index < entry.k.size(); ++index) {
    if (!std::isnan(entry.k[index])) entry.run = std::max(entry.run, index % length + 1);
  }
  return entry;
}

}  // namespace mcsim
