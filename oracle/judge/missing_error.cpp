#include "oracle/judge/missing_error.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"

namespace skew {
namespace {

// What a node defines or writes. Of the views of what it writes, those that eager came to make are
// known.
NameSet names_affected_by(const Node& node, const Scope& scope) {
  NameSet names(node.results.begin(), node.results.end());
  const auto storage_of = [&](const std::string& name) -> const void* {
    const auto found = scope.find(name);
    const Tensor* tensor = found == scope.end() ? nullptr : found->second.get<Tensor>();
    return tensor != nullptr ? tensor->storage_id() : nullptr;
  };
  for (const std::string& written : written_names(node)) {
    names.insert(written);
    for (const auto& [name, value] : scope) {
      if (storage_of(written) != nullptr && storage_of(name) == storage_of(written)) {
        names.insert(name);
      }
    }
  }
  return names;
}

// Whether an output, an input or a check depends on the node that raised.
bool reaches_the_caller(const Case& single, const CallAudit& audit) {
  NameSet affected;
  const auto is_affected = [&](const std::string& name) { return affected.contains(name); };
  const std::span rest = std::span(single.graph.nodes).subspan(audit.nodes.size());
  for (const Node& node : rest) {
    bool depends = &node == rest.data();
    if (!node.op->name.ends_with("_like") && !node.op->name.starts_with("new_")) {
      for_each_use(node, [&](const std::string& name) { depends = depends || is_affected(name); });
    }
    if (depends && node.op->kind == OperatorKind::check) {
      return true;
    }
    if (depends) {
      affected.merge(names_affected_by(node, audit.audit.scope()));
    }
  }
  return std::ranges::any_of(single.graph.outputs, is_affected) ||
         std::ranges::any_of(single.inputs, is_affected, &Input::name);
}

}  // namespace

std::optional<std::string> excuse_for_missing(const std::string& error, const Case& single,
                                              const CallAudit& audit) {
  if (error.find("\" not implemented for '") != std::string::npos) {
    return "eager only lacks a kernel for this dtype";
  }
  if (audit.error && audit.nodes.size() < single.graph.nodes.size() &&
      !reaches_the_caller(single, audit)) {
    return "nothing depends on the operator that raises, so a compiler may drop it";
  }
  return std::nullopt;
}

}  // namespace skew
