#include "core/io/import/mcx/array_files.hpp"

#include <algorithm>

#include "core/io/yaml/spelling.hpp"

namespace mcsim::mcx {

using scenario_io::yaml_string;

std::string ArrayFiles::labels() const { return yaml_string(volume_file_); }

std::string ArrayFiles::in_input(const std::string& name) const {
  return "{path: " + yaml_string(input_.filename().string()) + ", array: " + name + "}";
}

std::string ArrayFiles::add(const std::string& name, const std::array<std::uint32_t, 3>& shape,
                            const std::vector<float>& values) {
  if (volume_file_ == input_.filename().string()) return in_input(name);
  const std::string file =
      std::filesystem::path(volume_file_).stem().string() + "_" + name + ".npy";
  if (std::ranges::count(saved_, file, &SavedArray::file) == 0)
    saved_.push_back({file, shape, values});
  return yaml_string(file);
}

}  // namespace mcsim::mcx
