#include "targets/script/trace.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/run/inputs.h"
#include "graph/syntax/node_parser.h"
#include "graph/value/strides.h"
#include "oracle/reduce/made_up_data.h"

namespace skew {
namespace {

constexpr char blank = '\x01';

Data data_for(const Snapshot& storage, size_t index, const CaseStyle& style) {
  const auto number_at = [&](size_t i) { return storage.number(i).real(); };
  std::optional<Data> data;
  if (style.made_up_data) {
    data = made_up_data(storage.dtype, storage.count(), number_at, static_cast<int64_t>(index));
  }
  return data ? *data : data_of(storage.bytes, storage.dtype);
}

TensorSpec spec_of(const Trace& trace, size_t index, const CaseStyle& style) {
  const TracedInput& input = trace.inputs[index];
  const Snapshot& tensor = input.before;
  TensorSpec spec{.dtype = tensor.dtype,
                  .size = Expr::list(tensor.size).operands,
                  .offset = tensor.offset,
                  .conj = input.conj,
                  .neg = input.neg,
                  .requires_grad = tensor.requires_grad};
  if (tensor.stride != contiguous_strides(tensor.size)) {
    spec.stride = Expr::list(tensor.stride).operands;
  }
  for (const TracedInput& earlier : std::span(trace.inputs).first(index)) {
    if (tensor.storage >= 0 && earlier.before.storage == tensor.storage) {
      spec.alias = earlier.name;
      return spec;
    }
  }
  spec.data = data_for(tensor, index, style);
  const auto count = static_cast<int64_t>(tensor.count());
  if (spec.data.fill != Fill::values &&
      count > storage_end(tensor.size, tensor.stride, tensor.offset)) {
    spec.storage = count;
  }
  return spec;
}

class CaseBuilder {
 public:
  CaseBuilder(const std::vector<Trace>& traces, const CaseStyle& style)
      : traces_(traces), style_(style), is_dynamic_(style.dynamism == Dynamism::dynamic) {}

  Case build() {
    test_.dynamism = style_.dynamism;
    test_.options = traces_.back().precision;
    test_.calls = mapped(traces_, [](const Trace& trace) { return Call{.grad = trace.grad}; });
    add_inputs();
    for (const auto& symbol : traces_.front().symbols) {
      add_symbol(symbol.first, [&](const Trace& trace) { return trace.symbols.at(symbol.first); });
    }
    for (size_t line = 0; line < traces_.front().lines.size(); ++line) {
      add_node(line);
    }
    test_.graph.outputs = traces_.front().outputs;
    remove_unused_inputs(test_);
    for (const Call& call : test_.calls) {
      place_inputs(test_, call);
    }
    return std::move(test_);
  }

 private:
  void add_inputs() {
    for (size_t i = 0; i < traces_.front().inputs.size(); ++i) {
      const TracedInput& first = traces_.front().inputs[i];
      Input input{first.name, spec_of(traces_.front(), i, style_), first.dims, first.role};
      for (size_t call = 1; call < traces_.size(); ++call) {
        if (TensorSpec spec = spec_of(traces_[call], i, style_); spec != input.spec) {
          test_.calls[call].inputs[input.name] = std::move(spec);
        }
        if (input.dims.empty() && traces_[call].inputs[i].dims.size() <= input.spec.size.size()) {
          input.dims = traces_[call].inputs[i].dims;
        }
      }
      is_dynamic_ = is_dynamic_ || contains(input.dims, Dynamism::dynamic) ||
                    contains(input.dims, Dynamism::unbacked);
      names_[input.name] = BaseType::tensor;
      test_.inputs.push_back(std::move(input));
    }
  }

  void add_symbol(const std::string& name, const std::function<std::string(const Trace&)>& text) {
    for (size_t call = 0; call < traces_.size(); ++call) {
      const Expr value = parse_expr(text(traces_[call]), {});
      test_.calls[call].symbols[name] = value.value;
      const BaseType type = type_of(value, {});
      names_[name] = call == 0 || names_[name] == type ? type : BaseType::scalar;
    }
  }

  // A number is written out unless the compiler would see it as a symbol too. One that varies for
  // no reason that the trace shows becomes an argument.
  std::string number_text(size_t line, size_t position) {
    const auto in = [&](const Trace& trace) { return trace.lines[line].numbers[position]; };
    const TracedNumber first = in(traces_.front());
    const auto agree_on = [&](std::string TracedNumber::* field) {
      return std::ranges::all_of(
          traces_, [&](const Trace& trace) { return in(trace).*field == first.*field; });
    };
    const bool varies = !agree_on(&TracedNumber::value);
    if (!first.expression.empty() && agree_on(&TracedNumber::expression) &&
        (varies || first.from_data || is_dynamic_)) {
      return first.expression;
    }
    if (!varies) {
      return first.value;
    }
    std::string name = formatted("n{}", test_.calls.front().symbols.size());
    add_symbol(name, [&](const Trace& trace) { return in(trace).value; });
    return name;
  }

  void add_node(size_t line) {
    std::string text;
    size_t position = 0;
    for (const char letter : traces_.front().lines[line].text) {
      text += letter == blank ? number_text(line, position++) : std::string(1, letter);
    }
    try {
      Node node = parse_node(text, names_).value_or(Node());
      const PythonNames& python = node.op->traits.python;
      const bool is_usual =
          node.spelling == Spelling::function
              ? python.symbol.empty()
              : node.spelling == Spelling::method && (python.function.empty() || !python.method);
      node.spelling = is_usual ? Spelling::usual : node.spelling;
      test_.graph.nodes.push_back(std::move(node));
    } catch (const SyntaxError& error) {
      throw InputError(formatted("the call `{}`: {}", text, first_line(error.what())));
    }
  }

  const std::vector<Trace>& traces_;
  CaseStyle style_;
  bool is_dynamic_;
  NameTypes names_;
  Case test_;
};

}  // namespace

bool same_program(const Trace& left, const Trace& right) {
  const auto symbol_names = [](const Trace& trace) {
    return mapped(trace.symbols, [](const auto& symbol) { return symbol.first; });
  };
  return std::ranges::equal(left.lines, right.lines, {}, &TracedLine::text, &TracedLine::text) &&
         mapped(left.inputs, &TracedInput::name) == mapped(right.inputs, &TracedInput::name) &&
         left.outputs == right.outputs && symbol_names(left) == symbol_names(right);
}

Case case_of(const std::vector<Trace>& traces, const CaseStyle& style) {
  for (const Trace& trace : traces) {
    if (!trace.obstacle.empty()) {
      throw InputError(trace.obstacle);
    }
  }
  return CaseBuilder(traces, style).build();
}

}  // namespace skew
