// What `mcsim run` is to do, as far as can be known and checked before anything runs.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/commands.hpp"
#include "core/io/hdf5/output_claim.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// One run of the input, with its output and any earlier result that it resumes.
struct Task {
  std::size_t index;
  std::string name;
  Scenario study;
  OutputFile output;
  std::optional<ResumePoint> earlier;
  std::shared_ptr<OutputClaim> claim{};  ///< Set while `earlier` is sure to be up to date.
};

/// Makes every check that needs no device, before any run starts. `is_unjoined` says that this
/// is one of several ranks that MPI has not joined.
std::vector<Task> read_tasks(const RunCommand& command, bool is_unjoined);

/// Claims the output for --resume, and reads and checks any file that is there.
void open_earlier_result(const RunCommand& command, Task& task);

}  // namespace mcsim::app
