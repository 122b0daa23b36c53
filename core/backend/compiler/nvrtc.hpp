// NVIDIA's run-time compiler. Its library is over 100 MB, so it is loaded only when it is needed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mcsim {

/// A header that kernels include, as it was when the program was built.
struct EmbeddedHeader {
  const char* name;
  const char* text;
};
std::span<const EmbeddedHeader> embedded_headers();

struct KernelRequest {
  std::string architecture;  ///< Such as "sm_90".
  std::string source;

  /// Differs whenever the machine code would: with the request, the headers or the options.
  [[nodiscard]] std::size_t hash() const;

  auto operator<=>(const KernelRequest&) const = default;
};

/// Such as "13.0"; nothing if the library is not found. MCSIM_NVRTC may name its file.
std::optional<std::string> nvrtc_version();

/// Returns machine code. Throws std::runtime_error, with the compiler's messages, on any failure.
std::string compile_with_nvrtc(const KernelRequest& request);

}  // namespace mcsim
