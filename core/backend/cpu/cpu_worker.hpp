#pragma once

#include "core/backend/worker.hpp"

namespace mcsim {

std::unique_ptr<Worker> make_cpu_worker(Workload& workload, const Device& device,
                                        std::uint64_t free_pages);

}  // namespace mcsim
