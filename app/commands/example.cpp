// `example` prints a scenario of configs/.
#include <iomanip>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/embedded.hpp"
#include "core/io/yaml/spelling.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::app {
namespace {

/// The first sentence of the comment that opens a scenario.
std::string subject_of(std::string_view text) {
  std::string comment;
  for (; text.starts_with("# "); text.remove_prefix(text.find('\n') + 1))
    comment.append(text.substr(2, text.find('\n') - 2)).push_back(' ');
  return comment.substr(0, std::min(comment.find(". "), comment.find(": ")));
}

}  // namespace

void execute(const ExampleCommand& command) {
  if (!command.name) {
    for (const auto& [name, text] : examples)
      std::cout << std::left << std::setw(19) << name << ' ' << subject_of(text) << '\n';
    return;
  }
  std::vector<std::string_view> names;
  for (const Example& example : examples) names.push_back(example.name);
  const std::string name = std::filesystem::path(*command.name).stem();
  const auto found = scenario_io::find_in_any_case(name, names);
  if (!found) throw InputError("mcsim example", scenario_io::unknown_word("example", name, names));
  std::cout << examples[*found].text;
}

}  // namespace mcsim::app
