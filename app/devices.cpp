#include "core/backend/devices.hpp"

#include <iostream>

#include "app/commands.hpp"
#include "app/text.hpp"
#include "core/model/memory.hpp"
#include "core/run/cluster.hpp"

namespace mcsim::app {

void execute(const DevicesCommand& /*command*/) {
  const GpuSurvey survey = survey_gpus();
  std::cout << "back ends: " << word_for(Backend::cpu);
  if (survey.backend) std::cout << ", " << word_for(*survey.backend);

  std::cout << "\nmpi: " << (Cluster::is_built_in() ? "yes" : "no");

  std::vector<std::string> sets;
  for (const InstructionSet set : usable_instruction_sets()) sets.emplace_back(word_for(set));
  const int cores = usable_cores();
  std::cout << "\ncpu: " << cores << (cores == 1 ? " core" : " cores") << ", instruction set "
            << sets.back() << " (usable: " << join(sets, ", ") << ")\n";

  for (const Gpu& gpu : survey.gpus) {
    std::cout << "gpu " << gpu.index << ": " << gpu.name << ", " << gpu.architecture << ", "
              << format_bytes(static_cast<double>(gpu.memory_bytes)) << '\n';
  }
  if (survey.gpus.empty()) std::cout << "gpu: none (" << survey.why_none << ")\n";
}

}  // namespace mcsim::app
