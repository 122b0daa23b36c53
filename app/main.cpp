#include <iostream>

#include "app/commands/commands.hpp"
#include "app/log.hpp"
#include "app/signals.hpp"

int main(int argc, char** argv) {
  using namespace mcsim::app;
  ignore_write_signals();
  start_log();
  try {
    if (argc == 2 && std::string_view(argv[1]) == CompileKernelCommand::name) {
      execute(CompileKernelCommand{});
    } else if (const auto command = parse_command_line(argc, argv)) {
      std::visit([](const auto& chosen) { execute(chosen); }, *command);
    }
    if (std::cout.flush()) return done;
    log_error("cannot write to standard output");
    return failed;
  } catch (...) {
    return report_exception();
  }
}
