#include "core/io/yaml/context.hpp"

namespace mcsim::scenario_io {

Context::Context(std::filesystem::path folder, Detail detail)
    : folder_(std::move(folder)), detail_(detail) {}

void Context::warn(const Location& location, const std::string& cause) {
  const std::string warning = location.text() + ": " + cause;
  if (given_warnings_.insert(warning).second) warnings_.push_back(warning);
}

std::any& Context::slot_of(const Node& node, const Node* also, std::type_index type) {
  const std::uint64_t revision = node.revision + (also ? also->revision : 0);
  auto& [made_at, value] = values_[{&node, type}];
  if (std::exchange(made_at, revision) != revision) value.reset();
  return value;
}

std::any& Context::slot_of_file(const std::string& path, std::type_index type) {
  return files_[{path, type}];
}

}  // namespace mcsim::scenario_io
