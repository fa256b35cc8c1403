// One piece of a graph, as steps that fill buffers. Tensors are gone: a view is only a way to index
// a buffer, and no step writes to a buffer that an earlier step has read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/formula.h"
#include "compiler/ir/loops.h"
#include "compiler/sizes/size_context.h"
#include "graph/ops/operator.h"

namespace skew::compiler {

// In elements.
struct Layout {
  Sizes size;
  Sizes stride;
  Size offset;

  size_t rank() const { return size.size(); }
};

struct View {
  BufferId buffer = -1;
  DType dtype = DType::float32;
  Layout layout;
  bool conj = false;
  // Views that eager would return as one object share it; `t_` on one must show in the other.
  int identity = -1;

  size_t rank() const { return layout.rank(); }
};

// A value of the graph at compile time. Every int is a Size; a Value is any other constant.
struct Symbolic {
  std::variant<Value, Size, View, std::vector<Symbolic>> data;

  template <typename Type>
  const Type* get() const {
    return std::get_if<Type>(&data);
  }
  bool is_none() const { return get<Value>() != nullptr && get<Value>()->is<None>(); }
};
using Symbolics = std::vector<Symbolic>;

struct Buffer {
  Size bytes;
  bool computed = false;          // Kernels fill it. Otherwise it is an input's or LibTorch's.
  std::optional<BufferId> donor;  // A dead buffer whose memory it takes over.
};

// Stores the formula's value at `position` for every value of the axes, outermost first.
struct Compute {
  BufferId buffer = -1;
  DType dtype = DType::float32;
  std::vector<Axis> axes;
  Size position;
  Formula formula;
  bool fills_buffer = true;  // It alone writes the buffer, every element once, in order.
  Kernel kernel;             // Made from all the above by `build_loops`.
};

// Calls LibTorch, and takes the results' storages as buffers.
struct LibraryCall {
  const Operator* op = nullptr;
  Symbolics arguments;
  std::vector<BufferId> results;
  std::optional<Symbol> count;  // Is bound to the first result's first size.
};

// Asserts that a library call's result is the view that was predicted.
struct LayoutCheck {
  View view;
  std::string kernel;  // Its family, for the message.
  size_t node = 0;
};

// Binds an unbacked symbol to the one element of an integer tensor.
struct ReadNumber {
  View view;
  Symbol symbol = -1;
};

struct Step {
  std::variant<Compute, LibraryCall, LayoutCheck, ReadNumber, Assertion> action;
  std::vector<BufferId> last_uses;  // Buffers whose memory can go after this step.
};

// A number that comes in: it binds a new symbol, or must equal an expression in the others.
struct Source {
  Size size;
  std::optional<Symbol> binds;
};

struct TensorArgument {
  std::string name;
  View view;
  std::vector<Source> sources;  // Sizes, strides, offset, and the storage's bytes.
};

struct NumberArgument {
  std::string name;
  std::variant<Value, Symbol> expected;
};

struct Program {
  SizeContext sizes;
  std::vector<TensorArgument> tensors;
  std::vector<NumberArgument> numbers;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<std::pair<std::string, Symbolic>> results;
  size_t end = 0;  // The first node of the graph that it does not cover.
};

// The buffers that a step reads, and those that the results view. There may be repeats.
std::vector<BufferId> buffers_read(const Step& step);
std::vector<BufferId> result_buffers(const Program& program);

std::string to_text(const Program& program);

}  // namespace skew::compiler
