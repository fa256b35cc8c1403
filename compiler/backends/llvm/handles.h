// Ownership of the objects of LLVM's C API, which is used since it compiles in a second and is the
// same from LLVM 14 on.
#pragma once

#include <memory>
#include <type_traits>

namespace skew::compiler {

template <auto Dispose>
struct Disposer {
  template <typename Object>
  void operator()(Object* object) const {
    Dispose(object);
  }
};

template <typename Reference, auto Dispose>
using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, Disposer<Dispose>>;

}  // namespace skew::compiler
