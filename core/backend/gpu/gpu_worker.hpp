#pragma once

#include "core/backend/worker.hpp"

namespace mcsim {

std::unique_ptr<Worker> make_gpu_worker(Workload& workload, const Device& device,
                                        std::shared_ptr<void>& kept, std::uint64_t free_pages);

}  // namespace mcsim
