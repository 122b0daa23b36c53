// The values in OpenMC's XML, and what every part of its translation needs. All throw InputError,
// as "FILE:LINE: cause".
#pragma once

#include <initializer_list>
#include <map>
#include <set>

#include "core/io/import/translation.hpp"
#include "core/io/nuclear/xml.hpp"

namespace mcsim::openmc {

using xml::Element;
using Id = std::uint64_t;

std::vector<std::string_view> words_in(const Element& element);
std::vector<double> numbers_in(const Element& element);
std::vector<double> numbers_in(const Element& element, std::size_t least, std::size_t most);
inline double number_in(const Element& element) { return numbers_in(element, 1, 1).front(); }
Point point_in(const Element& element);
std::vector<Id> ids_in(const Element& element);
Id id_in(const Element& element);
bool flag_in(const Element& element);

/// Whether the element has this child, and it says true.
bool is_on(const Element& element, std::string_view child);

/// `what` is such as "the surface type 'z-torus'".
[[noreturn]] void refuse(const Element& element, const std::string& what,
                         const std::string& advice = "");

/// Refuses any other child by its name.
void allow_only(const Element& element, std::initializer_list<std::string_view> children);

/// The children of these names, by their `id`.
class Numbered {
 public:
  explicit Numbered(std::string kind) : kind_(std::move(kind)) {}

  void add_all(const Element& parent, std::string_view name);

  [[nodiscard]] bool has(Id id) const { return elements_.contains(id); }
  /// `user` is the element that refers to it.
  [[nodiscard]] const Element& at(Id id, const Element& user) const;
  [[nodiscard]] const std::map<Id, const Element*>& all() const { return elements_; }

 private:
  std::string kind_;
  std::map<Id, const Element*> elements_;
};

/// Gives things the names that they have in the model, where those will do in a scenario.
class Names {
 public:
  /// Returns a name that has not been given before: the element's own, or else "KIND_ID".
  std::string of(const Element& element);
  /// Returns the name, with a number after it if it has been given before.
  std::string unique(const std::string& name);

 private:
  std::map<std::string, std::size_t> uses_;  ///< The names are in lower case.
};

/// Such as "[a, b]".
std::string yaml_words(const std::vector<std::string>& words);

/// What the parts of a model's translation share.
struct Output {
  Translation lines;
  std::vector<std::string> warnings;

  void add(const Element& from, const std::string& line) { lines.add(from.where, line); }
  void warn(const Element& at, const std::string& text) {
    warnings.push_back(at.where + ": " + text);
  }
};

}  // namespace mcsim::openmc
