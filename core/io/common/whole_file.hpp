#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace mcsim {

/// Throws InputError, placed at `where`, if the file is unreadable or holds more than `max_bytes`.
std::string read_whole_file(const std::filesystem::path& file, std::uint64_t max_bytes,
                            const std::string& where);

}  // namespace mcsim
