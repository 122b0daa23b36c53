#pragma once

#include <map>
#include <string>
#include <vector>

namespace mcsim::test {

/// The rows of a file in tests/reference: a name, and then numbers.
std::map<std::string, std::vector<double>> read_reference(const std::string& file);

/// The text of a file, by its path from the project's root.
std::string project_file(const std::string& path);

}  // namespace mcsim::test
