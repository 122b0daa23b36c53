// The exceptions that callers tell apart.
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

/// A bin's score in one batch no longer fits its integer.
class ScoreOverflow : public std::overflow_error {
 public:
  ScoreOverflow()
      : std::overflow_error("a bin's sum over one batch overflowed; set a smaller batch_size") {}
};

/// A history with a fixed source has gone on branching past its limit.
class RunawayFission : public std::runtime_error {
 public:
  /// `place` goes before the cause, to name a study's case.
  explicit RunawayFission(const std::string& place = "")
      : std::runtime_error(
            place +
            "a fission chain does not end: the system is supercritical, or too near to it for a "
            "fixed source; find its k_eff with `eigenvalue: {generations: 150, inactive: 30}`") {}
};

}  // namespace mcsim
