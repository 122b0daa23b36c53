#include <exception>
#include <iostream>
#include <new>

#include "app/command_line.hpp"
#include "app/log.hpp"
#include "app/signals.hpp"
#include "core/model/errors.hpp"

namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2 };

}  // namespace

int main(int argc, char** argv) {
  using namespace mcsim::app;
  ignore_write_signals();
  start_log();
  try {
    if (const auto command = parse_command_line(argc, argv)) {
      std::visit([](const auto& chosen) { execute(chosen); }, *command);
    }
    if (std::cout.flush()) return done;
    log_error("cannot write to standard output");
  } catch (const mcsim::InputError& error) {
    // Bare, so that editors can jump to FILE:LINE.
    std::cerr << error.what() << '\n';
    return bad_input;
  } catch (const std::bad_alloc&) {
    log_error("out of memory");
  } catch (const std::exception& error) {
    log_error(error.what());
  }
  return failed;
}
