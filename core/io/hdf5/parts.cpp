#include "core/io/hdf5/parts.hpp"

#include <zlib.h>

#include <fstream>
#include <set>

#include "core/io/result_store.hpp"

namespace mcsim {
namespace {

namespace fs = std::filesystem;

std::string part_name(std::size_t index) { return std::to_string(index + 1) + ".h5"; }

/// Returns the entries that can be listed, since clearing up is never a reason to fail.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

/// Returns the low 32 bits of the file's size, followed by its CRC-32.
std::uint64_t checksum_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> buffer(1 << 18);
  std::uint64_t size = 0;
  uLong crc = 0;
  while (stream) {
    stream.read(buffer.data(), std::ssize(buffer));
    crc = crc32(crc, reinterpret_cast<const Bytef*>(buffer.data()), stream.gcount());
    size += stream.gcount();
  }
  if (!stream.eof()) throw std::runtime_error("cannot read " + file.string());
  return size << 32 | crc;
}

fs::path parts_folder(const fs::path& checkpoint, const std::string& name) {
  return folder_of(fs::is_symlink(checkpoint) ? fs::canonical(checkpoint) : checkpoint) / name;
}

/// Returns the name of the folder of parts, or an empty one unless the file is a readable
/// checkpoint with parts.
std::string folder_named_by(const fs::path& file) {
  if (std::error_code error; !fs::is_regular_file(file, error)) return {};
  try {
    return SavedFile(file).read(read_header).parts.folder;
  } catch (const InputError&) {
    return {};
  }
}

/// Removes those of the folders that no file beside them names. A checkpoint keeps its folder when
/// it is moved aside, renamed or copied.
void remove_unless_named(const std::vector<fs::path>& folders) {
  if (folders.empty()) return;
  std::set<std::string> named;
  for (const fs::path& file : entries_of(folder_of(folders[0])))
    named.insert(folder_named_by(file));
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    if (!named.contains(folder.filename().string())) fs::remove_all(folder, ignored);
  }
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  OutputFile(to, IfExists::replace).publish([&](const fs::path& temporary) {
    std::error_code no_links;
    const fs::path original = fs::canonical(from, no_links);  // Fails for a file with no name left.
    if (!no_links) fs::create_hard_link(original, temporary, no_links);
    if (no_links) fs::copy_file(from, temporary);
  });
}

}  // namespace

std::vector<fs::path> checked_parts(const fs::path& checkpoint, const PartList& list) {
  std::vector<fs::path> paths;
  for (const std::uint64_t checksum : list.checksums) {
    const fs::path& path =
        paths.emplace_back(parts_folder(checkpoint, list.folder) / part_name(paths.size()));
    const std::string what = "this part of " + checkpoint.string();
    if (std::error_code error; !fs::is_regular_file(path, error)) {
      throw InputError(path.string(), what + " is missing; the two must stay side by side");
    }
    if (checksum_of(path) != checksum) {
      throw InputError(path.string(), what + " is truncated, damaged or from another run");
    }
  }
  return paths;
}

std::optional<fs::path> publish_result(const OutputFile& output,
                                       const std::function<void(const fs::path&)>& write,
                                       const std::string& kept) {
  const std::string name = output.replaces() ? folder_named_by(output.path()) : "";
  if (name.empty() || name == kept) return output.publish(write);
  const fs::path earlier = parts_folder(output.path(), name);
  if (auto moved_to = output.publish(write)) return moved_to;
  if (is_unique_sibling(earlier, output.path(), parts_ending)) {
    std::error_code ignored;
    fs::remove_all(earlier, ignored);
  } else {
    remove_unless_named({earlier});
  }
  return std::nullopt;
}

void remove_leftovers(const fs::path& output) {
  const std::string in_use = folder_named_by(output);
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const fs::path& path : entries_of(folder_of(output))) {
    if (is_unique_sibling(path, output, temporary_ending)) fs::remove(path, ignored);
    if (is_unique_sibling(path, output, parts_ending) && path.filename() != in_use) {
      folders.push_back(path);
    }
  }
  remove_unless_named(folders);
}

PartFolder::PartFolder(const fs::path& output) : output_(output) {}

PartFolder::~PartFolder() { drop_uncounted(); }

std::vector<fs::path> PartFolder::take_over(const PartList& earlier) {
  if (earlier.checksums.empty()) return {};
  const fs::path from = parts_folder(output_, earlier.folder);
  const bool is_own = is_unique_sibling(from, output_, parts_ending);
  if (is_own) {
    list_ = earlier;
    count_all();
  }
  drop_uncounted();
  std::vector<fs::path> paths;
  for (std::size_t index = 0; index < earlier.checksums.size(); ++index) {
    // The checkpoint may be a copy, whose original goes on using the folder.
    if (!is_own) {
      link_or_copy(from / part_name(index), next_part());
      list_.checksums.push_back(earlier.checksums[index]);
    }
    paths.push_back(folder() / part_name(index));
  }
  return paths;
}

fs::path PartFolder::write(const std::function<void(const fs::path&)>& contents) {
  fs::path path = next_part();
  OutputFile(path, IfExists::replace).publish(contents);
  list_.checksums.push_back(checksum_of(path));
  return path;
}

fs::path PartFolder::link(const fs::path& file) {
  fs::path path = next_part();
  link_or_copy(file, path);
  list_.checksums.push_back(checksum_of(path));
  return path;
}

void PartFolder::drop_uncounted() noexcept {
  if (list_.folder.empty()) return;
  std::error_code ignored;
  if (counted_ == 0) {
    fs::remove_all(folder(), ignored);
    list_ = {};
    return;
  }
  std::set<std::string> counted;
  for (std::size_t index = 0; index < counted_; ++index) counted.insert(part_name(index));
  for (const fs::path& path : entries_of(folder())) {
    if (!counted.contains(path.filename().string())) fs::remove(path, ignored);
  }
  list_.checksums.resize(counted_);
}

fs::path PartFolder::next_part() {
  while (list_.folder.empty()) {
    const fs::path path = unique_sibling(output_, parts_ending);
    std::error_code error;
    if (fs::create_directory(path, error)) list_.folder = path.filename().string();
    if (error) throw std::runtime_error("cannot write " + path.string() + ": " + error.message());
    flush_folder(folder_of(output_));
  }
  return folder() / part_name(list_.checksums.size());
}

fs::path PartFolder::folder() const { return output_.parent_path() / list_.folder; }

}  // namespace mcsim
