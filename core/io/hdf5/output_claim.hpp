// Which process is writing an output, told without file locks, since cluster disks often lack them.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

namespace mcsim {

/// A claim is the small file OUTPUT.running, which names its process and is rewritten every second.
/// A killed process leaves it behind, so it counts only while its process lives. On the same
/// machine the system tells that. From another, the file is watched for a change, which needs no
/// agreement between clocks.
class OutputClaim {
 public:
  /// Touches nothing on disk. Another machine's claim lapses if it is still for `patience`.
  explicit OutputClaim(const std::filesystem::path& output,
                       std::chrono::milliseconds patience = std::chrono::seconds(10));
  /// Removes the file, unless another process has taken it over.
  ~OutputClaim();
  OutputClaim(const OutputClaim&) = delete;
  OutputClaim& operator=(const OutputClaim&) = delete;

  /// Takes the claim, or checks that it is still this one's. Returns false if a living process has
  /// it. A folder that takes no file gives true, and the write that follows reports the cause.
  [[nodiscard]] bool hold();

  /// Names the other process after `hold` has failed, such as "process 4711 on node12".
  [[nodiscard]] const std::string& rival() const { return rival_; }

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  [[nodiscard]] bool is_held() const;
  [[nodiscard]] bool is_alive(const std::string& claim) const;
  void start_heartbeat();

  std::filesystem::path file_;
  std::chrono::milliseconds patience_;
  std::string signature_;  ///< All of the file but the count of heartbeats.
  std::string rival_;
  std::promise<void> released_;
  std::future<void> heartbeat_;
};

/// What keeps a run's work safe from other processes and from a failing disk.
struct Safeguards {
  /// The claim on the output. The store holds it from its first write on. If another process has
  /// it, the store writes under another name in the same folder.
  std::shared_ptr<OutputClaim> claim;
  /// When a write fails, the run goes on in the first of these folders that works.
  std::vector<std::filesystem::path> fallback_folders;
  /// It is called at once when the work goes elsewhere.
  std::function<void(const std::string&)> warn;
};

}  // namespace mcsim
