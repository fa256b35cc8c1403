// Operators: every ATen overload that the dispatcher knows, and skew's few own, behind one schema.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/ops/traits.h"
#include "graph/value/value.h"

namespace skew {

enum class BaseType : uint8_t {
  tensor,
  scalar,
  integer,
  real,
  boolean,
  text,
  dtype,
  layout,
  memory_format,
  device,
  opaque,  // A generator or the like, for which a case can only pass None.
};

struct Type {
  BaseType base = BaseType::opaque;
  bool optional = false;
  bool list = false;
  bool optional_items = false;
};

struct Parameter {
  std::string name;
  Type type;
  std::optional<Value> default_value;
  size_t repeat = 0;  // `int[2]`: one number may stand for a list of this length.
  bool keyword_only = false;
  bool written = false;
  bool symbolic = false;  // SymInt, not int.
};

enum class OperatorKind : uint8_t {
  aten,
  let,          // Names the value of a scalar expression, or a tensor again.
  check,        // torch._check
  boundary,     // Ends a piece.
  user_kernel,  // Opaque code that writes into its argument.
  float8,       // A scaled product, which only Python has a kernel for.
  dual,         // Adds or takes off a tangent. Only an unrolled case has it.
  // A construct's own lines.
  begin,
  divide,
  end,
  // Effects that only Python has.
  raise,
  assign,
  hook,
};

constexpr bool is_marker(OperatorKind kind) {
  return kind >= OperatorKind::begin && kind <= OperatorKind::end;
}

// What has regions. docs/regions.md describes each.
enum class Construct : uint8_t {
  none,
  // PyTorch's control flow.
  cond,
  while_loop,
  scan,
  // Python's.
  branch,
  loop,
  attempt,
  function,
  // Modes.
  no_grad,
  autocast,
  // Autograd's.
  checkpoint,
  custom_gradient,
  forward_mode,
  // A kernel that takes functions.
  flex_attention,
};
inline constexpr auto construct_names = names_of<Construct>(
    "construct", "", "cond", "while_loop", "scan", "branch", "loop", "attempt", "function",
    "no_grad", "autocast", "checkpoint", "custom_gradient", "forward_mode", "flex_attention");

// Each operator exists once and for ever, so pointers to it identify it.
struct Operator {
  OperatorKind kind = OperatorKind::aten;
  Construct construct = Construct::none;  // That it begins.
  std::string name;                       // "add"
  std::string overload;                   // "Tensor"; may be empty.
  std::string schema;                     // For messages.
  std::vector<Parameter> parameters;
  std::vector<Type> results;
  bool returns_view = false;  // Of an argument, at least for some layouts.
  Traits traits;
  // Takes one value for each parameter. Lists among the results come back flattened. Throws a
  // ProgramError if the operator raises.
  std::function<Values(const Values&)> call;

  std::string full_name() const { return overload.empty() ? name : name + "." + overload; }
  std::optional<size_t> position_of(std::string_view parameter) const;
  bool mutates() const;
  bool returns_list() const;
};

// The overloads of "add"; none if there is no such operator.
const std::vector<Operator>& overloads_of(std::string_view name);

// By full name, as "add.Tensor" or "relu". For names written in skew's source: throws logic_error.
const Operator& operator_named(std::string_view full_name);

// `add.Tensor` for `add_.Tensor`, and the other way round. Null if there is none.
const Operator* twin_of(const Operator& op);

std::vector<std::string> all_operator_names();

}  // namespace skew
