#include <gmock/gmock.h>

#include "core/data/xray_data.hpp"
#include "core/scenario/errors.hpp"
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
      try {
        target->read(seed, folder.path());
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), ::testing::HasSubstr("this build cannot read"))
            << target->name << ": " << seed;
      }
    }
  }
}

}  // namespace
}  // namespace mcsim::fuzz
