// Makes the catalogue's entries from engine types.
#pragma once

#include <array>

#include "mcsim/rng/catalogue.hpp"
#include "mcsim/rng/engine_list.hpp"
#include "mcsim/rng/fill.hpp"

namespace mcsim::rng {

template <Engine E>
constexpr EngineInfo describe() {
  static_assert(alignof(E) <= state_alignment);
  return {.name = E::name,
          .guarantees = E::guarantees,
          .implementation = implementation_of<E>(),
          .available = AvailableEngine<E>,
          .has_blocks = BlockEngine<E>,
          .state_bytes = sizeof(E),
          .check = check_position<E>,
          .seek = [](void* state, Position position) { static_cast<E*>(state)->seek(position); },
          .advance = [](void* state, Position next) { advance_to(*static_cast<E*>(state), next); },
          .fill = [](void* state, std::uint32_t* words,
                     std::size_t count) { fill_words(*static_cast<E*>(state), words, count); },
          .needs_hashing = WeakEngine<E>};
}

template <Engine... Engines>
constexpr std::array<EngineInfo, sizeof...(Engines)> describe(EngineList<Engines...>) {
  return {describe<Engines>()...};
}

}  // namespace mcsim::rng
