// Messages on stderr, and the exit status that goes with a failure.
#pragma once

#include <stdexcept>
#include <string_view>

namespace mcsim::app {

void start_log();

/// Drops notes from here on, and keeps warnings and errors.
void quieten_log();

void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

/// `resumable` is EX_TEMPFAIL of sysexits.h.
enum ExitStatus { done = 0, failed = 1, bad_input = 2, resumable = 75 };

/// A run has written its checkpoint, and has work left.
class StoppedEarly : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Tells the user of the exception that is being handled.
ExitStatus report_exception();

}  // namespace mcsim::app
