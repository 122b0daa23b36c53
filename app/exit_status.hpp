#pragma once

#include <stdexcept>

namespace mcsim::app {

/// 75 is EX_TEMPFAIL of sysexits.h.
enum ExitStatus { done = 0, failed = 1, bad_input = 2, resumable = 75 };

/// A run has written its checkpoint, and has work left.
class StoppedEarly : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Tells the user of the exception that is being handled.
ExitStatus report_exception();

}  // namespace mcsim::app
