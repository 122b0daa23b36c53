#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/io/scenario_file.hpp"
#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

/// A scenario's tree, with the overrides applied and all that its locations point to. A sweep keeps
/// it, to read its points from.
struct Document {
  Document(const std::string& text, const std::filesystem::path& file,
           std::vector<Override> changes, Detail detail);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::deque<std::string> file_names;
  const std::vector<Override> overrides;
  Node root;
  Context context;
};

}  // namespace mcsim::scenario_io
