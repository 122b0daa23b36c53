// xraylib's C interface (Schoonjans et al. 2011).
#pragma once

extern "C" {
#include <xraylib.h>
}

#include <string>

namespace mcsim {

/// Takes the error, if any, of one call.
class XraylibError {
 public:
  XraylibError() = default;
  XraylibError(const XraylibError&) = delete;
  XraylibError& operator=(const XraylibError&) = delete;
  ~XraylibError() { xrl_clear_error(&error_); }

  xrl_error** out() { return &error_; }
  explicit operator bool() const { return error_ != nullptr; }
  std::string message() const { return error_ != nullptr ? error_->message : "unknown error"; }

 private:
  xrl_error* error_ = nullptr;
};

}  // namespace mcsim
