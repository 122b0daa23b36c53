// The lines of an MCML input that hold data, split into fields.
#pragma once

#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/node.hpp"

namespace mcsim::mcml {

/// Its fields are scenario values, so that numbers follow the same rules in both formats.
struct Record {
  std::string where;  ///< "FILE:LINE".
  std::vector<scenario_io::Node> fields;
};

/// Must outlive its records.
class Records {
 public:
  Records(std::string text, std::string file_name);

  /// Nothing at the end of the file.
  std::optional<Record> next();

  /// The next record, which must have a field for each name. Any more are dropped.
  Record take(std::initializer_list<std::string_view> names);

 private:
  std::istringstream lines_;
  std::string file_name_;
  int line_ = 0;
};

}  // namespace mcsim::mcml
