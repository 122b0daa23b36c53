// OpenMC's XML files, as trees of elements that know where they were written.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::xml {

inline constexpr std::uint64_t max_file_bytes = 200'000'000;
inline constexpr std::size_t max_depth = 32;

/// OpenMC takes any value as an attribute or as an element, so here an attribute is a child too.
struct Element {
  std::string name;
  std::string text;   ///< Without the white space around it.
  std::string where;  ///< "FILE:LINE"
  std::vector<Element> children{};

  /// Throws InputError.
  [[noreturn]] void fail(const std::string& cause) const;

  /// The first child of that name, or null.
  [[nodiscard]] const Element* find(std::string_view child) const;
  [[nodiscard]] const Element& require(std::string_view child) const;
  [[nodiscard]] std::vector<const Element*> all(std::string_view child) const;
  [[nodiscard]] std::string text_of(std::string_view child, std::string_view otherwise = {}) const;
};

/// Returns the file's root. Throws InputError, as "FILE:LINE: cause".
Element read_file(const std::filesystem::path& file);

}  // namespace mcsim::xml
