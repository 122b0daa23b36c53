#pragma once

#include <optional>
#include <variant>

#include "app/commands.hpp"

namespace mcsim::app {

using Command =
    std::variant<RunCommand, CheckCommand, TraceCommand, MergeCommand, ConvertCommand, ShowCommand,
                 ExampleCommand, SchemaCommand, DevicesCommand, RngCommand>;

/// Gives nothing once it has answered --help or --version. Throws InputError on bad usage.
std::optional<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace mcsim::app
