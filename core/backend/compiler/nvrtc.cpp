#include "core/backend/compiler/nvrtc.hpp"

#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "core/backend/compiler/shared_library.hpp"

namespace mcsim {
namespace {

// The calls that we make, declared here so that a build needs no CUDA toolkit. All return 0 on
// success.
struct NvrtcProgram;
using NvrtcVersion = int(int* major, int* minor);
using NvrtcCreate = int(NvrtcProgram**, const char* source, const char* name, int header_count,
                        const char* const* headers, const char* const* header_names);
using NvrtcCompile = int(NvrtcProgram*, int option_count, const char* const* options);
using NvrtcDestroy = int(NvrtcProgram**);
using NvrtcSize = int(NvrtcProgram*, std::size_t*);
using NvrtcText = int(NvrtcProgram*, char*);

/// As for the kernels that are built in, nothing may fuse a multiply and an add.
constexpr std::array nvrtc_options{"--std=c++20", "--fmad=false",
                                   "--device-as-default-execution-space"};

SharedLibrary load_nvrtc() {
  if (const char* const file = std::getenv("MCSIM_NVRTC"); file != nullptr && *file != 0)
    return SharedLibrary(file);
  // The toolkit that built the program comes first, since the driver has to run its code anyway.
  for (const char* const file :
       {MCSIM_TOOLKIT_NVRTC, "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"}) {
    if (*file == 0) continue;
    if (const SharedLibrary library(file); library.is_loaded()) return library;
  }
  return SharedLibrary("/usr/local/cuda/lib64/libnvrtc.so");
}

/// The output that nvrtcGet`what` gives.
std::string output_of(const SharedLibrary& nvrtc, NvrtcProgram* program, const std::string& what) {
  std::size_t size = 0;
  nvrtc.function<NvrtcSize>(("nvrtcGet" + what + "Size").c_str())(program, &size);
  std::string text(size, '\0');
  nvrtc.function<NvrtcText>(("nvrtcGet" + what).c_str())(program, text.data());
  return text;
}

}  // namespace

std::size_t KernelRequest::hash() const {
  std::string all = architecture + source;
  for (const char* const option : nvrtc_options) all += option;
  for (const auto& [name, text] : embedded_headers()) all += text;
  return std::hash<std::string>()(all);
}

std::optional<std::string> nvrtc_version() {
  int major = 0;
  int minor = 0;
  try {
    load_nvrtc().function<NvrtcVersion>("nvrtcVersion")(&major, &minor);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  if (major == 0) return std::nullopt;  // It is the toolkit's stub.
  return std::to_string(major) + "." + std::to_string(minor);
}

std::string compile_with_nvrtc(const KernelRequest& request) {
  const SharedLibrary nvrtc = load_nvrtc();
  if (!nvrtc.is_loaded())
    throw std::runtime_error("libnvrtc was not found; MCSIM_NVRTC can name it");
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : embedded_headers()) {
    names.push_back(name);
    texts.push_back(text);
  }
  NvrtcProgram* made = nullptr;
  if (nvrtc.function<NvrtcCreate>("nvrtcCreateProgram")(
          &made, request.source.c_str(), "transport.cu", static_cast<int>(names.size()),
          texts.data(), names.data()) != 0)
    throw std::runtime_error("NVRTC could not start");
  const auto destroy = [destroy_program = nvrtc.function<NvrtcDestroy>("nvrtcDestroyProgram")](
                           NvrtcProgram* program) { destroy_program(&program); };
  const std::unique_ptr<NvrtcProgram, decltype(destroy)> program(made, destroy);

  const std::string architecture = "--gpu-architecture=" + request.architecture;
  std::vector<const char*> options(nvrtc_options.begin(), nvrtc_options.end());
  options.push_back(architecture.c_str());
  if (nvrtc.function<NvrtcCompile>("nvrtcCompileProgram")(made, static_cast<int>(options.size()),
                                                          options.data()) != 0) {
    const std::string log = output_of(nvrtc, made, "ProgramLog");
    throw std::runtime_error("NVRTC could not compile the kernel: " +
                             log.substr(0, log.find('\0')));
  }
  return output_of(nvrtc, made, "CUBIN");
}

}  // namespace mcsim
