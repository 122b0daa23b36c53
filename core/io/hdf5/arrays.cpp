#include "core/io/hdf5/arrays.hpp"

#include <hdf5_hl.h>

namespace mcsim::h5 {

Extents shape_from(const Dimensions& dimensions) {
  Extents shape;
  for (const Dimension* dimension : dimensions) shape.push_back(dimension->size);
  return shape;
}

void label(hid_t dataset, const std::string& units, const Dimensions& dimensions) {
  set_text(dataset, "units", units);
  for (unsigned axis = 0; axis < dimensions.size(); ++axis) {
    check(H5DSattach_scale(dataset, dimensions[axis]->scale, axis));
  }
}

Dimension ArrayWriter::dimension(const std::string& name, std::uint64_t size) const {
  // These exact words keep netCDF readers from loading the scale as a coordinate.
  constexpr char no_coordinates[] = "This is a netCDF dimension but not a netCDF variable.";
  Handle scale = create_dataset(group_, name, type_of<int>(), {size});
  check(H5DSset_scale(scale, no_coordinates));
  label(scale, dimensionless, {});
  return {std::move(scale), size};
}

Dimension ArrayWriter::coordinate(const std::string& name, const std::string& units,
                                  const std::vector<double>& values) const {
  Handle scale = numbers(name, {values.size()}, copy_from(values));
  check(H5DSset_scale(scale, name.c_str()));
  label(scale, units, {});
  return {std::move(scale), values.size()};
}

void ArrayWriter::texts(const std::string& name, const Dimensions& dimensions,
                        std::span<const std::string> values) const {
  label(write_texts(group_, name, shape_from(dimensions), values), dimensionless, dimensions);
}

Handle create_nexus_group(hid_t parent, const std::string& name, const char* nexus_class) {
  Handle group = create_group(parent, name);
  set_text(group, "NX_class", nexus_class);
  return group;
}

}  // namespace mcsim::h5
