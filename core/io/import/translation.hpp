// Another program's input, rewritten as the lines of a scenario.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/io/scenario_file.hpp"

namespace mcsim {

/// The text of a scenario that an importer builds line by line. Each line remembers where in the
/// original it came from, so that the scenario reader's messages point at the user's own file.
class Translation {
 public:
  /// `where` is the place in the original that the line comes from, as messages give it.
  void add(std::string where, const std::string& line);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// `file` is the original. The scenario reader's errors and warnings name their place there.
  [[nodiscard]] Scenario parse(const std::filesystem::path& file,
                               const std::vector<Override>& overrides) const;

 private:
  std::string text_;
  std::vector<std::string> places_;
};

/// Such as "{from: 0, to: 2, count: 10}".
std::string yaml_bins(double from, double to, std::uint64_t count);

std::string yaml_list(std::span<const double> values);
inline std::string yaml_point(const Point& point) { return yaml_list(point); }

/// To 15 digits, which keeps what people type and drops the rounding of a product.
std::string yaml_number(double value);

}  // namespace mcsim
