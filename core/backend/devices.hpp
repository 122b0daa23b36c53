// What this build and this machine offer.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/backend/cpu/instruction_set.hpp"
#include "core/results/result.hpp"

namespace mcsim {

/// The cores that this process may run on, and that Slurm has given it, if it has to share them
/// evenly with `sharers` - 1 others.
int usable_cores(int sharers = 1);

struct Gpu {
  int index = 0;
  std::string name;
  std::string architecture;  ///< Such as "sm_90".
  std::uint64_t memory_bytes = 0;
};

/// Whether a card can run the kernels of this build.
struct KernelSupport {
  std::string failure;           ///< The runtime's words for why it cannot; empty if it can.
  bool needs_compiling = false;  ///< There is no machine code for it, so the driver compiles PTX.
};

struct GpuSurvey {
  std::optional<Backend> backend;  ///< The GPU back end of this build, if it has one.
  std::vector<Gpu> gpus;
  std::string why_none;  ///< If `gpus` is empty: no back end, no driver, no card ...
  /// Loads a kernel on the card of this index. That takes time and some of the card's memory, so it
  /// is done only for cards that are to be used.
  std::function<KernelSupport(int)> try_card{};
};

/// Never throws for want of a driver or a card.
GpuSurvey survey_gpus();

/// Which kernel a GPU runs: a general one until the scenario's own has been compiled, or only one
/// of the two. With `compiled` a run waits for the compiler, and fails without it.
enum class KernelPolicy { automatic, general, compiled };
constexpr auto words(KernelPolicy /*tag*/) {
  return std::to_array<std::string_view>({"auto", "general", "compiled"});
}

class KernelCompiler;

/// How to run. Of these only `math` can change a result's bits.
struct RunOptions {
  std::optional<Backend> backend;                 ///< By default a GPU if there is one.
  MathMode math = MathMode::fast;                 ///< A CPU always uses portable arithmetic.
  int threads = 0;                                ///< By default one for each usable core.
  std::optional<InstructionSet> instruction_set;  ///< By default the widest.
  /// By default the first GPU, or all if CUDA_VISIBLE_DEVICES or the like is set.
  std::vector<int> devices;
  bool all_devices = false;
  std::uint64_t launch_size = 0;  ///< Histories handed out at a time; by default set by the rate.
  KernelPolicy kernel = KernelPolicy::automatic;
  std::vector<std::string> compiler_helper{};  ///< See KernelCompiler.
};

/// A GPU, or a pool of CPU threads.
struct Device {
  Backend backend = Backend::cpu;
  Gpu gpu;
  MathMode math = MathMode::portable;
  int threads = 1;
  InstructionSet instruction_set = InstructionSet::portable;
  bool needs_compiling = false;  ///< See KernelSupport.
  /// In the first device of a choice: for each card that was left out, why it cannot be used.
  std::vector<std::string> unusable_gpus{};
  KernelPolicy kernel_policy = KernelPolicy::general;
  std::shared_ptr<KernelCompiler> compiler{};  ///< Null if only general kernels are to run.
};

/// At least one. A card that cannot run the kernels gives way to the next, and at last to the CPU.
/// Throws InputError if the options ask for a device that is absent or cannot run them.
/// With `local_rank` it gives the one device of that MPI rank, among the ranks on this machine.
std::vector<Device> choose_devices(const RunOptions& options, std::optional<int> local_rank = {});

/// The same, among the cards of a given survey.
std::vector<Device> choose_devices(const RunOptions& options, const GpuSurvey& survey,
                                   std::optional<int> local_rank = {});

Hardware hardware_of(const Device& device);
Hardware combined(const std::vector<Hardware>& parts);

}  // namespace mcsim
