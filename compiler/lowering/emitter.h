// What a lowering rule builds a program with: new buffers, and the steps that fill them.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/errors.h"
#include "compiler/ir/program.h"
#include "compiler/lowering/layouts.h"
#include "compiler/lowering/scalar.h"
#include "compiler/settings.h"

namespace skew::compiler {

inline void supported_if(bool condition, const char* otherwise) {
  if (!condition) {
    throw Unsupported(otherwise);
  }
}

// One element of a tensor whose formula is being written.
class Element {
 public:
  Element(SizeContext& sizes, Formula& formula, Sizes coordinates)
      : sizes_(sizes), formula_(formula), coordinates_(std::move(coordinates)) {}

  const Sizes& coordinates() const { return coordinates_; }
  Element at(Sizes coordinates) const { return {sizes_, formula_, std::move(coordinates)}; }

  // The view's element at these coordinates, with broadcasting, plus `shift` places in its storage.
  Scalar load(const View& view, std::optional<Scalar> shift = std::nullopt) const;
  // A tensor's element or a Python number, converted to `dtype`.
  Scalar value(const Symbolic& operand, DType dtype) const;
  Scalar size(const Size& size) const;

  // Folds `term` over the dimensions of `size` that are marked, at this element's other
  // coordinates. `start` is the fold's identity.
  Scalar reduce(Opcode combine, Scalar start, const Sizes& size, const std::vector<bool>& reduced,
                const std::function<Scalar(const Element&)>& term) const;

 private:
  SizeContext& sizes_;
  Formula& formula_;
  Sizes coordinates_;
};

using Body = std::function<Scalar(const Element&)>;

// A library kernel's result, before the call.
struct Prediction {
  DType dtype = DType::float32;
  Layout layout;
  bool conj = false;
};

class Emitter {
 public:
  Emitter(Program& program, const Settings& settings) : program_(program), settings_(settings) {
    begin_piece();
  }

  SizeContext& sizes() const { return program_.sizes; }
  const Settings& settings() const { return settings_; }
  bool has_fault(Fault fault) const { return settings_.faults[fault]; }
  const Size& bytes_of(const View& view) const { return program_.buffers[view.buffer].bytes; }
  void begin_node(size_t index) { node_ = index; }

  void begin_piece();

  // A tensor on a new buffer.
  View adopt(const Prediction& tensor, Size bytes, Owner owner);
  // Another tensor on the same buffer.
  View alias(const View& base, Layout layout);
  // A complex tensor's stored parts, as a last dimension of 2.
  View parts_of(const View& complex);

  // A new tensor with a dense layout, whole or to be filled part by part.
  View compute(DType dtype, Layout layout, const Body& body);
  View allocate(DType dtype, Layout layout);
  void write(const View& part, const Body& body, bool fills_buffer = false);

  // Conversions and copies. Complex ones go part by part.
  View copy(const View& source, DType dtype, Layout layout);
  void copy_into(const View& part, const View& source, bool fills_buffer = false);
  // A copy that need not be made for a later piece, which can be handed `source` instead.
  View relayout(const View& source, Layout layout);

  // `predict` runs after the call is recorded, so it may ask about `count`.
  Symbolics call_library(const Operator& op, const Symbolics& arguments, std::string_view kernel,
                         const std::function<std::vector<Prediction>()>& predict,
                         std::optional<Symbol> count = std::nullopt);
  Size read_number(const View& view);

  // Records the assertions that were made since the last step.
  void flush_assertions();
  void add_step(Step step);

 private:
  std::vector<Step>& steps() { return program_.pieces.back().steps; }
  Layout simplified(Layout layout) const;

  Program& program_;
  const Settings& settings_;
  size_t node_ = 0;
  int identities_ = 0;
};

}  // namespace skew::compiler
