#include "core/io/result/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "core/model/errors.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// True of a dangling link too, which a rename would destroy.
bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

fs::path next_free_name(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path name = path;
    name.replace_extension(std::to_string(number) + path.extension().string());
    if (!is_taken(name)) return name;
  }
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code flush_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  const std::error_code error = ::fsync(descriptor) == 0 ? std::error_code() : last_error();
  ::close(descriptor);
  return error;
}

}  // namespace

// Process numbers repeat among the nodes that share a folder, so the name is random.
OutputFile::OutputFile(fs::path path, IfExists if_exists)
    : path_(std::move(path)),
      temporary_(path_.string() + "." + std::to_string(std::random_device()()) + ".tmp"),
      if_exists_(if_exists) {}

void OutputFile::check_writable() const {
  const auto refusal = [&](const std::string& cause) {
    return InputError(path_.string(), "cannot write the output: " + cause);
  };
  std::error_code unreachable;  // Creating the file reports this better.
  const fs::file_status status = fs::status(path_, unreachable);
  if (fs::is_directory(status) || !path_.has_filename()) throw refusal("it names a folder");
  if (fs::is_other(status)) throw refusal("it is not a regular file");

  const int descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    const std::error_code error = last_error();
    const bool no_folder = error == std::errc::no_such_file_or_directory;
    throw refusal(no_folder ? "there is no folder " + folder_of(path_).string() : error.message());
  }
  ::close(descriptor);
  fs::remove(temporary_);
}

std::optional<fs::path> OutputFile::publish(
    const std::function<void(const fs::path&)>& write) const {
  std::optional<fs::path> moved_to;
  try {
    write(temporary_);
    if (const std::error_code error = flush_to_disk(temporary_)) throw std::system_error(error);
    if (if_exists_ == IfExists::move_aside && is_taken(path_)) {
      moved_to = next_free_name(path_);
      fs::rename(path_, *moved_to);
    }
    fs::rename(temporary_, path_);
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
    throw std::runtime_error("cannot write " + path_.string() + ": " + error.what());
  }
  // Not every file system can flush a folder, and the file itself is whole either way.
  [[maybe_unused]] const std::error_code ignored = flush_to_disk(folder_of(path_));
  return moved_to;
}

}  // namespace mcsim
