#include "core/io/hdf5/output_claim.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

namespace mcsim {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// The line is empty if the file cannot be read. Opening it anew makes a network disk show its
/// latest bytes.
std::string first_line_of(const fs::path& file) {
  std::string line;
  std::ifstream stream(file);
  std::getline(stream, line);
  return line;
}

/// Returns the error number if the file cannot be opened, and else 0.
int write_line(const fs::path& file, int flags, const std::string& text) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  const std::string line = text + '\n';
  const bool is_written = ::write(descriptor, line.data(), line.size()) == std::ssize(line);
  ::close(descriptor);
  if (!is_written && (flags & O_CREAT) != 0) ::unlink(file.c_str());
  return 0;
}

/// This text is equal for two processes only if each can look the other up by its number.
std::string process_space() {
  std::error_code absent;
  return first_line_of("/proc/sys/kernel/random/boot_id") + "/" +
         fs::read_symlink("/proc/self/ns/pid", absent).string() + "/" + std::to_string(::getuid());
}

/// The time at which a process began, which tells it from a later one with the same number, or "-"
/// if it has ended or is ending. The fields are those of proc(5).
std::string start_of_process(const std::string& number) {
  constexpr int flags_field = 9, start_field = 22;
  constexpr unsigned long exiting = 0x4;
  const std::string status = first_line_of("/proc/" + number + "/stat");
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  std::string value;
  for (int field = 3; fields >> value; ++field) {
    if (field == flags_field && (std::stoul(value) & exiting) != 0) break;
    if (field == start_field) return value;
  }
  return "-";
}

struct Claimant {
  explicit Claimant(const std::string& claim) {
    std::istringstream(claim) >> host >> process >> space >> start;
  }

  std::string host, process, space, start;
};

std::string new_signature() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  const std::string process = std::to_string(::getpid());
  return std::string(host.data()) + " " + process + " " + process_space() + " " +
         start_of_process(process) + " " + std::to_string(std::random_device()()) + " ";
}

template <class Condition>
bool comes_true_within(std::chrono::milliseconds time, Condition condition) {
  const auto end = std::chrono::steady_clock::now() + time;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(50ms);
  }
  return true;
}

}  // namespace

OutputClaim::OutputClaim(const fs::path& output, std::chrono::milliseconds patience)
    : file_(output.string() + ".running"), patience_(patience), signature_(new_signature()) {}

OutputClaim::~OutputClaim() {
  released_.set_value();
  heartbeat_ = {};
  if (is_held()) ::unlink(file_.c_str());
}

bool OutputClaim::hold() {
  while (!is_held()) {
    if (write_line(file_, O_CREAT | O_EXCL, signature_ + "0") != EEXIST) break;
    const std::string claim = first_line_of(file_);
    if (is_alive(claim)) {
      const Claimant other(claim.empty() ? first_line_of(file_) : claim);
      rival_ = "process " + other.process + " on " + other.host;
      return false;
    }
    // Two processes may both get past this. One of them then fails its next `hold`.
    if (first_line_of(file_) == claim && ::unlink(file_.c_str()) != 0 && errno != ENOENT) break;
  }
  if (!heartbeat_.valid()) start_heartbeat();
  return true;
}

bool OutputClaim::is_held() const { return first_line_of(file_).starts_with(signature_); }

bool OutputClaim::is_alive(const std::string& claim) const {
  const Claimant other(claim), self(signature_);
  if (other.space == self.space && self.start != "-") {
    // A process that has just been killed takes a moment to show it.
    return !comes_true_within(200ms,
                              [&] { return start_of_process(other.process) != other.start; });
  }
  std::error_code error;
  return comes_true_within(
             patience_,
             [&] { return first_line_of(file_) != claim || !fs::exists(file_, error); }) &&
         fs::exists(file_, error);
}

void OutputClaim::start_heartbeat() {
  const auto beat = [this, released = released_.get_future().share()] {
    for (std::uint64_t count = 1; released.wait_for(1s) == std::future_status::timeout; ++count) {
      if (is_held()) write_line(file_, 0, signature_ + std::to_string(count));
    }
  };
  // If no thread can be had, the run goes on without a heartbeat.
  heartbeat_ = std::async(std::launch::async | std::launch::deferred, beat);
}

}  // namespace mcsim
