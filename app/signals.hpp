// How the program answers signals.
#pragma once

#include <filesystem>
#include <vector>

namespace mcsim::app {

/// Makes a closed pipe or a file size limit fail the write, where it would end the process.
void ignore_write_signals();

/// From here on SIGTERM, SIGUSR1, SIGINT and SIGHUP only ask a run to stop. A second SIGINT ends
/// it.
void catch_stop_signals();

/// Returns the last of those signals to have come, or 0.
int stop_signal();

/// While one lives, a signal that ends the process removes these files first. Only one may live at
/// a time.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::vector<std::filesystem::path> files);
  ~RemoveOnSignal();
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;

 private:
  std::vector<std::filesystem::path> files_;
};

}  // namespace mcsim::app
