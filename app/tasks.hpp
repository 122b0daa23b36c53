#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/commands.hpp"
#include "core/io/result_file.hpp"

namespace mcsim::app {

/// One run of the input, and where it stands.
struct Task {
  std::size_t index;
  std::string name;
  Scenario study;
  OutputFile output;
  std::optional<ResumePoint> earlier;
};

/// Makes every check that needs no device, before any run starts.
std::vector<Task> read_tasks(const RunCommand& command);

}  // namespace mcsim::app
