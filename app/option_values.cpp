#include "app/option_values.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::app {
namespace {

constexpr std::uint64_t max_shards = 1'000'000;
constexpr std::uint64_t max_device = 1023;

std::string_view without_outer_blanks(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

/// A field of a duration: the text that follows its number, and the seconds in one unit of it.
struct TimeField {
  std::string_view ending;
  double seconds;
};

enum class Presence { optional, required };

/// Returns the seconds in a text that consists of these fields, in this order.
std::optional<double> seconds_in(std::string_view text, Presence presence,
                                 std::initializer_list<TimeField> fields) {
  double seconds = 0;
  for (const TimeField& field : fields) {
    std::string_view rest = without_outer_blanks(text);
    const std::optional<double> number = take_double(rest);
    rest = without_outer_blanks(rest);
    const bool is_longer_unit =
        field.ending == "m" && (rest.starts_with("ms") || rest.starts_with("min"));
    if (number && *number >= 0 && rest.starts_with(field.ending) && !is_longer_unit) {
      seconds += *number * field.seconds;
      text = rest.substr(field.ending.size());
    } else if (presence == Presence::required) {
      return std::nullopt;
    }
  }
  return text.empty() ? std::optional(seconds) : std::nullopt;
}

}  // namespace

std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t least,
                          std::uint64_t most) {
  scenario_io::Node node;
  node.kind = scenario_io::Node::Kind::scalar;
  node.location.origin = option;
  node.key = option.substr(option.find_first_not_of('-'));
  node.text = text;
  return scenario_io::read_count(node, least, most);
}

double parse_duration(const std::string& option, const std::string& text) {
  using enum Presence;
  const std::string lower = lower_case(text);
  for (const std::optional<double> seconds :
       {seconds_in(lower, optional,
                   {{"d", 86400}, {"h", 3600}, {"min", 60}, {"m", 60}, {"s", 1}, {"ms", 1e-3}}),
        seconds_in(lower, required, {{"", 1}}), seconds_in(lower, required, {{":", 60}, {"", 1}}),
        seconds_in(lower, required, {{":", 3600}, {":", 60}, {"", 1}}),
        seconds_in(lower, required, {{"-", 86400}, {":", 3600}, {":", 60}, {"", 1}})}) {
    if (seconds && *seconds > 0) return *seconds;
  }
  throw InputError(option,
                   "'" + text + "' is not a positive time, such as 90s, 10m, 11h50m or 11:50:00");
}

std::filesystem::path parse_file_name(const std::string& option, const std::string& text) {
  if (text.empty()) throw InputError(option, "the file name is empty");
  return text;
}

Override parse_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError("--set", "'" + setting + "' is not of the form key.path=value");
  }
  const std::string key_path = setting.substr(0, equals);
  return {key_path, setting.substr(equals + 1), "--set " + key_path};
}

std::vector<int> parse_devices(const std::string& list) {
  std::vector<int> devices;
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string index(without_outer_blanks(list.substr(start, end - start)));
    devices.push_back(static_cast<int>(parse_count("--devices", index, 0, max_device)));
  }
  return devices;
}

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InputError("--shard", "'" + text + "' is not of the form I/N");
  const Shard shard{parse_count("--shard", text.substr(0, slash)),
                    parse_count("--shard", text.substr(slash + 1), 1, max_shards)};
  if (shard.index < shard.count) return shard;
  throw InputError("--shard", "shards are numbered from 0, so the last is " +
                                  std::to_string(shard.count - 1) + "/" +
                                  std::to_string(shard.count));
}

}  // namespace mcsim::app
