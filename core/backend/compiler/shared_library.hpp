#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace mcsim {

/// A library that is loaded only if it is needed. It stays loaded, as NVIDIA's expect to.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& name) : handle_(::dlopen(name.c_str(), RTLD_NOW)) {}

  [[nodiscard]] bool is_loaded() const { return handle_ != nullptr; }

  template <class Function>
  [[nodiscard]] Function* function(const char* name) const {
    void* const address = is_loaded() ? ::dlsym(handle_, name) : nullptr;
    if (address == nullptr) throw std::runtime_error(std::string("no library offers ") + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

}  // namespace mcsim

/// The library's function of this name, with the type that its declaration has.
#define MCSIM_FUNCTION_OF(library, name) (library).function<decltype(name)>(#name)
