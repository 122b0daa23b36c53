// Checks of all that a result file contains.
#pragma once

#include <gtest/gtest.h>
#include <hdf5_hl.h>

#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim::test {

/// The paths of `name` and of every object below it.
inline std::vector<std::string> objects_under(hid_t file, const std::string& name) {
  std::vector<std::string> paths{name};
  const h5::Handle object = h5::open(file, name);
  if (H5Iget_type(object) != H5I_GROUP) return paths;
  for (const std::string& child : h5::child_names(object)) {
    for (const std::string& path : objects_under(file, name + "/" + child)) paths.push_back(path);
  }
  return paths;
}

/// The shape and the bytes of each dataset, by path.
inline std::map<std::string, std::pair<Extents, std::string>> datasets_of(
    const std::filesystem::path& path) {
  std::map<std::string, std::pair<Extents, std::string>> all;
  const h5::Handle file = h5::open_file(path);
  for (const std::string& name : objects_under(file, ".")) {
    const h5::Handle object = h5::open(file, name);
    if (H5Iget_type(object) != H5I_DATASET) continue;
    auto& [shape, bytes] = all[name];
    shape = h5::shape_of(object);
    const h5::Handle type(H5Dget_type(object));
    if (H5Tget_class(type) == H5T_STRING) {
      for (const std::string& text : h5::read_texts(object)) bytes += text + '\0';
    } else {
      bytes.resize(element_count(shape) * H5Tget_size(type));
      h5::read_box(object, type, Extents(shape.size()), shape, bytes.data());
    }
  }
  return all;
}

inline void expect_same_datasets(const std::filesystem::path& path,
                                 const std::filesystem::path& expected_path) {
  auto found = datasets_of(path);
  const auto expected = datasets_of(expected_path);
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [name, dataset] : expected) EXPECT_TRUE(found[name] == dataset) << name;
}

inline std::time_t change_time(hid_t object) {
  H5O_info_t info{};
#if H5_VERSION_GE(1, 12, 0)
  h5::check(H5Oget_info3(object, &info, H5O_INFO_TIME));
#else
  h5::check(H5Oget_info2(object, &info, H5O_INFO_TIME));
#endif
  return info.ctime;
}

/// Every array has units and scales, and no object has a time.
inline void expect_fit_for_netcdf(const std::filesystem::path& path) {
  const h5::Handle file = h5::open_file(path);
  for (const std::string& name : objects_under(file, ".")) {
    SCOPED_TRACE(name);
    const h5::Handle object = h5::open(file, name);
    EXPECT_EQ(change_time(object), 0);
    if (H5Iget_type(object) != H5I_DATASET) continue;
    EXPECT_NE(h5::get_text(object, "units"), "");
    if (H5DSis_scale(object) > 0) continue;
    for (unsigned axis = 0; axis < h5::shape_of(object).size(); ++axis) {
      EXPECT_EQ(H5DSget_num_scales(object, axis), 1);
    }
  }
}

}  // namespace mcsim::test
