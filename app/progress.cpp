#include "app/progress.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "app/log.hpp"
#include "app/text.hpp"

namespace mcsim::app {
namespace {

constexpr char erase_rest_of_line[] = "\x1b[K";
constexpr double max_seconds_between_lines = 600;

bool stderr_is_terminal() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) == 1 && !(kind && std::string_view(kind) == "dumb");
}

int terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

double fraction_done(const Progress& progress) {
  if (progress.total == 0) return 1;
  return static_cast<double>(progress.done) / static_cast<double>(progress.total);
}

std::string status(const Progress& progress) {
  const double fraction = fraction_done(progress);
  std::string text = fmt::format("{:.0f}%", std::floor(100 * fraction));
  if (progress.done == 0) return text;
  text += ", " + format_rate(progress.done, progress.seconds);
  if (progress.done == progress.total) return text;
  const double seconds_left = std::max(1.0, progress.seconds * (1 - fraction) / fraction);
  return text + ", " + format_duration(seconds_left) + " left";
}

void report_until_stopped(const std::stop_token& stop, const std::string& doing) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any woken;
  for (double seconds = 0;;) {
    const double wait = std::clamp(seconds, 1.0, max_seconds_between_lines);
    woken.wait_for(lock, stop, std::chrono::duration<double>(wait), [] { return false; });
    if (stop.stop_requested()) return;
    seconds += wait;
    log_note(doing + ", " + format_duration(seconds) + " so far");
  }
}

}  // namespace

Activity::Activity(std::string doing) : reporter_(report_until_stopped, std::move(doing)) {}

ProgressDisplay::ProgressDisplay() : on_terminal_(stderr_is_terminal()) {}

ProgressDisplay::~ProgressDisplay() {
  if (bar_drawn_) std::cerr << '\r' << erase_rest_of_line;
}

void ProgressDisplay::update(const Progress& progress) {
  if (on_terminal_) {
    draw_bar(progress);
  } else {
    log_line(progress);
  }
}

void ProgressDisplay::draw_bar(const Progress& progress) {
  constexpr int status_columns = 44;
  constexpr int widest_bar = 50;
  // A line that reached the last column would wrap, and could not be drawn over.
  const int columns = terminal_columns() - 1;
  const int width = std::min(columns - status_columns, widest_bar);
  std::string line = status(progress);
  if (width >= 5) {
    const std::string filled(static_cast<std::size_t>(width * fraction_done(progress)), '#');
    line = fmt::format("[{:.<{}}] {}", filled, width, line);
  }
  std::cerr << '\r' + line.substr(0, columns) + erase_rest_of_line;
  bar_drawn_ = true;
}

void ProgressDisplay::log_line(const Progress& progress) {
  if (progress.seconds < next_line_seconds_ && progress.done < progress.total) return;
  next_line_seconds_ = progress.seconds + std::min(progress.seconds, max_seconds_between_lines);
  log_note(status(progress));
}

}  // namespace mcsim::app
