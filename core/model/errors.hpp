#pragma once

#include <stdexcept>
#include <string>

namespace mcsim {

/// A user's mistake, found before any work. The command exits with status 2; on any other
/// exception it exits with 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// `where` is "FILE:LINE", "FILE", or the option that carried the value.
  InputError(const std::string& where, const std::string& cause)
      : std::runtime_error(where + ": " + cause) {}
};

class ScoreOverflow : public std::overflow_error {
 public:
  ScoreOverflow()
      : std::overflow_error("a bin's sum over one batch overflowed; set a smaller batch_size") {}
};

}  // namespace mcsim
