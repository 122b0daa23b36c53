#include "app/log.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace mcsim::app {

void start_log() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("mcsim"));
  spdlog::set_pattern("%T %^%l%$: %v");
}

void quieten_log() { spdlog::set_level(spdlog::level::warn); }

void log_note(std::string_view message) { spdlog::info(message); }
void log_warning(std::string_view message) { spdlog::warn(message); }
void log_error(std::string_view message) { spdlog::error(message); }

}  // namespace mcsim::app
