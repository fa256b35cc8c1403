// One line of a graph: an operator, its arguments and the names of its results.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/case/expr.h"
#include "graph/ops/operator.h"

namespace skew {

// Which of an operator's Python spellings a reproducer uses. Eager results do not depend on it.
enum class Spelling : uint8_t { usual, function, method, symbol, aten };
inline constexpr auto spelling_names =
    names_of<Spelling>("spelling", "usual", "function", "method", "operator", "aten");

// What a call and its regions switch on.
struct Modes {
  bool no_grad = false;
  DType autocast = DType::float32;  // Which is off.
  DType default_dtype = DType::float32;

  bool operator==(const Modes&) const = default;
};

struct Node {
  std::vector<std::string> results;  // None at all discards them.
  const Operator* op = nullptr;
  Exprs arguments;  // One for each parameter, defaults included.
  Spelling spelling = Spelling::usual;
  Modes modes;  // Only in an unrolled case.

  const Expr& argument(std::string_view parameter) const;
  bool has_default(size_t position) const;
  bool operator==(const Node&) const = default;
};

using NamedArguments = std::vector<std::pair<std::string, Expr>>;

// Binds arguments to parameters as Python does. Throws an InputError that says what does not fit.
Node make_node(const Operator& op, Exprs positional, NamedArguments named = {});

// The arguments as a person would write them: the leading ones by position, the others by name,
// defaults left out. `show` gives the text of the argument at a position.
std::vector<std::string> argument_texts(const Node& node,
                                        const std::function<std::string(size_t)>& show);

// Whether it counts as an operator: arithmetic on numbers does not, and a construct counts once.
bool is_operator(const Node& node);

// The line as a case file holds it.
std::string to_text(const Node& node);

// Calls visit(name) for each use of a name, in size queries too.
template <typename Visit>
void for_each_use(const Node& node, const Visit& visit) {
  for (const Expr& argument : node.arguments) {
    walk(argument, [&](const Expr& part) {
      if (part.is_name()) {
        visit(part.name());
      }
    });
  }
}

// The names that stand for a whole argument, or for an item of a list.
std::vector<std::string> operand_names(const Node& node);

}  // namespace skew
