// A fixture for scenarios that name files. What it accepts has been through the writer and back.
#pragma once

#include "tests/core/io/files/array_files.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/world.hpp"

namespace mcsim::test {

using Sizes = std::array<std::uint32_t, 3>;

/// Every axis is told apart, and two are longer than the planes that are reordered at once.
inline constexpr Sizes sizes{35, 5, 37};

/// Each voxel's own index on the grid. `axes` are the file's, fastest first; capitals run backward.
inline std::vector<float> numbered(const std::string& axes) {
  std::vector<float> values;
  for (std::uint32_t at = 0; at < sizes[0] * sizes[1] * sizes[2]; ++at) {
    Sizes voxel{};
    std::uint32_t rest = at;
    for (const char letter : axes) {
      const int axis = std::tolower(letter) - 'x';
      voxel[axis] =
          std::isupper(letter) ? sizes[axis] - 1 - rest % sizes[axis] : rest % sizes[axis];
      rest /= sizes[axis];
    }
    values.push_back(static_cast<float>(voxel[0] + sizes[0] * (voxel[1] + sizes[1] * voxel[2])));
  }
  return values;
}

class Files : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& bytes) {
    write_file(folder_ / name, bytes);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

  Scenario read(const std::string& text) {
    return read_back(parse_scenario(text, path("in.yaml")));
  }
  VoxelGrid grid(const std::string& keys, const std::string& lines = "") {
    return grid_of(read(world("voxels: {" + keys + "}", lines)));
  }
  std::vector<std::uint16_t> cells(const std::string& keys) { return *grid(keys).cells.values; }

  testing::AssertionResult refuses(const std::string& text, int line, const std::string& cause) {
    return fails([&] { read(text); }, path("in.yaml") + ":" + std::to_string(line), cause);
  }
  testing::AssertionResult grid_refused(const std::string& keys, const std::string& cause) {
    return refuses(world("voxels: {" + keys + "}"), geometry_line, cause);
  }

  /// Whether `file`, as a map, puts every value of `numbered` in its place.
  bool is_in_order(const std::string& file, const std::string& keys = "") {
    const VoxelGrid mapped = grid(keys + "fill: a, maps: {mus: " + file + "}");
    return mapped.shape == sizes && *mapped.maps.mus.values == numbered("xyz");
  }

  /// All of them, a line each.
  std::string warnings(const std::string& keys) {
    std::string text;
    for (const std::string& warning :
         parse_scenario(world("voxels: {" + keys + "}"), path("in.yaml")).warnings) {
      text += warning + "\n";
    }
    return text;
  }
  testing::AssertionResult warns(const std::string& keys, const std::string& cause) {
    const std::string text = warnings(keys);
    if (text.starts_with(path("in.yaml") + ":3: ") && text.find(cause) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the warnings are: " << text;
  }

  static std::string projector(const std::string& file) {
    return slab_and("source: {type: pattern, size: [1, 1], image: " + file + "}");
  }
  std::vector<double> pixels(const std::string& file) {
    return read(projector(file)).source.pattern.weights;
  }

 private:
  ScratchFolder folder_;
};

}  // namespace mcsim::test
