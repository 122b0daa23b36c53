#include "app/log.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <iostream>
#include <new>

#include "core/scenario/errors.hpp"
#include "core/setup/job_limits.hpp"

namespace mcsim::app {

void start_log() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("mcsim"));
  spdlog::set_pattern("%T %^%l%$: %v");
}

void quieten_log() { spdlog::set_level(spdlog::level::warn); }

void log_note(std::string_view message) { spdlog::info(message); }
void log_warning(std::string_view message) { spdlog::warn(message); }
void log_error(std::string_view message) { spdlog::error(message); }

ExitStatus report_exception() {
  try {
    throw;
  } catch (const StoppedEarly& stop) {
    log_warning(stop.what());
    return resumable;
  } catch (const InputError& error) {
    // It gets no time or level in front, so that editors can jump to FILE:LINE.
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
