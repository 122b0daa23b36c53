// Reads one scenario from each line of stdin, and answers with a line that gives the parser's
// refusal, or is empty. test_schema.py asks about a thousand, and `mcsim check` would spend nearly
// all its time on starting.
#include <algorithm>
#include <iostream>
#include <string>

#include "core/io/scenario_file.hpp"
#include "core/scenario/errors.hpp"

int main() {
  for (std::string scenario; std::getline(std::cin, scenario);) {
    std::string refusal;
    try {
      mcsim::parse_scenario(scenario);
    } catch (const mcsim::InputError& error) {
      refusal = error.what();
    }
    std::ranges::replace(refusal, '\n', ' ');
    std::cout << refusal << '\n' << std::flush;
  }
}
