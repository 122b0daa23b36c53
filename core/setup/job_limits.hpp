// The memory and processor time that this process may use, which a batch system, a container or a
// shell may have set far below what the machine has.
#pragma once

#include <filesystem>
#include <string>

namespace mcsim {

struct MemoryRoom {
  double bytes;       ///< That can still be had; infinite where the system does not say.
  std::string limit;  ///< Such as "`ulimit -v`"; empty if only the machine's memory sets them.
};

/// The least that the machine, `ulimit -v`, `ulimit -d` and each control group of the process
/// leave. Groups may be of version 1 or 2, and those above them count too. `root` is the folder
/// that holds proc/ and sys/.
MemoryRoom memory_room(const std::filesystem::path& root = "/");

/// How many cores' worth of time the control groups allow; infinite if they set no quota.
double cpu_quota(const std::filesystem::path& root = "/");

/// Such as "; the limit is that of `ulimit -v`", to end a message about memory. It may be empty.
std::string memory_limit_note();

}  // namespace mcsim
