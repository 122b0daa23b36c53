#include "app/signals.hpp"

#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <utility>

namespace mcsim::app {
namespace {

std::atomic<const std::vector<std::filesystem::path>*> files_to_remove = nullptr;

std::atomic<int> last_stop_signal = 0;

void remove_files_and_end(int number) {
  if (const auto* files = files_to_remove.load()) {
    for (const std::filesystem::path& file : *files) ::unlink(file.c_str());
  }
  // Ending by the signal itself is what makes a shell stop its loop too.
  ::signal(number, SIG_DFL);
  ::raise(number);
}

}  // namespace

void ignore_write_signals() {
  ::signal(SIGPIPE, SIG_IGN);
  ::signal(SIGXFSZ, SIG_IGN);
}

void catch_stop_signals() {
  for (const int number : {SIGTERM, SIGUSR1, SIGINT, SIGHUP}) {
    if (number == SIGHUP && ::signal(number, SIG_IGN) == SIG_IGN) continue;  // Under nohup.
    struct sigaction action {};
    action.sa_handler = [](int caught) { last_stop_signal = caught; };
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    ::sigaction(number, &action, nullptr);
  }
}

int stop_signal() { return last_stop_signal; }

RemoveOnSignal::RemoveOnSignal(std::vector<std::filesystem::path> files)
    : files_(std::move(files)) {
  files_to_remove = &files_;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or a shell has set to be ignored stays so.
    if (::signal(number, remove_files_and_end) == SIG_IGN) ::signal(number, SIG_IGN);
  }
}

RemoveOnSignal::~RemoveOnSignal() { files_to_remove = nullptr; }

}  // namespace mcsim::app
