// Runs a command's work in a child process, since running a case on LibTorch may crash.
#pragma once

#include <iostream>

#include "base/process/child.h"
#include "fuzz/commands/commands.h"

namespace skew {

// What `work` throws is thrown here.
inline Exit in_child(const std::function<Exit()>& work) {
  Child child([&](Channel& parent) {
    const Exit exit = work();
    std::cout.flush();
    parent.send(exit);
  });
  if (const std::optional<Json> exit = child.channel().receive()) {
    return exit->get<Exit>();
  }
  throw std::runtime_error("its process ended early: " + to_text(child.end()));
}

}  // namespace skew
