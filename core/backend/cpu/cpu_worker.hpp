#pragma once

#include "core/backend/worker.hpp"

namespace mcsim {

std::unique_ptr<Worker> make_cpu_worker(Workload& workload, const Device& device);

}  // namespace mcsim
