// The processes of an MPI job, and messages between them.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace mcsim {

class Cluster {
 public:
  /// Null, and with MPI untouched, unless a launcher has started this process as one of several.
  /// Always null in a build that lacks MPI.
  static std::unique_ptr<Cluster> join();
  static bool is_built_in();

  /// Every rank must come here, unless one aborts.
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  struct Seat {
    int rank = 0, ranks = 1;
    int local_rank = 0;     ///< Among those on this machine.
    int sharing_cores = 1;  ///< The ranks that may run on the same cores, this one included.
  };
  [[nodiscard]] const Seat& seat() const { return seat_; }

  struct Message {
    int sender;
    std::string bytes;
  };
  static void send(int rank, const std::string& bytes);
  /// Does not wait.
  static std::optional<Message> receive();

  /// Ends every rank.
  [[noreturn]] static void abort(int status);

 private:
  explicit Cluster(Seat seat) : seat_(seat) {}

  Seat seat_;
};

/// Whether the environment is that of one of several ranks, which MPI may be able to join.
bool launched_as_rank();

/// The processes that a launcher has started together, whether or not MPI can join them.
struct LaunchedTasks {
  long count = 1;
  std::optional<long> rank;  ///< Of this one.
};
LaunchedTasks launched_tasks();

}  // namespace mcsim
