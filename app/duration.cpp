#include "app/duration.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/io/yaml/spelling.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::app {
namespace {

struct Unit {
  std::string_view name;
  double seconds;
};
using Units = std::initializer_list<Unit>;

/// Numbers, each followed by one of `units`, in their order. With `all`, none may be left out.
std::optional<double> add_up(std::string_view text, Units units, bool all) {
  double seconds = 0;
  for (const auto& [name, size] : units) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string_view rest = text;
    const std::optional<double> number = take_double(rest);
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const bool is_prefix = name == "m" && (rest.starts_with("ms") || rest.starts_with("min"));
    if (number && *number >= 0 && rest.starts_with(name) && !is_prefix) {
      seconds += *number * size;
      text = rest.substr(name.size());
    } else if (all) {
      return std::nullopt;
    }
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

}  // namespace

double parse_duration(const std::string& option, const std::string& text) {
  const std::string lower = scenario_io::lower_case(text);
  for (const std::optional<double> seconds :
       {add_up(lower, {{"d", 86400}, {"h", 3600}, {"min", 60}, {"m", 60}, {"s", 1}, {"ms", 1e-3}},
               false),
        add_up(lower, {{"", 1}}, true), add_up(lower, {{":", 60}, {"", 1}}, true),
        add_up(lower, {{":", 3600}, {":", 60}, {"", 1}}, true),
        add_up(lower, {{"-", 86400}, {":", 3600}, {":", 60}, {"", 1}}, true)}) {
    if (seconds && *seconds > 0) return *seconds;
  }
  throw InputError(option,
                   "'" + text + "' is not a positive time, such as 90s, 10m, 11h50m or 11:50:00");
}

}  // namespace mcsim::app
