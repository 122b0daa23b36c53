// Stands in for the GPU back end in a build that has none.
#include <stdexcept>

#include "core/backend/gpu/gpu_worker.hpp"

namespace mcsim {

GpuSurvey survey_gpus() { return {std::nullopt, {}, "this build has no GPU back end"}; }

std::unique_ptr<Worker> make_gpu_worker(Workload& /*workload*/, const Device& /*device*/,
                                        std::shared_ptr<void>& /*kept*/,
                                        std::uint64_t /*free_pages*/) {
  throw std::logic_error(survey_gpus().why_none);
}

}  // namespace mcsim
