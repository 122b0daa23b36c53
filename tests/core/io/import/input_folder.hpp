#pragma once

#include <gmock/gmock.h>

#include "core/io/input_file.hpp"
#include "core/scenario/errors.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {

/// Changes the first `from`, which must be there, to `to`.
inline std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// Reads texts as the file of one name.
class InputFolder : public ::testing::Test {
 protected:
  explicit InputFolder(const std::string& name) : file_(folder_ / name) {}

  InputFile<NamedScenario> read(const std::string& text,
                                const std::vector<Override>& overrides = {}) {
    write_file(file_, text);
    return read_input(file_, overrides);
  }

  Scenario scenario(const std::string& text) { return read(text).runs.at(0).scenario; }

  /// Gives the refusal's message, from just after the file's name.
  std::string refusal(const std::string& text) {
    try {
      read(text);
    } catch (const InputError& error) {
      return with(error.what(), file_.string(), "");
    }
    return "accepted";
  }

  ScratchFolder folder_;
  std::filesystem::path file_;
};

}  // namespace mcsim::test
