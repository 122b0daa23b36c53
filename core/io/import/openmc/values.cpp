#include "core/io/import/openmc/values.hpp"

#include <algorithm>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::openmc {

using scenario_io::in_quotes;

std::vector<std::string_view> words_in(const Element& element) {
  return scenario_io::words_of(element.text, " \t\r\n");
}

std::vector<double> numbers_in(const Element& element) {
  std::vector<double> numbers;
  for (const std::string_view word : words_in(element)) {
    const auto number = scenario_io::leading_number(word);
    if (!number || !number->rest.empty() || std::isnan(number->value))
      element.fail(in_quotes(word) + " in '" + element.name +
                   "' is not a number; numbers have a decimal point, and spaces between them");
    numbers.push_back(number->value);
  }
  return numbers;
}

std::vector<double> numbers_in(const Element& element, std::size_t least, std::size_t most) {
  std::vector<double> numbers = numbers_in(element);
  if (numbers.size() < least || numbers.size() > most) {
    const std::string range = least == most ? "" : " to " + std::to_string(most);
    element.fail("'" + element.name + "' needs " + std::to_string(least) + range +
                 (most == 1 ? " number" : " numbers") + ", and has " +
                 std::to_string(numbers.size()));
  }
  return numbers;
}

Point point_in(const Element& element) {
  const std::vector<double> numbers = numbers_in(element, 3, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

std::vector<Id> ids_in(const Element& element) {
  std::vector<Id> ids;
  for (const double number : numbers_in(element)) {
    if (number < 0 || number > 1e15 || number != std::floor(number))
      element.fail("'" + element.name + "' needs whole numbers from 0 to 1e15, and has " +
                   yaml_number(number));
    ids.push_back(static_cast<Id>(number));
  }
  return ids;
}

Id id_in(const Element& element) {
  number_in(element);
  return ids_in(element).front();
}

bool flag_in(const Element& element) {
  const std::string word = lower_case(element.text);
  if (word != "true" && word != "1" && word != "false" && word != "0")
    element.fail("'" + element.name + "' must be true or false, and is " + in_quotes(element.text));
  return word == "true" || word == "1";
}

bool is_on(const Element& element, std::string_view child) {
  const Element* const flag = element.find(child);
  return flag != nullptr && flag_in(*flag);
}

void refuse(const Element& element, const std::string& what, const std::string& advice) {
  element.fail(what + " is not supported" + (advice.empty() ? "" : "; " + advice));
}

void allow_only(const Element& element, std::initializer_list<std::string_view> children) {
  for (const Element& child : element.children) {
    if (std::ranges::find(children, child.name) == children.end())
      refuse(child, in_quotes(child.name) + " in <" + element.name + ">");
  }
}

void Numbered::add_all(const Element& parent, std::string_view name) {
  for (const Element* element : parent.all(name)) {
    const auto [first, is_new] = elements_.emplace(id_in(element->require("id")), element);
    if (!is_new)
      element->fail("the " + kind_ + " at " + first->second->where + " also has the id " +
                    std::to_string(first->first));
  }
}

const Element& Numbered::at(Id id, const Element& user) const {
  if (!has(id)) user.fail("there is no " + kind_ + " with the id " + std::to_string(id));
  return *elements_.at(id);
}

std::string Names::of(const Element& element) {
  constexpr std::size_t longest = 60;
  std::string name = element.text_of("name").substr(0, longest);
  for (char& letter : name) {
    const char lower = lower_letter(letter);
    if ((lower < 'a' || lower > 'z') && (letter < '0' || letter > '9')) letter = ' ';
  }
  std::string joined;
  for (const std::string_view word : scenario_io::words_of(name, " "))
    joined.append(joined.empty() ? "" : "_").append(word);
  const std::string id = std::to_string(id_in(element.require("id")));
  if (joined.empty()) return unique(element.name + "_" + id);
  return unique(uses_.contains(lower_case(joined)) ? joined + "_" + id : joined);
}

std::string Names::unique(const std::string& name) {
  const std::size_t uses = ++uses_[lower_case(name)];
  return uses == 1 ? name : unique(name + "_" + std::to_string(uses));
}

std::string yaml_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : ", ").append(word);
  return "[" + text + "]";
}

}  // namespace mcsim::openmc
