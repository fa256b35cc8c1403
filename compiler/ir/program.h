// A stretch of a graph, as steps that fill buffers. Tensors are gone: a view is only a way to index
// a buffer. Until `reinplace` has run, no step writes to a buffer that an earlier step has read,
// but for the copies back to the arguments at the very end.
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

// One past the last storage element that a layout touches, if it is not empty.
inline Size span_of(const Layout& layout) {
  Size end = layout.offset + 1;
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    end = end + ((layout.size[dim] - 1) * layout.stride[dim]);
  }
  return end;
}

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

// Whose memory a buffer is. The runtime allocates only its own.
enum class Owner : uint8_t { runtime, caller, library };

struct Buffer {
  Size bytes;
  Owner owner = Owner::runtime;
  View whole;                          // The tensor that it was made for.
  std::optional<View> stand_in;        // The same elements, laid out otherwise in another buffer.
  std::optional<BufferId> version_of;  // The argument to which its content goes back.
  std::optional<BufferId> donor;       // A dead buffer whose memory it takes over.
};

// Stores the formula's value at `position` for every value of the axes, outermost first.
struct Compute {
  BufferId buffer = -1;
  DType dtype = DType::float32;
  std::vector<Axis> axes;
  Size position;
  Formula formula;
  bool fills_buffer = true;  // It alone writes the buffer, every element once, in order.
};

// One kernel for one Compute, or for several that are independent.
struct Launch {
  std::vector<Compute> parts;
  Kernel kernel;  // Made by `build_loops`.
};

// Copies the first bytes of a buffer, whatever views of them there are.
struct Clone {
  BufferId from = -1;
  BufferId to = -1;
  Size bytes;
};

// Calls LibTorch, and takes the results' storages as buffers.
struct LibraryCall {
  const Operator* op = nullptr;
  Symbolics arguments;
  std::vector<BufferId> results;
  std::optional<Symbol> count;  // Is bound to the first result's first size.
  bool writes_first = false;    // A user's kernel writes through its first argument.
};

// Asserts that a library call's result is the view that was predicted.
struct LayoutCheck {
  View view;
  std::string event;  // The start of the message: "the FFT kernel returned".
  size_t node = 0;
};

// Binds an unbacked symbol to the one element of an integer tensor.
struct ReadNumber {
  View view;
  Symbol symbol = -1;
};

struct Step {
  std::variant<Compute, Launch, Clone, LibraryCall, LayoutCheck, ReadNumber, Assertion> action;
  std::vector<BufferId> last_uses;  // Buffers whose memory can go after this step.
};

// A buffer that passes between pieces, as a tensor.
struct Handover {
  BufferId name = -1;  // The buffer as lowering made it, by which giver and taker find each other.
  View view;
};

// What lies between two boundaries. It is optimised by itself, and knows only the program's
// arguments and what it is handed.
struct Piece {
  std::vector<Handover> takes;  // Their sizes and strides are asserted on entry.
  std::vector<Symbol> symbols;  // The unbacked symbols that it is handed.
  std::vector<Step> steps;
  std::vector<Handover> gives;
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
  bool is_written = false;      // Its storage is, so it matters who else views that.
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
  std::vector<Piece> pieces;
  std::vector<std::pair<std::string, Symbolic>> results;
  size_t end = 0;  // The first node of the graph that it does not cover.
};

std::string to_text(const Program& program);

}  // namespace skew::compiler
