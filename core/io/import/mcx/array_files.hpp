// Where a translated scenario finds the arrays of its input.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/import/mcx/volume.hpp"

namespace mcsim::mcx {

/// A run reads its arrays from the input itself. A conversion saves each in a file of its own.
class ArrayFiles {
 public:
  /// `volume_file` is the name of `input`, or of the file that the caller will write labels to.
  ArrayFiles(std::filesystem::path input, std::string volume_file)
      : input_(std::move(input)), volume_file_(std::move(volume_file)) {}

  [[nodiscard]] const std::filesystem::path& input() const { return input_; }

  /// Each of these returns a YAML value that reads the array.
  [[nodiscard]] std::string labels() const;
  [[nodiscard]] std::string in_input(const std::string& name) const;
  /// A conversion also keeps its values, to be saved.
  std::string add(const std::string& name, const std::array<std::uint32_t, 3>& shape,
                  const std::vector<float>& values);

  std::vector<SavedArray> take() { return std::move(saved_); }

 private:
  std::filesystem::path input_;
  std::string volume_file_;
  std::vector<SavedArray> saved_;
};

}  // namespace mcsim::mcx
