#include "core/io/import/translation.hpp"

#include <charconv>
#include <utility>

#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {

void Translation::add(std::string where, const std::string& line) {
  text_ += line + '\n';
  places_.push_back(std::move(where));
}

Scenario Translation::parse(const std::filesystem::path& file,
                            const std::vector<Override>& overrides) const {
  // A name of its own tells the reader's messages about this text from those about real files.
  const std::string name = file.string() + " (translated)";
  const auto at_original = [&](const std::string& message) {
    if (!message.starts_with(name + ":")) return message;
    std::size_t line = 0;
    const char* rest = message.data() + name.size() + 1;
    rest = std::from_chars(rest, message.data() + message.size(), line).ptr;
    return line == 0 || line > places_.size() ? message : places_[line - 1] + rest;
  };
  try {
    Scenario scenario = parse_scenario(text_, name, overrides);
    for (std::string& warning : scenario.warnings) warning = at_original(warning);
    return scenario;
  } catch (const InputError& error) {
    throw InputError(at_original(error.what()));
  }
}

std::string yaml_bins(double from, double to, std::uint64_t count) {
  return "{from: " + yaml_number(from) + ", to: " + yaml_number(to) +
         ", count: " + std::to_string(count) + "}";
}

std::string yaml_list(std::span<const double> values) {
  std::string text;
  for (const double value : values)
    text.append(text.empty() ? "" : ", ").append(yaml_number(value));
  return "[" + text + "]";
}

std::string yaml_number(double value) { return scenario_io::rough_text(value, 15); }

}  // namespace mcsim
