#include "app/exit_status.hpp"

#include <iostream>
#include <new>

#include "app/log.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim::app {

ExitStatus report_exception() {
  try {
    throw;
  } catch (const StoppedEarly& stop) {
    log_warning(stop.what());
    return resumable;
  } catch (const InputError& error) {
    // Bare, so that editors can jump to FILE:LINE.
    std::cerr << error.what() << '\n';
    return bad_input;
  } catch (const std::bad_alloc&) {
    log_error("out of memory" + memory_limit_note());
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return failed;
}

}  // namespace mcsim::app
