// How the compiler and its code fail. The program's own errors are ProgramError.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace skew::compiler {

// A bug in the compiler, caught in the named pass.
class CompileError : public std::runtime_error {
 public:
  CompileError(std::string pass, const std::string& message)
      : std::runtime_error(message), pass_(std::move(pass)) {}
  const std::string& pass() const { return pass_; }

 private:
  std::string pass_;
};

// A library kernel returned another layout than the compiler predicted.
class LayoutError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The interpreter stopped a kernel from reaching outside a buffer.
class AccessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Not a failure: the node is left to LibTorch, which also raises if the node is invalid.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace skew::compiler
