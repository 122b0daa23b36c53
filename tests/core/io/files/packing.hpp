// Bytes as other programs compress and encode them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mcsim::test {

/// The method is "base64", which leaves bytes as they are, "zlib", "gzip" and, if the build has it,
/// "lzma".
std::vector<std::string> packing_methods();

std::string packed(std::string_view bytes, const std::string& method);

/// The text has no padding.
std::string base64(std::string_view bytes);

}  // namespace mcsim::test
