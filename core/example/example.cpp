// Runs a scenario in memory, and prints how much of it is reflected.
#include <iostream>

#include "core/io/scenario_file.hpp"
#include "core/run/simulate.hpp"
#include "core/run/statistics.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const mcsim::Scenario scenario = mcsim::read_scenario(argv[1], {{"histories", "1e5", "example"}});
  const auto [value, error] = mcsim::summary_value(mcsim::simulate(scenario), "reflected");
  std::cout << "reflected " << value << " +/- " << error << '\n';
}
