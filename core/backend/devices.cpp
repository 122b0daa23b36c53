#include "core/backend/devices.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "core/model/errors.hpp"

namespace mcsim {
namespace {

InstructionSet choose_instruction_set(std::optional<InstructionSet> wanted) {
  const std::vector<InstructionSet> usable = usable_instruction_sets();
  if (wanted && std::ranges::count(usable, *wanted) == 0) {
    throw InputError("--isa", "this processor lacks " + std::string(word_for(*wanted)));
  }
  return wanted.value_or(usable.back());
}

/// A scheduler, or the user, has said which cards belong to this job.
bool gpus_were_allotted() {
  return std::ranges::any_of(
      std::array{"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"},
      [](const char* name) { return std::getenv(name) != nullptr; });
}

/// None if the CPU is to run.
std::vector<Gpu> choose_gpus(const RunOptions& options, const GpuSurvey& survey) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(
        options.backend ? "--backend " + std::string(word_for(*options.backend)) : "--devices",
        cause);
  };
  if (options.backend && options.backend != survey.backend) {
    throw refusal("this build lacks that back end; `mcsim devices` lists those it has");
  }
  if (survey.gpus.empty()) {
    if (options.backend || options.all_devices || !options.devices.empty())
      throw refusal(survey.why_none);
    return {};
  }
  if (options.devices.empty()) {
    return options.all_devices || gpus_were_allotted() ? survey.gpus : std::vector{survey.gpus[0]};
  }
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

}  // namespace

std::vector<Device> choose_devices(const RunOptions& options) {
  const int threads = options.threads > 0 ? options.threads : usable_cores();
  std::vector<Device> devices;
  if (options.backend != Backend::cpu) {
    const GpuSurvey survey = survey_gpus();
    for (const Gpu& gpu : choose_gpus(options, survey)) {
      devices.push_back({survey.backend.value_or(Backend::cuda), gpu, options.math, threads, {}});
    }
  }
  if (!devices.empty()) return devices;
  return {{Backend::cpu,
           {},
           MathMode::portable,
           threads,
           choose_instruction_set(options.instruction_set)}};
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
  whole.arithmetic.erase(std::ranges::unique(whole.arithmetic).begin(), whole.arithmetic.end());
  return whole;
}

}  // namespace mcsim
