// Opens a result for reading, and checks that it is one.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/io/hdf5/hdf5.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {

/// A result or a part, to read from. It is open only during a read, because a join may draw on more
/// files than a process can have open.
class SavedFile {
 public:
  /// Throws InputError if the file is missing, damaged, foreign or of a newer format.
  explicit SavedFile(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int format() const { return format_; }

  /// Calls `reader` with the root group. A failure of HDF5 becomes an InputError.
  template <class Reader>
  auto read(Reader reader) const {
    try {
      return reader(open());
    } catch (const h5::Error& error) {
      throw damage(error.what());
    }
  }

  /// Opens the file only once, so that it is safe against a run that replaces the file meanwhile.
  template <class Reader>
  static auto read_once(std::filesystem::path path, Reader reader) {
    SavedFile file(std::move(path), Unread{});
    try {
      const h5::Handle root = h5::open_file(file.path_);
      file.check_format(root);
      return reader(root);
    } catch (const h5::Error& error) {
      throw file.damage(error.what());
    }
  }

  [[nodiscard]] InputError damage(const std::string& cause) const;

  /// Keeps the file open, so that its bytes outlive its name. Does nothing once half of the files
  /// that a process may have open are.
  void pin();
  /// Whether its path still leads to it.
  [[nodiscard]] bool is_in_place() const;
  /// A path from which its bytes can be copied, if there still is one.
  [[nodiscard]] std::optional<std::filesystem::path> readable_path() const;

 private:
  struct Unread {};
  SavedFile(std::filesystem::path path, Unread /*tag*/) : path_(std::move(path)), stamp_(stamp()) {}
  void check_format(hid_t root);

  using Stamp = std::pair<std::uint64_t, std::int64_t>;  ///< Inode and size.
  [[nodiscard]] Stamp stamp() const;
  [[nodiscard]] h5::Handle open() const;

  std::filesystem::path path_;
  Stamp stamp_;
  int format_ = 0;
  std::shared_ptr<std::FILE> pin_;
};

}  // namespace mcsim
