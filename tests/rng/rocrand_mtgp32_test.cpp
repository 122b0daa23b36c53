// rocRAND's MTGP32 exists only as device code, so the CPU poses here as a block of one thread. It
// has a file to itself because its types clash with cuRAND's.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstring>
#include <vector>

#include "tests/rng/support.hpp"

#if defined(MCSIM_RNG_ROCRAND_MTGP) && defined(MCSIM_RNG_ROCRAND_ON_HOST)
#define ROCRAND_H_  // Keeps out the host API, and HIP's runtime with it.
#define FQUALIFIERS inline
#define __host__
#define __HIP_DEVICE_COMPILE__ 1
#define __syncthreads()
#define hipThreadIdx_x 0
#define hipBlockDim_x 1
#define hipSuccess 0
#define hipGetLastError() hipSuccess
#define hipMemcpy(to, from, bytes, direction) (std::memcpy(to, from, bytes), hipSuccess)
enum rocrand_status { ROCRAND_STATUS_SUCCESS, ROCRAND_STATUS_ALLOCATION_FAILED };
#include <rocrand/rocrand_mtgp32_11213.h>

namespace mcsim::rng::test {
namespace {

TEST(RocrandMtgp32, GivesRocrandsWordsOnEveryParameterSet) {
  constexpr std::uint64_t seed = 0x123456789ABCDEF0;
  std::vector<rocrand_state_mtgp32> vendor(mtgpdc_params_11213_num);
  ASSERT_EQ(rocrand_make_state_mtgp32(vendor.data(), mtgp32dc_params_fast_11213,
                                      mtgpdc_params_11213_num, seed),
            ROCRAND_STATUS_SUCCESS);
  for (std::uint64_t set = 0; set < vendor.size(); ++set) {
    for (const std::uint32_t word : catalogue_words("rocrand-mtgp32", {seed, set, 0}, 1100)) {
      ASSERT_EQ(word, rocrand(&vendor[set])) << "set " << set;
    }
  }
}

}  // namespace
}  // namespace mcsim::rng::test
#endif
