// Gets the machine code of exact kernels without holding up a run: from a cache on disk, or else
// from NVRTC in the background.
#pragma once

#include <filesystem>
#include <future>
#include <iosfwd>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/backend/compiler/nvrtc.hpp"

namespace mcsim {

/// Many jobs may share one folder, also on a network disk. A file appears whole or not at all, and
/// carries a checksum. Nothing here throws: a cache that cannot be used only costs time.
class KernelCache {
 public:
  /// In mcsim/kernels under XDG_CACHE_HOME, or else under ~/.cache.
  KernelCache();
  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Empty if there is none.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::optional<std::string> find(const KernelRequest& request) const;
  void keep(const KernelRequest& request, const std::string& code) const;

 private:
  std::filesystem::path folder_;
};

/// All the workers of a run share one, so a kernel is compiled once for all its cases and cards.
class KernelCompiler {
 public:
  /// How much a run would gain from the kernel.
  enum class Need {
    unknown,  ///< It has only begun, and may be over before a compiler could finish.
    lasting,  ///< It has gone on for a while.
    now       ///< It will wait for the kernel.
  };

  /// `helper` is a command that calls `serve_kernel_request`. That process outlives a short run,
  /// and leaves the kernel in the cache for the next. Without one a thread compiles, which the
  /// destructor waits for, and so it is started only for a run that lasts.
  explicit KernelCompiler(std::vector<std::string> helper = {}, KernelCache cache = {})
      : helper_(std::move(helper)), cache_(std::move(cache)) {}

  /// Null while the code is not ready, and for good if it cannot be made. With Need::now, that
  /// throws std::runtime_error instead.
  std::shared_ptr<const std::string> code_for(const KernelRequest& request, Need need);

 private:
  class HelperProcess;
  struct Entry {
    std::shared_ptr<const std::string> code;
    bool was_looked_up = false, was_started = false;
    std::shared_ptr<HelperProcess> process;
    std::future<std::string> thread;
  };

  void start(const KernelRequest& request, Need need, Entry& entry) const;
  static void collect(Entry& entry);

  std::vector<std::string> helper_;
  KernelCache cache_;
  std::mutex mutex_;
  std::map<KernelRequest, Entry> entries_;
};

/// The work of a helper process: reads a request, and gives its code to the cache and to `out`.
void serve_kernel_request(std::istream& in, std::ostream& out);

}  // namespace mcsim
