#include "tests/support/reference.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace mcsim::test {

std::string project_file(const std::string& path) {
  const std::ifstream file(MCSIM_SOURCE_DIR "/" + path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::map<std::string, std::vector<double>> read_reference(const std::string& file) {
  std::map<std::string, std::vector<double>> rows;
  std::istringstream lines(project_file("tests/reference/" + file));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line[0] == '#') continue;
    std::istringstream words(line);
    std::string name;
    words >> name;
    for (std::string word; words >> word;) rows[name].push_back(std::stod(word));
  }
  return rows;
}

}  // namespace mcsim::test
