#include <gtest/gtest.h>

#include "core/data/xray_data.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/fuzz/target.hpp"

namespace mcsim::fuzz {
namespace {

// A fuzzer whose seeds are refused would run on, and reach little.
TEST(Fuzzers, AcceptTheirSeeds) {
  if (!has_xray_data()) GTEST_SKIP() << "no X-ray data";
  for (const Target* target : targets) {
    for (const std::string& seed : target->seeds()) {
      const test::ScratchFolder folder;
      EXPECT_NO_THROW(target->read(seed, folder.path())) << target->name << ": " << seed;
    }
  }
}

}  // namespace
}  // namespace mcsim::fuzz
