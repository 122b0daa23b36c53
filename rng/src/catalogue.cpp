#include "mcsim/rng/catalogue.hpp"

#include "mcsim/rng/describe.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim::rng {

std::span<const EngineInfo> engines() {
  static constexpr auto catalogue = describe(Registry{});
  return catalogue;
}

const EngineInfo* find_engine(std::string_view name) {
  for (const EngineInfo& engine : engines()) {
    if (engine.name == name) return &engine;
  }
  return nullptr;
}

}  // namespace mcsim::rng
