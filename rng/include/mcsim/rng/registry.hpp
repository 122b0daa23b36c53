// The engines that can be chosen by name. This brings in the vendors' headers; catalogue.hpp is the
// light way to the same engines.
#pragma once

#include "mcsim/rng/curand_mrg32k3a.hpp"
#include "mcsim/rng/curand_philox.hpp"
#include "mcsim/rng/curand_xorwow.hpp"
#include "mcsim/rng/engine_list.hpp"
#include "mcsim/rng/mt19937.hpp"
#include "mcsim/rng/mtgp32.hpp"
#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/rocrand_mrg32k3a.hpp"
#include "mcsim/rng/rocrand_philox.hpp"
#include "mcsim/rng/rocrand_xorwow.hpp"
#include "mcsim/rng/xoshiro.hpp"

namespace mcsim::rng {

using DefaultEngine = Xoshiro128pp;

/// The same names in the same order under every compiler, though the types behind them differ.
// clang-format off
using Registry = EngineList<
    Xoshiro128pp,
    Philox,
    CurandXorwow,
    CurandPhilox,
    CurandMrg32k3a,
    RocrandXorwow,
    RocrandPhilox,
    RocrandMrg32k3a,
    Mt19937,
    Mtgp32,
    RocrandMtgp32>;
// clang-format on

}  // namespace mcsim::rng
