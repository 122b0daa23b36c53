// Messages on stderr.
#pragma once

#include <string_view>

namespace mcsim::app {

void start_log();

/// Drops notes from here on, and keeps warnings and errors.
void quieten_log();

void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace mcsim::app
