// One node as its lowering rule sees it. Whatever is not of the kind asked for throws Unsupported.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/lowering/emitter.h"
#include "compiler/lowering/functionalize.h"

namespace skew::compiler {

struct Site {
  const Operator& op;
  Symbolics arguments;
  Emitter& emit;
  SizeContext& sizes;
  Functionalizer& writes;

  // None if the operator has no such parameter.
  const Symbolic& operator[](std::string_view parameter) const;
  bool has(std::string_view parameter) const { return !(*this)[parameter].is_none(); }

  const View& self() const { return as_tensor(arguments[0]); }
  const View& tensor(std::string_view parameter) const { return as_tensor((*this)[parameter]); }
  Size size(std::string_view parameter) const { return as_size((*this)[parameter]); }
  Sizes size_list(std::string_view parameter) const;
  // These specialise the code on a symbolic value.
  int64_t integer(std::string_view parameter) const { return sizes.specialise(size(parameter)); }
  double real(std::string_view parameter) const;

  template <typename Type>
  std::optional<Type> option(std::string_view parameter) const {
    const auto* value = (*this)[parameter].get<Value>();
    supported_if(value != nullptr && (value->is<None>() || value->is<Type>()),
                 "an unexpected argument");
    return value->is<Type>() ? std::optional(value->as<Type>()) : std::nullopt;
  }
  bool flag(std::string_view parameter) const { return option<bool>(parameter).value_or(false); }

  // Counted from the front. A tensor of rank 0 has the dimension 0 only if `scalar_allowed`.
  size_t dim(std::string_view parameter, size_t rank, bool scalar_allowed = false) const;
  // One or a list of them, all different.
  Order dims(std::string_view parameter, size_t rank, bool scalar_allowed = false) const;

  // Eager raises where a Python number does not fit the dtype that it is converted to.
  void require_fit(const Symbolic& number, DType dtype) const;

  // Lowers another operator in this one's place, and returns its first result. Arguments that are
  // left out take their defaults.
  Symbolic apply(std::string_view other, Symbolics leading) const;
  Symbolics apply(const Operator& other, Symbolics leading) const;

  // Leaves the operator to LibTorch, and predicts one result with the first argument's dtype.
  Symbolics call_library(std::string_view kernel, const Layout& layout) const;

  static const View& as_tensor(const Symbolic& value);
  static Size as_size(const Symbolic& value);
};

}  // namespace skew::compiler
