#pragma once

#include <filesystem>
#include <functional>
#include <optional>

namespace mcsim {

/// What becomes of a file that already has the output's name.
enum class IfExists { move_aside, replace };

/// A file that appears under its name whole, or not at all.
class OutputFile {
 public:
  /// Touches nothing on disk.
  OutputFile(std::filesystem::path path, IfExists if_exists);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Exists only inside `check_writable` and `publish`. A signal handler may remove it.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Throws InputError unless a file can be made here.
  void check_writable() const;

  /// Has `write` create the temporary file, flushes that to disk and gives it its name. Returns
  /// where an earlier file was moved to, if one was: NAME.1.EXT, or the next free number.
  std::optional<std::filesystem::path> publish(
      const std::function<void(const std::filesystem::path&)>& write) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  IfExists if_exists_;
};

}  // namespace mcsim
