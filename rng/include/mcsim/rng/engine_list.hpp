// A list of engine types, from which a number chooses one at run time.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "mcsim/rng/engine.hpp"

// Lets a function for host and device call a functor that is for only one of them.
#ifdef __NVCC__
#define MCSIM_RNG_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define MCSIM_RNG_EITHER_SIDE
#endif

namespace mcsim::rng {

template <Engine... Engines>
struct EngineList {
  static constexpr std::size_t size = sizeof...(Engines);
  static constexpr std::array<std::string_view, size> names{Engines::name...};

  template <Engine... More>
  using With = EngineList<Engines..., More...>;

  /// Returns `f(std::type_identity<E>{})` for engine number `index`, which must be below `size`.
  template <class F>
  MCSIM_RNG_INLINE static decltype(auto) visit(std::size_t index, F&& f) {
    return visit_among<F, Engines...>(index, f);
  }

 private:
  MCSIM_RNG_EITHER_SIDE
  template <class F, class First, class... Rest>
  MCSIM_RNG_INLINE static decltype(auto) visit_among([[maybe_unused]] std::size_t index, F& f) {
    if constexpr (sizeof...(Rest) > 0) {
      if (index > 0) return visit_among<F, Rest...>(index - 1, f);
    }
    return f(std::type_identity<First>{});
  }
};

}  // namespace mcsim::rng
