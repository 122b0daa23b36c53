#pragma once

#include <filesystem>

namespace mcsim::app {

/// Makes a closed pipe or a file size limit fail the write, where it would end the process.
void ignore_write_signals();

/// While one lives, a signal that ends the process removes a file first. One at a time.
class RemoveOnSignal {
 public:
  explicit RemoveOnSignal(std::filesystem::path file);
  ~RemoveOnSignal();
  RemoveOnSignal(const RemoveOnSignal&) = delete;
  RemoveOnSignal& operator=(const RemoveOnSignal&) = delete;

 private:
  std::filesystem::path file_;
};

}  // namespace mcsim::app
