// From graph to program: lowers nodes one after another until one must be left to LibTorch.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/lowering/arguments.h"
#include "compiler/settings.h"
#include "graph/case/case.h"

namespace skew::compiler {

// The node that last uses each name; for an output, one past the last node.
using LastUses = std::unordered_map<std::string, size_t>;
LastUses last_uses_in(const Graph& graph);

// What earlier code learnt of this call before it left through a side exit.
struct Lessons {
  std::vector<std::optional<int64_t>> unbacked;  // The symbols' values, in order of creation.
  std::optional<size_t> stop_at;                 // A node whose layout was not quite as predicted.

  bool operator==(const Lessons&) const = default;
};

struct Request {
  const Graph& graph;
  const LastUses& last_uses;
  size_t begin;
  const Scope& values;  // Of this call, for what is defined before `begin`.
  const Marks& marks;
  History& history;
  const Lessons& lessons;
};

Program lower(const Request& request, const Settings& settings);

// Whether a node with this operator can be part of a program.
bool can_lower(const Operator& op);

}  // namespace skew::compiler
