// A library that is loaded while skew runs, and stays loaded.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>

#include <dlfcn.h>

namespace skew {

class SharedLibrary {
 public:
  // Takes the first that loads. If none does, `problem` has the loader's word on the last.
  SharedLibrary(std::initializer_list<std::string> paths) {
    for (const std::string& path : paths) {
      handle_ = dlopen(path.c_str(), RTLD_LAZY);
      problem_ = handle_ == nullptr ? dlerror() : "";
      if (handle_ != nullptr) {
        return;
      }
    }
  }

  const std::string& problem() const { return problem_; }

  // Throws a runtime_error if the library or the function is missing.
  template <typename Function>
  Function* function(const char* name) const {
    void* address = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    if (address == nullptr) {
      throw std::runtime_error(handle_ == nullptr ? problem_ : dlerror());
    }
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_ = nullptr;
  std::string problem_;
};

}  // namespace skew
