#pragma once

#include "core/backend/worker.hpp"

namespace mcsim {

/// `gpu` comes from survey_gpus().
std::unique_ptr<Worker> make_gpu_worker(const Scenario& scenario, const Outputs& outputs,
                                        Sums& sums, const RunOptions& options, const Gpu& gpu);

}  // namespace mcsim
