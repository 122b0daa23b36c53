#include "tests/app/program.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <utility>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim::test {
namespace {

void redirect(int stream, int descriptor, const std::filesystem::path& otherwise) {
  ::dup2(descriptor >= 0 ? descriptor : ::creat(otherwise.c_str(), 0600), stream);
}

void limit(int resource, rlim_t most) {
  const rlimit both{most, most};
  ::setrlimit(resource, &both);
}

void add_contents(hid_t object, const std::string& path, Contents& contents) {
  if (H5Iget_type(object) == H5I_GROUP) {
    for (const std::string& name : h5::child_names(object)) {
      add_contents(h5::open(object, name), std::string(path).append("/").append(name), contents);
    }
    return;
  }
  const H5T_class_t kind = H5Tget_class(h5::Handle(H5Dget_type(object)));
  if (kind == H5T_INTEGER) contents[path] = h5::read_numbers<std::uint64_t>(object);
  if (kind != H5T_FLOAT) return;
  for (const double number : h5::read_numbers<double>(object))
    contents[path].push_back(std::bit_cast<std::uint64_t>(number));
}

}  // namespace

Process::Process(const std::filesystem::path& folder, const Arguments& arguments,
                 const Surroundings& surroundings)
    : id_(::fork()) {
  if (id_ < 0) throw std::runtime_error("cannot start a process");
  if (id_ > 0) return;

  redirect(STDOUT_FILENO, surroundings.out, captured_ / "out");
  redirect(STDERR_FILENO, surroundings.err, captured_ / "err");
  std::filesystem::current_path(folder);
  limit(RLIMIT_FSIZE, surroundings.max_file_bytes);
  limit(RLIMIT_CPU, surroundings.max_cpu_seconds);
  // AddressSanitizer reserves terabytes.
  if (!MCSIM_SANITIZED) limit(RLIMIT_AS, surroundings.max_memory_bytes);
  ::setenv("TERM", "xterm", 1);
  // A result that cannot be written may go to either of these.
  for (const char* name : {"HOME", "TMPDIR"}) ::setenv(name, captured_.path().c_str(), 1);
  for (const char* variable : surroundings.environment) {
    if (variable != nullptr) ::putenv(const_cast<char*>(variable));
  }
  ::signal(SIGINT, SIG_DFL);  // A shell ignores it in background jobs.
  std::vector<const char*> words{MCSIM_PROGRAM};
  const std::string ranks = std::to_string(surroundings.ranks);
  if (surroundings.ranks > 0) {
    ::putenv(const_cast<char*>(overlook_leaks));
    words.insert(words.begin(),
                 {"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks.c_str()});
  }
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  ::execvp(words[0], const_cast<char**>(words.data()));
  ::_exit(127);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  finish();
}

bool Process::wait_until(const std::function<bool()>& condition) const {
  while (!condition()) {
    siginfo_t ended{};
    ::waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0) return false;
    ::usleep(500);
  }
  return true;
}

bool Process::wait_until_it_says(const std::string& text) const {
  return wait_until([&] { return err().find(text) != std::string::npos; });
}

void Process::send(int signal) const {
  if (id_ > 0) ::kill(id_, signal);
}

void Process::send_to_last_child(int signal) const {
  pid_t last = 0;
  for (const auto& thread :
       std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task")) {
    std::ifstream children(thread.path() / "children");
    for (pid_t child = 0; children >> child;) last = child;
  }
  if (last == 0) throw std::runtime_error("the process has no child");
  ::kill(last, signal);
}

Outcome Process::finish() {
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          read_file(captured_ / "out"), err()};
}

Program::Program() {
  write_file(folder_ / "slab.yaml", R"(histories: 2000
materials:
  tissue: {mua: 1, mus: 9, g: 0.75}
geometry:
  layers: [{material: tissue, thickness: 0.2}]
tallies:
  depth: {score: absorption, bins: {z: {from: 0, to: 0.2, count: 20}, r: {edges: [0, 1, 5]}}}
)");
}

Arguments Program::run_slab(const Arguments& more) {
  Arguments arguments{"run", "slab.yaml", "--backend", "cpu"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::string Program::gpu_backend() const {
  const std::string devices = mcsim({"devices"}).out;
  if (devices.find("\ngpu: none") != std::string::npos) return "";
  const std::string backends = devices.substr(0, devices.find('\n'));
  return backends.substr(backends.rfind(' ') + 1);
}

std::vector<std::string> Program::absent_backends() const {
  std::vector<std::string> backends{"cuda", "hip"};
  std::erase(backends, gpu_backend());
  return backends;
}

void Program::expect_refusal(const Arguments& arguments, const std::string& message,
                             const Surroundings& surroundings) const {
  SCOPED_TRACE(::testing::PrintToString(arguments));
  const auto before = folder_.names();
  const Outcome outcome = mcsim(arguments, surroundings);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(message));
  EXPECT_THAT(outcome.err, ::testing::Not(::testing::HasSubstr("HDF5-DIAG")));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(folder_.names(), before);
}

void Program::expect_same_bits(const std::string& result, const std::string& expected) const {
  Contents ours = contents_of(folder_ / result);
  const Contents theirs = contents_of(folder_ / expected);
  ASSERT_GT(theirs.size(), 20);
  EXPECT_EQ(ours.size(), theirs.size());
  for (const auto& [path, bits] : theirs) EXPECT_TRUE(ours[path] == bits) << result << path;
  EXPECT_TRUE(provenance(result).complete);
}

Contents contents_of(const std::filesystem::path& result) {
  Contents contents;
  add_contents(h5::open(h5::open_file(result), "/"), "", contents);
  return contents;
}

}  // namespace mcsim::test
