// For rules that add a row of nodes, each of which needs the ones before it.
#pragma once

#include "generator/operands.h"

namespace skew {

// Once a node is rejected, it adds nothing more, and gives None for every result.
class Sketch {
 public:
  explicit Sketch(Builder& builder) : builder_(builder) {}

  Expr operator()(std::string_view op, Exprs positional, NamedArguments named = {}) {
    return take(intact_ ? builder_.add(op, std::move(positional), std::move(named)) : nullptr);
  }

  // All results of an operator that has several.
  Exprs all(std::string_view op, Exprs positional) {
    const size_t first = builder_.items().size();
    (*this)(op, std::move(positional));
    Exprs results;
    for (size_t i = first; intact_ && i < builder_.items().size(); ++i) {
      results.push_back(builder_.items()[i]);
    }
    return results;
  }

  Expr tensor(DType dtype, const Extents& sizes) {
    return take(intact_ ? operand_sized(builder_, dtype, sizes) : nullptr);
  }

  Expr take(const Item* item) {
    intact_ = intact_ && item != nullptr;
    return intact_ ? Expr(*item) : Expr();
  }

  // Null once a node has been rejected.
  const Item* item(const Expr& result) const {
    return intact_ ? builder_.find(result.name()) : nullptr;
  }

 private:
  Builder& builder_;
  bool intact_ = true;
};

inline Expr ints(std::initializer_list<int64_t> numbers) {
  return Expr::list(IntSpan(numbers));
}

}  // namespace skew
