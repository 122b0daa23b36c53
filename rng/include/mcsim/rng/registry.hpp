// The engines that can be chosen by name.
#pragma once

#include <array>
#include <string_view>

#include "mcsim/rng/engine.hpp"
#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/xoshiro.hpp"

namespace mcsim::rng {

template <Engine... Engines>
struct EngineList {
  static constexpr std::array<std::string_view, sizeof...(Engines)> names{Engines::name...};
};

using DefaultEngine = Xoshiro128pp;
using Registry = EngineList<Xoshiro128pp, Philox>;

}  // namespace mcsim::rng
