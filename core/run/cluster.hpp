// The processes of an MPI job, and messages between them.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace mcsim {

/// This process's membership of an MPI job. It starts and ends MPI, and passes strings of bytes
/// between ranks. No other code calls MPI.
class Cluster {
 public:
  /// Returns null, and leaves MPI untouched, unless a launcher has started this process as one of
  /// several. It always returns null in a build that lacks MPI.
  static std::unique_ptr<Cluster> join();
  static bool is_built_in();

  /// Waits for every other rank to end too, unless one aborts.
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  /// Where this process stands in the job, and on its machine.
  struct RankInfo {
    int rank = 0, ranks = 1;
    int local_rank = 0;     ///< Its number among the ranks on this machine.
    int sharing_cores = 1;  ///< The ranks that may run on the same cores, this one included.
  };
  [[nodiscard]] const RankInfo& info() const { return info_; }

  // These are the released names of the two above.
  using Seat = RankInfo;
  [[nodiscard]] const Seat& seat() const { return info_; }

  struct Message {
    int sender;
    std::string bytes;
  };
  static void send(int rank, const std::string& bytes);
  /// Returns the next message from any rank, or nothing if none has arrived.
  static std::optional<Message> receive();

  /// Ends every rank.
  [[noreturn]] static void abort(int status);

 private:
  explicit Cluster(RankInfo info) : info_(info) {}

  RankInfo info_;
};

/// Whether the environment is that of one of several ranks, which MPI may be able to join.
bool launched_as_rank();

/// The processes that a launcher has started together, whether or not MPI can join them.
struct LaunchedTasks {
  long count = 1;
  std::optional<long> rank;  ///< This process's number, if the launcher gives one.
};
LaunchedTasks launched_tasks();

}  // namespace mcsim
