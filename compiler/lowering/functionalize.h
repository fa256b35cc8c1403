// Functionalization: a write makes a new version of the whole storage, so that no buffer changes
// after it has been read. Every view of that storage, however it came about, then reads the new
// version, and an argument's last version is copied back to it at the end.
#pragma once

#include <unordered_map>

#include "compiler/lowering/emitter.h"

namespace skew::compiler {

class Functionalizer {
 public:
  Functionalizer(Program& program, Emitter& emit) : program_(program), emit_(emit) {}

  // The same view, on the latest version of its storage.
  Symbolic current(Symbolic value) const;

  // `source` is converted and broadcast.
  void assign(const View& target, const View& source);
  // Calls opaque code that writes through its first argument, on a clone with the same strides.
  void call_kernel(const Operator& op, Symbolics arguments);

  // Copies the last versions back to the arguments. `current` then gives views of those again.
  void write_back();

 private:
  BufferId first_version(BufferId buffer) const;
  View next_version(const View& target);
  Size clone_length(const Layout& layout) const;

  Program& program_;
  Emitter& emit_;
  std::unordered_map<BufferId, BufferId> first_;   // By any later version.
  std::unordered_map<BufferId, BufferId> latest_;  // By first version.
};

}  // namespace skew::compiler
