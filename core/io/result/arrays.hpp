// Arrays as netCDF readers want them: units on each, and a dimension scale on every axis.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/io/result/datasets.hpp"

namespace mcsim::h5 {

inline constexpr char dimensionless[] = "1";

/// An axis that arrays share.
struct Dimension {
  Handle scale;
  std::uint64_t size = 0;
};
using Dimensions = std::vector<const Dimension*>;

/// Writes the arrays of one group.
class ArrayWriter {
 public:
  ArrayWriter(hid_t group, int threads) : group_(group), threads_(threads) {}

  /// An axis with no coordinates, which takes no space however long it is.
  [[nodiscard]] Dimension dimension(const std::string& name, std::uint64_t size) const;

  [[nodiscard]] Dimension coordinate(const std::string& name, const std::string& units,
                                     std::span<const double> values) const;

  /// Several arrays of one shape, whose elements are best computed together.
  template <class T>
  std::vector<Handle> arrays(const std::vector<std::string>& names, const std::string& units,
                             const Dimensions& dimensions, const Fill<T>& fill) const {
    std::vector<Handle> datasets =
        write_datasets(group_, names, shape_from(dimensions), fill, threads_);
    for (const Handle& dataset : datasets) label(dataset, units, dimensions);
    return datasets;
  }

  template <class T>
  void list(const std::string& name, const Dimension& dimension,
            const std::vector<T>& values) const {
    arrays<T>({name}, dimensionless, {&dimension}, copy_from<T>(values));
  }

  void texts(const std::string& name, const Dimensions& dimensions,
             std::span<const std::string> values) const;

 private:
  static Extents shape_from(const Dimensions& dimensions);
  static void label(hid_t dataset, const std::string& units, const Dimensions& dimensions);

  template <class T>
  static Fill<T> copy_from(std::span<const T> values) {
    return [values](std::uint64_t first, std::span<const std::span<T>> runs) {
      std::ranges::copy(values.subspan(first, runs[0].size()), runs[0].begin());
    };
  }

  hid_t group_;
  int threads_;
};

}  // namespace mcsim::h5
