// `devices` lists what this build and this machine offer. `compile-kernel` serves a run's GPU.
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/text.hpp"
#include "core/backend/compiler/kernel_compiler.hpp"
#include "core/run/cluster.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim::app {
namespace {

std::string support_text(const KernelSupport& support) {
  if (!support.failure.empty())
    return " (cannot run this build's kernels: " + support.failure + ")";
  return support.needs_compiling ? " (no machine code; the driver compiles the kernels)" : "";
}

std::string instruction_set_text() {
  std::vector<std::string> sets;
  for (const InstructionSet set : usable_instruction_sets()) sets.emplace_back(word_for(set));
  if (sets.empty()) return "but this build's kernels need a newer processor";
  return "instruction set " + sets.back() + " (usable: " + join(sets, ", ") + ")";
}

std::string kernels_text(const GpuSurvey& survey) {
  if (survey.backend != Backend::cuda) return "general only, since NVRTC compiles for CUDA alone";
  const std::optional<std::string> version = nvrtc_version();
  if (!version)
    return "general only, since libnvrtc was not found; a wheel's extra [nvrtc] installs it, and "
           "MCSIM_NVRTC can name its file";
  const std::string folder = KernelCache().folder().string();
  return "compiled for each scenario by NVRTC " + *version +
         (folder.empty() ? ", with no cache" : ", and cached in " + folder);
}

}  // namespace

void execute(const DevicesCommand& /*command*/) {
  const GpuSurvey survey = survey_gpus();
  std::cout << "back ends: " << word_for(Backend::cpu);
  if (survey.backend) std::cout << ", " << word_for(*survey.backend);

  std::cout << "\nmpi: " << (Cluster::is_built_in() ? "yes" : "no");

  const int cores = usable_cores();
  std::cout << "\ncpu: " << cores << (cores == 1 ? " core, " : " cores, ") << instruction_set_text()
            << '\n';

  for (const Gpu& gpu : survey.gpus) {
    std::cout << "gpu " << gpu.index << ": " << gpu.name << ", " << gpu.architecture << ", "
              << format_bytes(static_cast<double>(gpu.memory_bytes))
              << support_text(survey.try_card(gpu.index)) << '\n';
  }
  if (survey.gpus.empty()) std::cout << "gpu: none (" << survey.why_none << ")\n";
  std::cout << "kernels: " << kernels_text(survey) << '\n';
}

void execute(const CompileKernelCommand& /*command*/) { serve_kernel_request(std::cin, std::cout); }

}  // namespace mcsim::app
