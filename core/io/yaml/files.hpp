// The files that a scenario names.
#pragma once

#include <filesystem>
#include <string>

#include "core/io/arrays/volume.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::scenario_io {

/// An absolute path. `folder` is the scenario's.
std::filesystem::path read_path(const Node& node, const std::filesystem::path& folder);

/// A path, or {path, dataset, type, order, resample}. An .img file gives way to its header, unless
/// `type` says that it is raw.
volume_io::VolumeFile read_volume_file(const Node& node, const std::filesystem::path& folder);

/// The YAML value that reads back as `file`.
std::string volume_file_text(const volume_io::VolumeFile& file);

/// Returns read(), and puts the place of `node`, which names a file, before its errors.
template <class Read>
auto reading_file(const Node& node, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

}  // namespace mcsim::scenario_io
