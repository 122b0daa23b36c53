#include "app/signals.hpp"

#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <utility>

namespace mcsim::app {
namespace {

std::atomic<const char*> file_to_remove = nullptr;

void remove_file_and_end(int number) {
  if (const char* file = file_to_remove) ::unlink(file);
  // Ending by the signal itself is what makes a shell stop its loop too.
  ::signal(number, SIG_DFL);
  ::raise(number);
}

}  // namespace

void ignore_write_signals() {
  ::signal(SIGPIPE, SIG_IGN);
  ::signal(SIGXFSZ, SIG_IGN);
}

RemoveOnSignal::RemoveOnSignal(std::filesystem::path file) : file_(std::move(file)) {
  file_to_remove = file_.c_str();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup or a shell has set to be ignored stays so.
    if (::signal(number, remove_file_and_end) == SIG_IGN) ::signal(number, SIG_IGN);
  }
}

RemoveOnSignal::~RemoveOnSignal() { file_to_remove = nullptr; }

}  // namespace mcsim::app
