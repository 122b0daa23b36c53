// Writes a file so that a crash or a second run cannot leave half of it, or destroy an earlier one.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace mcsim {

/// What becomes of a file that already has the output's name. `replace_unchanged` replaces only the
/// file that is there when the OutputFile is made, and moves aside one that has come since.
enum class IfExists { move_aside, replace, replace_unchanged };

/// A file that appears under its name whole, or not at all. It is written under a temporary name in
/// the same folder, flushed to disk, and then renamed.
class OutputFile {
 public:
  /// Changes nothing on disk. A symbolic link is followed, even to a file that does not exist yet,
  /// so the link stays and `path()` is its target.
  OutputFile(std::filesystem::path path, IfExists if_exists);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// The same output, for a write that replaces the file that is there now.
  [[nodiscard]] OutputFile replacing() const;
  /// Whether `publish` would now replace a file, and not move it aside.
  [[nodiscard]] bool replaces() const;

  /// Exists only inside `check_writable` and `publish`. A signal handler may remove it.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Throws InputError unless a file can be made here.
  void check_writable() const;

  /// Has `write` create the temporary file, flushes that to disk and gives it its name. Returns
  /// where an earlier file was moved to, if one was: NAME.1.EXT, or the next free number. An
  /// InputError from `write` is passed on as it is.
  std::optional<std::filesystem::path> publish(
      const std::function<void(const std::filesystem::path&)>& write) const;

 private:
  using Stamp = std::array<std::int64_t, 4>;  ///< Inode, size, and the time of writing in s and ns.
  [[nodiscard]] std::optional<Stamp> stamp() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  IfExists if_exists_;
  std::optional<Stamp> replaceable_;
};

std::filesystem::path folder_of(const std::filesystem::path& file);

/// A name beside `output` that no other run will choose: OUTPUT.NUMBER`ending`.
std::filesystem::path unique_sibling(const std::filesystem::path& output, std::string_view ending);
bool is_unique_sibling(const std::filesystem::path& path, const std::filesystem::path& output,
                       std::string_view ending);
inline constexpr std::string_view temporary_ending = ".tmp";

/// Does nothing on a file system that cannot flush a folder.
void flush_folder(const std::filesystem::path& folder);

}  // namespace mcsim
