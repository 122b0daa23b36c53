// Tells the user how far a long step has come.
#pragma once

#include <string>
#include <thread>
#include <utility>

#include "core/run/scheduler.hpp"

namespace mcsim::app {

/// Shows progress on stderr: as a bar on a terminal, and otherwise as ever sparser log lines.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay();  ///< Erases the bar, so that whatever follows starts on a clean line.
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  void update(const Progress& progress);

 private:
  void draw_bar(const Progress& progress);
  void log_line(const Progress& progress);

  bool on_terminal_;
  bool bar_drawn_ = false;
  double next_line_seconds_ = 1;
};

/// While it lives, a step that cannot count its progress says what it is doing: after a second,
/// and then at doubling intervals. `doing` is such as "reading head.yaml".
class Activity {
 public:
  explicit Activity(std::string doing);

 private:
  std::jthread reporter_;
};

template <class Work>
auto with_activity(std::string doing, Work work) {
  const Activity activity(std::move(doing));
  return work();
}

}  // namespace mcsim::app
