#include "core/setup/job_limits.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {
namespace {

/// A made-up /proc and /sys, of a machine with 1,024 MB free.
class JobLimits : public ::testing::Test {
 protected:
  JobLimits() { put("proc/meminfo", "MemTotal: 2000000 kB\nMemAvailable:   1000000 kB\n"); }

  void put(const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    write_file(root_ / name, text);
  }

  [[nodiscard]] MemoryRoom room() const { return memory_room(root_.path()); }
  [[nodiscard]] double cores() const { return cpu_quota(root_.path()); }

  ScratchFolder root_;
};

TEST_F(JobLimits, WithoutAnyTheMachineDecides) {
  EXPECT_EQ(room().bytes, 1024e6);
  EXPECT_EQ(room().limit, "");
  EXPECT_TRUE(std::isinf(cores()));
  EXPECT_TRUE(std::isinf(memory_room(root_ / "absent").bytes));
}

TEST_F(JobLimits, UlimitsCountWhatIsInUse) {
  put("proc/self/status", "VmSize:\t  100000 kB\nVmData:\t    1000 kB\n");
  put("proc/self/limits",
      "Max data size   unlimited  unlimited  bytes\nMax address space  500000000 unlimited "
      "bytes\n");
  EXPECT_EQ(room().bytes, 500e6 - 102.4e6);
  EXPECT_EQ(room().limit, "`ulimit -v`");
  put("proc/self/limits", "Max data size   2024000  unlimited  bytes\n");
  EXPECT_EQ(room().bytes, 1e6);
  EXPECT_EQ(room().limit, "`ulimit -d`");
}

TEST_F(JobLimits, Version2TakesTheTightestOfNestedGroups) {
  put("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
  put("proc/self/mountinfo", "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  const std::string job = "sys/fs/cgroup/slurm/job_7/";
  put(job + "step_0/memory.max", "max\n");
  put(job + "step_0/cpu.max", "max 100000\n");
  put(job + "../memory.max", "900000000\n");
  put(job + "../cpu.max", "800000 100000\n");
  put(job + "memory.max", "500000000\n");
  put(job + "memory.current", "400000000\n");
  put(job + "memory.stat", "anon 100000000\ninactive_file 200000000\nactive_file 100000000\n");
  put(job + "cpu.max", "250000 100000\n");
  EXPECT_EQ(room().bytes, 400e6);
  EXPECT_THAT(room().limit, ::testing::HasSubstr("cgroup"));
  EXPECT_EQ(cores(), 2.5);
}

TEST_F(JobLimits, Version1InAContainerThatMountsOnlyItsOwnBranch) {
  put("proc/self/cgroup",
      "5:cpuset:/\n4:memory:/docker/abc/job\n3:cpu,cpuacct:/docker/abc\n0::/\n");
  put("proc/self/mountinfo",
      "39 36 0:35 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
      "40 36 0:36 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
      "41 36 0:37 /docker/abc /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n");
  const std::string memory = "sys/fs/cgroup/memory/", cpu = "sys/fs/cgroup/cpu,cpuacct/";
  put(memory + "job/memory.limit_in_bytes", "9223372036854771712\n");
  put(memory + "memory.limit_in_bytes", "300000000\n");
  put(memory + "memory.usage_in_bytes", "150000000\n");
  put(memory + "memory.stat", "inactive_file 1\ntotal_inactive_file 50000000\n");
  put(cpu + "cpu.cfs_period_us", "100000\n");
  put(cpu + "cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(room().bytes, 200e6);
  EXPECT_TRUE(std::isinf(cores()));
  put(cpu + "cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cores(), 0.5);
}

}  // namespace
}  // namespace mcsim::test
