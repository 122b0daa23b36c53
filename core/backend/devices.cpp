#include "core/backend/devices.hpp"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <map>
#include <stdexcept>

#include "core/backend/compiler/kernel_compiler.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

InstructionSet choose_instruction_set(std::optional<InstructionSet> wanted) {
  const std::vector<InstructionSet> usable = usable_instruction_sets();
  if (usable.empty()) {
    throw std::runtime_error(
        "this build has kernels only for newer processors than this one; build again with "
        "-DMCSIM_OLDER_CPUS=ON");
  }
  if (wanted && std::ranges::count(usable, *wanted) == 0) {
    throw InputError(
        "--isa", "this processor, or this build of mcsim, lacks " + std::string(word_for(*wanted)) +
                     "; leave the option out, and mcsim takes the widest that it has, " +
                     std::string(word_for(usable.back())));
  }
  return wanted.value_or(usable.back());
}

/// A scheduler, or the user, has said which cards belong to this job.
bool gpus_were_allotted() {
  return std::ranges::any_of(
      std::array{"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"},
      [](const char* name) { return std::getenv(name) != nullptr; });
}

bool demands_gpu(const RunOptions& options) {
  return options.backend || options.all_devices || !options.devices.empty();
}

InputError gpu_refusal(const RunOptions& options, const std::string& cause) {
  return InputError(
      options.backend ? "--backend " + std::string(word_for(*options.backend)) : "--devices",
      cause);
}

/// The cards that the options allow, in the order in which to try them.
std::vector<Gpu> candidate_gpus(const RunOptions& options, const GpuSurvey& survey) {
  if (options.backend && options.backend != survey.backend) {
    throw gpu_refusal(options,
                      "this build lacks that back end; `mcsim devices` lists those it has");
  }
  if (survey.gpus.empty() && demands_gpu(options)) throw gpu_refusal(options, survey.why_none);
  if (options.devices.empty()) return survey.gpus;
  std::vector<Gpu> chosen;
  for (const int index : options.devices) {
    const auto gpu = std::ranges::find(survey.gpus, index, &Gpu::index);
    if (gpu == survey.gpus.end()) {
      throw InputError("--devices", "there is no GPU " + std::to_string(index) +
                                        "; `mcsim devices` lists those there are");
    }
    chosen.push_back(*gpu);
  }
  return chosen;
}

std::string why_unusable(const Gpu& gpu, Backend backend, const std::string& failure) {
  const std::string& name = gpu.architecture;
  const std::string rebuild = backend == Backend::hip
                                  ? "build with -DMCSIM_HIP_ARCHITECTURES=" + name
                                  : "update the driver, or build with -DCMAKE_CUDA_ARCHITECTURES=" +
                                        name.substr(name.find('_') + 1);
  return "GPU " + std::to_string(gpu.index) + " (" + gpu.name + ", " + name +
         ") cannot run this build's kernels: " + failure + ". Unless it is busy, " + rebuild;
}

/// The candidates that can run the kernels, or only the first such. The rest go to `unusable`.
std::vector<Device> usable_gpus(const std::vector<Gpu>& candidates, const GpuSurvey& survey,
                                bool takes_all, std::vector<std::string>& unusable) {
  // Cards are slow to start, so those that are all wanted start side by side.
  std::vector<std::future<KernelSupport>> trials;
  trials.reserve(candidates.size());
  for (const Gpu& gpu : candidates) {
    trials.push_back(std::async(takes_all ? std::launch::async : std::launch::deferred,
                                survey.try_card, gpu.index));
  }
  std::vector<Device> devices;
  for (std::size_t i = 0; i < candidates.size() && (takes_all || devices.empty()); ++i) {
    const Backend backend = survey.backend.value();
    const KernelSupport support = trials[i].get();
    if (support.failure.empty()) {
      devices.push_back(
          {.backend = backend, .gpu = candidates[i], .needs_compiling = support.needs_compiling});
    } else {
      unusable.push_back(why_unusable(candidates[i], backend, support.failure));
    }
  }
  return devices;
}

/// None if the CPU is to run.
std::vector<Device> choose_gpus(const RunOptions& options, const GpuSurvey& survey,
                                std::optional<int> local_rank, std::vector<std::string>& unusable) {
  std::vector<Gpu> candidates = candidate_gpus(options, survey);
  if (local_rank && !candidates.empty()) {
    std::rotate(candidates.begin(), candidates.begin() + *local_rank % std::ssize(candidates),
                candidates.end());
  }
  const bool were_listed = !options.devices.empty();
  const bool takes_all =
      !local_rank && (were_listed || options.all_devices || gpus_were_allotted());
  std::vector<Device> devices = usable_gpus(candidates, survey, takes_all, unusable);
  if (!unusable.empty() && (were_listed || (devices.empty() && demands_gpu(options))))
    throw gpu_refusal(options, unusable.front());
  // A HIP build, even one for NVIDIA's cards, has only its general kernels.
  const bool compiles = survey.backend == Backend::cuda && options.kernel != KernelPolicy::general;
  if (options.kernel == KernelPolicy::compiled && !devices.empty() &&
      !(compiles && nvrtc_version()))
    throw InputError("--kernel compiled", "that needs CUDA and libnvrtc; see `mcsim devices`");
  const auto compiler =
      compiles ? std::make_shared<KernelCompiler>(options.compiler_helper) : nullptr;
  for (Device& device : devices) {
    device.math = options.math;
    device.kernel_policy = options.kernel;
    device.compiler = compiler;
  }
  return devices;
}

}  // namespace

std::vector<Device> choose_devices(const RunOptions& options, std::optional<int> local_rank) {
  return choose_devices(options, options.backend == Backend::cpu ? GpuSurvey{} : survey_gpus(),
                        local_rank);
}

std::vector<Device> choose_devices(const RunOptions& options, const GpuSurvey& survey,
                                   std::optional<int> local_rank) {
  std::vector<Device> devices;
  std::vector<std::string> unusable;
  if (options.backend != Backend::cpu) devices = choose_gpus(options, survey, local_rank, unusable);
  if (devices.empty())
    devices.emplace_back().instruction_set = choose_instruction_set(options.instruction_set);
  const int threads = options.threads > 0 ? options.threads : usable_cores();
  for (Device& device : devices) device.threads = threads;
  devices.front().unusable_gpus = std::move(unusable);
  return devices;
}

Hardware hardware_of(const Device& device) {
  if (device.backend == Backend::cpu) {
    return {Backend::cpu, MathMode::portable,
            std::to_string(device.threads) + (device.threads == 1 ? " thread, " : " threads, ") +
                std::string(word_for(device.instruction_set))};
  }
  return {device.backend,
          device.math,
          device.gpu.name,
          {device.math == MathMode::fast ? "fast " + device.gpu.architecture : "portable"}};
}

Hardware combined(const std::vector<Hardware>& parts) {
  Hardware whole{parts.front().backend, parts.front().math, "", {}};
  std::map<std::string, int> counts;
  for (const Hardware& part : parts) {
    ++counts[part.device];
    whole.arithmetic.insert(whole.arithmetic.end(), part.arithmetic.begin(), part.arithmetic.end());
  }
  for (const auto& [name, count] : counts) {
    whole.device += (whole.device.empty() ? "" : " + ") +
                    (count > 1 ? std::to_string(count) + " x " : "") + name;
  }
  std::ranges::sort(whole.arithmetic);
  whole.arithmetic.erase(std::unique(whole.arithmetic.begin(), whole.arithmetic.end()),
                         whole.arithmetic.end());
  return whole;
}

}  // namespace mcsim
