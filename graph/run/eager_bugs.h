// Calls that PyTorch means to define or to reject, and on which its eager kernel goes wrong.
// tests/graph/eager_bugs_test.cpp shows each, and fails once the linked LibTorch has a fix.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "graph/case/case.h"
#include "graph/ops/operator.h"

namespace skew {

enum class Spoils : uint8_t {
  call,      // Nothing can be said of it. `shows` gets the arguments.
  result,    // Only its values. `shows` gets that result.
  gradient,  // A call that runs backward. `shows` gets the arguments.
};

// A bug counts for all devices unless it is known to lie in a kernel for the CPU.
enum class Devices : uint8_t { cpu, all };

struct EagerBug {
  std::string_view name;
  std::string_view versions;  // As `version_in_range` takes them.
  Devices devices;
  Spoils spoils;
  std::string_view operators;  // A name, or its start and a `*`.
  bool (*shows)(const Operator&, const Values&);
  const char* description;

  bool holds_for(std::string_view version, std::string_view device) const;
};

std::span<const EagerBug> eager_bugs();

// Null if the call meets none that holds for the linked LibTorch on the CPU.
//
// The audit is not told whose eager is compared, and is cautious. It runs every case on the CPU
// itself, so the CPU's bugs excuse a case for the GPU too. A target's Python may have another
// PyTorch, so a row covers every version until its test shows a fix. After that, a Python with an
// older PyTorch than the linked one can show the bug as a finding.
const EagerBug* eager_bug_in(Spoils part, const Operator& op, const Values& values,
                             std::span<const EagerBug> bugs = eager_bugs());

// What is wrong with the node in a GPU's kernel alone, so that no test here can show it; or null.
const char* eager_bug_on_gpu(const Node& node);

}  // namespace skew
