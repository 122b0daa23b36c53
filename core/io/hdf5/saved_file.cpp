#include "core/io/hdf5/saved_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/io/result_file.hpp"

namespace mcsim {

SavedFile::SavedFile(std::filesystem::path path) : SavedFile(std::move(path), Unread{}) {
  read([&](hid_t root) { check_format(root); });
}

void SavedFile::check_format(hid_t root) {
  if (!h5::has_attribute(root, "mcsim_version")) {
    throw InputError(path_.string(), "an HDF5 file, but not a result of mcsim");
  }
  format_ = h5::get_number<int>(root, "format_version");
  if (format_ < 1) throw damage("there is no format version " + std::to_string(format_));
  if (format_ > format_version) {
    throw InputError(path_.string(), "has format version " + std::to_string(format_) +
                                         ", and this mcsim reads up to " +
                                         std::to_string(format_version) + "; use a newer mcsim");
  }
}

InputError SavedFile::damage(const std::string& cause) const {
  return {path_.string(), "not a readable result of mcsim: " + cause};
}

void SavedFile::pin() {
  if (pin_ || !is_in_place()) return;
  std::FILE* const file = std::fopen(path_.c_str(), "rbe");
  if (file == nullptr) return;
  pin_.reset(file, [](std::FILE* open) { std::fclose(open); });
  if (::fileno(file) > ::sysconf(_SC_OPEN_MAX) / 2) pin_.reset();
}

bool SavedFile::is_in_place() const {
  try {
    return stamp() == stamp_;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::filesystem::path> SavedFile::readable_path() const {
  if (is_in_place()) return path_;
  // A network disk forgets even an open file if another machine removes it.
  char byte = 0;
  if (!pin_ || ::pread(::fileno(pin_.get()), &byte, 1, 0) != 1) return std::nullopt;
  return "/proc/self/fd/" + std::to_string(::fileno(pin_.get()));
}

SavedFile::Stamp SavedFile::stamp() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0) {
    throw InputError(path_.string(), std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode)) throw InputError(path_.string(), "not a regular file");
  return {status.st_ino, status.st_size};
}

h5::Handle SavedFile::open() const {
  h5::Handle file = h5::open_file(path_);
  if (stamp() != stamp_) {
    throw InputError(path_.string(), "was replaced while it was being read; is its run going on?");
  }
  return file;
}

}  // namespace mcsim
