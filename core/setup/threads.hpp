#pragma once

#include <functional>
#include <future>
#include <vector>

namespace mcsim {

/// Calls `work(thread)` on `threads` threads, the caller's among them, and passes exceptions on.
inline void on_threads(int threads, const std::function<void(int)>& work) {
  std::vector<std::future<void>> others;
  for (int thread = 1; thread < threads; ++thread) {
    others.push_back(std::async(std::launch::async, work, thread));
  }
  work(0);
  for (auto& other : others) other.get();
}

}  // namespace mcsim
