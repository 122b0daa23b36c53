#pragma once

#include "core/backend/worker.hpp"

namespace mcsim {

std::unique_ptr<Worker> make_cpu_worker(const Scenario& scenario, const Outputs& outputs,
                                        Sums& sums, const RunOptions& options);

}  // namespace mcsim
