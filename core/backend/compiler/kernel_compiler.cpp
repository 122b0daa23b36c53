#include "core/backend/compiler/kernel_compiler.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <utility>

namespace mcsim {
namespace {

namespace fs = std::filesystem;

std::string rest_of(std::istream& in) { return (std::ostringstream() << in.rdbuf()).str(); }

/// The first line of a sealed kernel. It covers the request too, so that no file serves another's.
std::string seal_of(const KernelRequest& request, const std::string& code) {
  return std::to_string(std::hash<std::string>()(code) ^ request.hash());
}

/// Reads what `write_sealed` wrote; nothing if it is cut short or damaged.
std::optional<std::string> read_sealed(const fs::path& file, const KernelRequest& request) {
  constexpr std::uintmax_t most_bytes = 100'000'000;
  std::error_code error;
  if (fs::file_size(file, error) > most_bytes || error) return std::nullopt;
  std::ifstream in(file, std::ios::binary);
  std::string seal;
  std::getline(in, seal);
  std::string code = rest_of(in);
  return seal == seal_of(request, code) ? std::optional(std::move(code)) : std::nullopt;
}

void write_sealed(std::ostream& out, const KernelRequest& request, const std::string& code) {
  out << seal_of(request, code) << '\n' << code << std::flush;
}

fs::path file_name(const KernelRequest& request) {
  return (std::ostringstream() << request.architecture << '-' << std::hex << request.hash()).str();
}

std::string compile_and_keep(const KernelRequest& request, const KernelCache& cache) {
  std::string code = compile_with_nvrtc(request);
  cache.keep(request, code);
  return code;
}

}  // namespace

/// A file in memory. Unlike a pipe, it never holds up its writer or minds that its reader has gone.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { ::close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] fs::path path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = ::memfd_create("mcsim-kernel", MFD_CLOEXEC);
};

KernelCache::KernelCache() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path cache = variable("XDG_CACHE_HOME"); !cache.empty()) {
    folder_ = cache / "mcsim/kernels";
  } else if (const fs::path home = variable("HOME"); !home.empty()) {
    folder_ = home / ".cache/mcsim/kernels";
  }
}

std::optional<std::string> KernelCache::find(const KernelRequest& request) const {
  return folder_.empty() ? std::nullopt : read_sealed(folder_ / file_name(request), request);
}

void KernelCache::keep(const KernelRequest& request, const std::string& code) const {
  if (folder_.empty()) return;
  std::error_code error;
  fs::create_directories(folder_, error);
  const fs::path file = folder_ / file_name(request);
  const fs::path temporary = file.string() + "." + std::to_string(std::random_device()());
  std::ofstream out(temporary, std::ios::binary);
  write_sealed(out, request, code);
  out.close();
  if (out) fs::rename(temporary, file, error);
  fs::remove(temporary, error);
}

/// A helper that is detached from our process group and terminal, so that neither a signal to the
/// run nor a reader of the run's output concerns it.
class KernelCompiler::HelperProcess {
 public:
  HelperProcess(std::vector<std::string> command, KernelRequest request)
      : request_(std::move(request)) {
    const MemoryFile input;
    std::ofstream(input.path()) << request_.architecture << '\n' << request_.source;
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_adddup2(&files, input.descriptor(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, output_.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    if (::posix_spawn(&process_, words[0], &files, &attributes, words.data(), environ) != 0)
      process_ = 0;
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
  }

  [[nodiscard]] bool has_ended() const {
    return process_ == 0 || ::waitpid(process_, nullptr, WNOHANG) != 0;
  }
  /// Nothing if it failed.
  [[nodiscard]] std::optional<std::string> code() const {
    return read_sealed(output_.path(), request_);
  }

 private:
  KernelRequest request_;
  MemoryFile output_;
  pid_t process_ = 0;
};

std::shared_ptr<const std::string> KernelCompiler::code_for(const KernelRequest& request,
                                                            Need need) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[request];
  if (!std::exchange(entry.was_looked_up, true)) {
    if (auto code = cache_.find(request))
      entry.code = std::make_shared<std::string>(std::move(*code));
  }
  if (entry.code) return entry.code;
  if (need == Need::now) {
    entry.code = std::make_shared<std::string>(compile_and_keep(request, cache_));
  } else if (entry.was_started) {
    collect(entry);
  } else {
    start(request, need, entry);
  }
  return entry.code;
}

void KernelCompiler::start(const KernelRequest& request, Need need, Entry& entry) const {
  if (!helper_.empty()) {
    entry.process = std::make_shared<HelperProcess>(helper_, request);
  } else if (need == Need::lasting) {
    entry.thread = std::async(std::launch::async, compile_and_keep, request, cache_);
  }
  entry.was_started = entry.process || entry.thread.valid();
}

void KernelCompiler::collect(Entry& entry) {
  std::optional<std::string> code;
  if (entry.process && entry.process->has_ended()) {
    code = std::exchange(entry.process, nullptr)->code();
  } else if (entry.thread.valid() &&
             entry.thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    try {
      code = entry.thread.get();
    } catch (const std::runtime_error&) {
      return;  // The general kernel goes on.
    }
  }
  if (code) entry.code = std::make_shared<std::string>(std::move(*code));
}

void serve_kernel_request(std::istream& in, std::ostream& out) {
  // A launcher such as mpirun waits until every copy of the descriptors that it gave us is closed.
  constexpr int most_inherited = 1024;
  for (int descriptor = STDERR_FILENO + 1; descriptor < most_inherited; ++descriptor)
    ::close(descriptor);
  KernelRequest request;
  std::getline(in, request.architecture);
  request.source = rest_of(in);
  write_sealed(out, request, compile_and_keep(request, KernelCache()));
}

}  // namespace mcsim
