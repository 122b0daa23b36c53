// Runs the real program, as a user would.
#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/io/result_file.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status = -1;  ///< The exit status, or -1 if a signal ended the program.
  int signal = 0;
  std::string out, err;
};

/// Open MPI leaks in modules that it has unloaded by the end, which no suppression can name.
inline constexpr const char* overlook_leaks = "ASAN_OPTIONS=detect_leaks=0";

struct Surroundings {
  int out = -1, err = -1;  ///< Descriptors for stdout and stderr; by default both are captured.
  rlim_t max_file_bytes = RLIM_INFINITY;
  rlim_t max_memory_bytes = RLIM_INFINITY;  ///< This limits the address space, unless sanitized.
  rlim_t max_cpu_seconds = RLIM_INFINITY;
  int ranks = 0;                             ///< If positive, it runs under Open MPI's mpirun.
  std::array<const char*, 3> environment{};  ///< More variables, as NAME=VALUE.
};

class Process {
 public:
  Process(const std::filesystem::path& folder, const Arguments& arguments,
          const Surroundings& surroundings = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Polls until `condition` holds. False if the program ends first.
  [[nodiscard]] bool wait_until(const std::function<bool()>& condition) const;

  /// Polls until stderr holds `text`. False if the program ends first.
  [[nodiscard]] bool wait_until_it_says(const std::string& text) const;

  [[nodiscard]] std::string err() const { return read_file(captured_ / "err"); }
  void send(int signal) const;
  void send_to_last_child(int signal) const;
  Outcome finish();

 private:
  ScratchFolder captured_;
  pid_t id_;
};

/// A working folder that holds a small scenario, slab.yaml.
class Program : public ::testing::Test {
 protected:
  Program();

  /// With so many histories, a test would hang if transport began.
  static constexpr char endless[] = "1e14";

  [[nodiscard]] Outcome mcsim(const Arguments& arguments,
                              const Surroundings& surroundings = {}) const {
    return Process(folder_.path(), arguments, surroundings).finish();
  }

  /// The arguments that run slab.yaml on the CPU, followed by `more`.
  static Arguments run_slab(const Arguments& more = {});

  /// The GPU back end that is built in and has a card, as `mcsim devices` tells it, or "".
  [[nodiscard]] std::string gpu_backend() const;

  /// The list is never empty, since a build has at most one GPU back end.
  [[nodiscard]] std::vector<std::string> absent_backends() const;

  /// Expects exit status 2, `message` on stderr, nothing on stdout and no new file.
  void expect_refusal(const Arguments& arguments, const std::string& message,
                      const Surroundings& surroundings = {}) const;

  [[nodiscard]] Provenance provenance(const std::string& result) const {
    return read_overview(folder_ / result).provenance;
  }

  /// Expects a complete result, with the bits of `expected` in every array of numbers.
  void expect_same_bits(const std::string& result, const std::string& expected) const;

  ScratchFolder folder_;
};

/// The bits of every array of numbers in a result, by its path. The exact sums are among them.
using Contents = std::map<std::string, std::vector<std::uint64_t>>;
Contents contents_of(const std::filesystem::path& result);

}  // namespace mcsim::test
