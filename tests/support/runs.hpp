// Running scenarios in tests, on every back end.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/data/xray_data.hpp"
#include "core/io/scenario_file.hpp"
#include "core/run/simulate.hpp"
#include "tests/support/agreement.hpp"

namespace mcsim::test {

Scenario scenario_of(const std::string& yaml, double histories);

RunOptions on_cpu();
/// Call only if has_gpu().
RunOptions on_gpu(MathMode math);
bool has_gpu();
std::vector<std::string_view> available_engines();

/// In the sums, the records and the chain of generations.
bool same_bits(const Result& a, const Result& b);

double value(const Result& result, const char* name);
/// The sum of the summary's terms.
double balance(const Result& result);

std::vector<Estimate> tally(const Result& result, const std::string& name);

/// The sum of each bin's value times its size.
double integral(const Result& result, const std::string& name);

enum class Target { cpu, gpu_fast, gpu_portable };

class OnEveryBackend : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;

  /// A GPU runs 100 times the histories, so the same test is ten times as sharp there.
  [[nodiscard]] static Result run(const std::string& yaml, double histories);
  [[nodiscard]] static RunOptions options();

  /// Expects the same bits from a plain run, and from one with other threads, launches and vector
  /// width. A portable GPU must give those of the CPU. Returns the result.
  static Result expect_same_bits_for_any_split(const Scenario& scenario);
};

std::string target_name(const testing::TestParamInfo<Target>& info);

#define MCSIM_NEEDS_XRAY_DATA() \
  if (!mcsim::has_xray_data()) GTEST_SKIP() << "this build has no X-ray data"

#define MCSIM_ON_EVERY_BACKEND(Suite)                                          \
  class Suite : public mcsim::test::OnEveryBackend {};                         \
  INSTANTIATE_TEST_SUITE_P(                                                    \
      , Suite,                                                                 \
      testing::Values(mcsim::test::Target::cpu, mcsim::test::Target::gpu_fast, \
                      mcsim::test::Target::gpu_portable),                      \
      mcsim::test::target_name)

}  // namespace mcsim::test
