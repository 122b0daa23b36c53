#include <iostream>

#include "app/command_line.hpp"
#include "app/log.hpp"
#include "app/signals.hpp"

int main(int argc, char** argv) {
  using namespace mcsim::app;
  ignore_write_signals();
  start_log();
  try {
    execute_command_line(argc, argv);
    if (std::cout.flush()) return done;
    log_error("cannot write to standard output");
    return failed;
  } catch (...) {
    return report_exception();
  }
}
