#include "core/io/import/mcml/records.hpp"

#include <algorithm>
#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim::mcml {

Records::Records(std::string text, std::string file_name) : file_name_(std::move(file_name)) {
  if (text.find('\0') != std::string::npos) {
    throw InputError(file_name_ + ":1", "this is not plain text; save it as ASCII or UTF-8");
  }
  drop_byte_order_mark(text);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  lines_.str(std::move(text));
}

std::optional<Record> Records::next() {
  for (std::string line; std::getline(lines_, line);) {
    ++line_;
    Record record{file_name_ + ":" + std::to_string(line_), {}};
    std::istringstream words(line.substr(0, line.find('#')));
    constexpr std::size_t most_fields = 5;  // A layer's.
    for (std::string word; record.fields.size() < most_fields && words >> word;) {
      record.fields.push_back(scenario_io::scalar_node({file_name_, line_}, "", word));
    }
    if (!record.fields.empty()) return record;
  }
  return std::nullopt;
}

Record Records::take(std::initializer_list<std::string_view> names) {
  const std::string expected = scenario_io::joined({names.begin(), names.size()});
  std::optional<Record> record = next();
  if (!record) {
    throw InputError(file_name_ + ":" + std::to_string(std::max(line_, 1)),
                     "the file ends where it should give: " + expected);
  }
  if (record->fields.size() < names.size()) {
    throw InputError(record->where, "this line needs " + std::to_string(names.size()) +
                                        " values (" + expected + "), and has " +
                                        std::to_string(record->fields.size()));
  }
  record->fields.resize(names.size());
  std::size_t index = 0;
  for (const std::string_view name : names) record->fields[index++].key = name;
  return std::move(*record);
}

}  // namespace mcsim::mcml
