#include "core/io/hdf5/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code status_of(int returned) { return returned == 0 ? std::error_code() : last_error(); }

std::error_code flush_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  const std::error_code error = status_of(::fsync(descriptor));
  ::close(descriptor);
  return error;
}

/// Fails with `file_exists` where a rename would replace something. `shared` says that another run
/// may put its own file at `from` at any time.
std::error_code rename_to_new_name(const fs::path& from, const fs::path& to, bool shared) {
  const auto is_final = [](std::error_code error) {
    return !error || error == std::errc::file_exists ||
           error == std::errc::no_such_file_or_directory;
  };
  std::error_code error;
#ifdef RENAME_NOREPLACE
  error = status_of(::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE));
  if (is_final(error)) return error;
#endif
  // Network file systems lack that flag, and some have no links either.
  if (!shared) {
    error = status_of(::link(from.c_str(), to.c_str()));
    if (!error) ::unlink(from.c_str());
    if (is_final(error)) return error;
  }
  const int claim = ::open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (claim < 0) return last_error();
  ::close(claim);
  error = status_of(::rename(from.c_str(), to.c_str()));
  if (error) ::unlink(to.c_str());
  return error;
}

/// Returns nothing if another run has moved it first.
std::optional<fs::path> move_aside(const fs::path& path) {
  for (int number = 1;; ++number) {
    fs::path name = path;
    name.replace_extension(std::to_string(number) + path.extension().string());
    const std::error_code error = rename_to_new_name(path, name, true);
    if (!error) return name;
    if (error == std::errc::no_such_file_or_directory) return std::nullopt;
    if (error != std::errc::file_exists) throw std::system_error(error);
  }
}

std::optional<fs::path> rename_and_keep_earlier(const fs::path& from, const fs::path& to) {
  std::optional<fs::path> moved_to;
  while (const std::error_code error = rename_to_new_name(from, to, false)) {
    if (error != std::errc::file_exists) throw std::system_error(error);
    if (auto name = move_aside(to)) moved_to = std::move(name);
  }
  return moved_to;
}

/// A link to anything but a file, and a loop of links, stay for `check_writable` to refuse.
fs::path follow_links(fs::path path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return path;
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

// Process numbers repeat among the nodes that share a folder, so the name is random.
fs::path unique_sibling(const fs::path& output, std::string_view ending) {
  return output.string() + "." + std::to_string(std::random_device()()) + std::string(ending);
}

bool is_unique_sibling(const fs::path& path, const fs::path& output, std::string_view ending) {
  const std::string name = path.filename().string();
  const std::string start = output.filename().string() + ".";
  std::error_code absent;
  return name.size() > start.size() + ending.size() && name.starts_with(start) &&
         name.ends_with(ending) &&
         name.find_first_not_of("0123456789", start.size()) == name.size() - ending.size() &&
         fs::equivalent(folder_of(path), folder_of(output), absent);
}

void flush_folder(const fs::path& folder) {
  [[maybe_unused]] const std::error_code ignored = flush_to_disk(folder);
}

OutputFile::OutputFile(fs::path path, IfExists if_exists)
    : path_(follow_links(std::move(path))),
      temporary_(unique_sibling(path_, temporary_ending)),
      if_exists_(if_exists),
      replaceable_(stamp()) {}

OutputFile OutputFile::replacing() const {
  OutputFile same = *this;
  same.if_exists_ = IfExists::replace_unchanged;
  same.replaceable_ = stamp();
  return same;
}

bool OutputFile::replaces() const {
  if (if_exists_ != IfExists::replace_unchanged) return if_exists_ == IfExists::replace;
  return replaceable_ && replaceable_ == stamp();
}

std::optional<OutputFile::Stamp> OutputFile::stamp() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) return std::nullopt;
  return Stamp{static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
               status.st_mtim.tv_nsec};
}

void OutputFile::check_writable() const {
  const auto refusal = [&](const std::string& cause) {
    return InputError(path_.string(), "cannot write the output: " + cause);
  };
  std::error_code unreachable;  // Creating the file reports this better.
  const fs::file_status status = fs::status(path_, unreachable);
  if (fs::is_directory(status) || !path_.has_filename()) throw refusal("it names a folder");
  if (fs::is_other(status)) throw refusal("it is not a regular file");
  if (unreachable == std::errc::too_many_symbolic_link_levels) throw refusal(unreachable.message());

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
    if (replaces()) {
      fs::rename(temporary_, path_);
    } else {
      moved_to = rename_and_keep_earlier(temporary_, path_);
    }
  } catch (const std::exception& error) {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
    if (dynamic_cast<const InputError*>(&error) != nullptr) throw;
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) throw;
    throw std::runtime_error("cannot write " + path_.string() + ": " + error.what());
  }
  flush_folder(folder_of(path_));
  return moved_to;
}

}  // namespace mcsim
