#include "core/scenario/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace mcsim {

void parallel_for(std::uint64_t count, int threads, const std::function<void(std::uint64_t)>& job) {
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    try {
      for (std::uint64_t number = next++; number < count; number = next++) job(number);
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::uint64_t used = std::min<std::uint64_t>(std::max(threads, 1), count);
  std::vector<std::future<void>> others;
  while (others.size() + 1 < used) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
}

}  // namespace mcsim
