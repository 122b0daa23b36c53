// The program's commands and options.
#pragma once

namespace mcsim::app {

/// Carries out the command that the arguments name, or answers --help or --version. Throws
/// InputError on bad usage, and passes on whatever the command throws.
void execute_command_line(int argc, const char* const* argv);

}  // namespace mcsim::app
