// The memory and processor time that this process may use, which a batch system, a container or a
// shell may have set far below what the machine has.
#pragma once

#include <filesystem>
#include <string>

namespace mcsim {

/// How much more memory the process can have, and what sets that limit.
struct MemoryRoom {
  double bytes;       ///< This is infinite where the system does not say.
  std::string limit;  ///< Such as "`ulimit -v`"; empty if only the machine's memory sets them.
};

/// The least that the machine, `ulimit -v`, `ulimit -d` and each control group of the process
/// leave. Groups may be of version 1 or 2, and those above them count too. `root` is the folder
/// that holds proc/ and sys/.
MemoryRoom memory_room(const std::filesystem::path& root = "/");

/// How many cores' worth of time the control groups allow; infinite if they set no quota.
double cpu_quota(const std::filesystem::path& root = "/");

/// Returns the end of a message about memory, such as "; the limit is that of `ulimit -v`", or
/// nothing.
std::string memory_limit_note();

/// The bytes that this process can still have, within the limits of its job; infinite where the
/// system does not say.
double free_memory();

/// Returns a size for people to read, such as "4.8 MB".
std::string format_bytes(double bytes);

}  // namespace mcsim
