#include "core/io/common/memory.hpp"

#include "core/scenario/errors.hpp"
#include "core/setup/job_limits.hpp"
#include "core/setup/memory.hpp"

namespace mcsim {

std::optional<std::string> lack_of_memory(double bytes) {
  constexpr double not_worth_asking = 1e6;
  if (bytes < not_worth_asking) return std::nullopt;
  const double available = free_memory();
  if (bytes <= available) return std::nullopt;
  return "needs " + format_bytes(bytes) + " of memory, and " + format_bytes(available) +
         " are free" + memory_limit_note();
}

void require_memory(const std::string& where, double bytes) {
  if (const auto lack = lack_of_memory(bytes)) throw InputError(where, "reading it " + *lack);
}

}  // namespace mcsim
