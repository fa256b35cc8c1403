#include "compiler/lowering/arguments.h"

#include <algorithm>

#include "base/algorithm.h"
#include "compiler/lowering/numbers.h"
#include "graph/torch/gpu.h"
#include "graph/value/strides.h"

namespace skew::compiler {
namespace {

bool is_dynamic(Dynamism own, Dynamism general, bool changed) {
  const Dynamism mode = own == Dynamism::automatic ? general : own;
  return mode == Dynamism::dynamic || (mode == Dynamism::automatic && changed);
}

// 0 and 1 change layouts, so they get code of their own.
Source backed_source(Emitter& emit, int64_t value, bool dynamic) {
  if (!dynamic || value < 2) {
    return {value};
  }
  const int64_t taken_for_granted = emit.has_fault(Fault::missing_guard) ? 2 : 0;
  const Symbol symbol = emit.sizes().new_backed(value, {.lowest = taken_for_granted});
  emit.sizes().guard(at_most(2, Size::of(symbol)));
  return {Size::of(symbol), symbol};
}

// A stride that is the product of an inner dimension's size and stride is taken to stay so.
std::vector<Source> stride_sources(Emitter& emit, const Tensor& tensor, const Sizes& size,
                                   bool dynamic) {
  std::vector<Source> sources(tensor.rank());
  std::map<int64_t, Size> products;
  const std::vector<size_t> order = stride_order(tensor.stride());
  for (auto dim = order.rbegin(); dim != order.rend(); ++dim) {
    const int64_t stride = tensor.stride()[*dim];
    const auto found = products.find(stride);
    sources[*dim] =
        found != products.end() ? Source{found->second} : backed_source(emit, stride, dynamic);
    if (int64_t reach = 0; tensor.size()[*dim] > 1 && stride > 0 &&
                           !__builtin_mul_overflow(stride, tensor.size()[*dim], &reach)) {
      products.emplace(reach, sources[*dim].size * size[*dim]);
    }
  }
  return sources;
}

// Arguments on one storage get one buffer, so that each sees what is written through the others.
View view_on_storage(const Tensor& tensor, Layout layout, const Scope& values,
                     std::vector<Source>& sources, Program& program, Emitter& emit) {
  for (const TensorArgument& other : program.tensors) {
    if (values.at(other.name).as<Tensor>().storage_id() == tensor.storage_id()) {
      sources.push_back({emit.bytes_of(other.view)});
      return emit.alias(
          {.buffer = other.view.buffer, .dtype = tensor.dtype(), .conj = tensor.is_conj()},
          std::move(layout));
    }
  }
  // Only as_strided asks about the length, so it is never specialised.
  const Symbol bytes = program.sizes.new_backed(std::ssize(tensor.storage()));
  sources.push_back({Size::of(bytes), bytes});
  return emit.adopt({tensor.dtype(), std::move(layout), tensor.is_conj()}, Size::of(bytes),
                    Owner::caller);
}

View take_tensor(const std::string& name, const Scope& values, const Marks& marks, History& history,
                 Program& program, Emitter& emit) {
  const auto& tensor = values.at(name).as<Tensor>();
  supported_if(!tensor.is_neg(), "a lazily negated operand");
  supported_if(is_on_gpu(tensor) == emit.settings().uses_gpu(), "an operand on another device");
  SizeContext& sizes = program.sizes;
  const std::vector<bool> changed = history.changed(name, tensor.size());
  const auto marked = marks.dims.find(name);
  std::vector<Dynamism> dims =
      marked == marks.dims.end() ? std::vector<Dynamism>() : marked->second;
  dims.resize(tensor.rank(), Dynamism::automatic);

  std::vector<Source> sources;
  for (size_t dim = 0; dim < tensor.rank(); ++dim) {
    if (dims[dim] == Dynamism::unbacked) {
      const Symbol symbol = sizes.new_unbacked();
      sources.push_back({Size::of(symbol), symbol});
    } else {
      sources.push_back(backed_source(emit, tensor.size()[dim],
                                      is_dynamic(dims[dim], marks.dynamism, changed[dim])));
    }
  }
  const bool dynamic =
      std::ranges::any_of(sources, [](const Source& source) { return source.binds.has_value(); });
  Layout layout{.size = mapped(sources, &Source::size)};
  const std::vector<Source> strides = stride_sources(emit, tensor, layout.size, dynamic);
  layout.stride = mapped(strides, &Source::size);
  append(sources, strides);
  layout.offset = sources.emplace_back(backed_source(emit, tensor.offset(), dynamic)).size;
  View view = view_on_storage(tensor, std::move(layout), values, sources, program, emit);
  program.tensors.push_back({name, view, std::move(sources)});
  return view;
}

}  // namespace

std::vector<bool> History::changed(const std::string& name, IntSpan numbers) {
  const auto [found, is_new] =
      entries_.try_emplace(name, Entry{to_ints(numbers), std::vector<bool>(numbers.size())});
  Entry& entry = found->second;
  if (entry.first.size() != numbers.size()) {
    entry = {to_ints(numbers), std::vector<bool>(numbers.size(), true)};
  }
  for (size_t i = 0; i < numbers.size(); ++i) {
    entry.changed[i] = entry.changed[i] || entry.first[i] != numbers[i];
  }
  return entry.changed;
}

Symbolic take_argument(const std::string& name, const Scope& values, const Marks& marks,
                       History& history, Program& program, Emitter& emit) {
  const Value& value = values.at(name);
  if (value.is<Tensor>()) {
    return {take_tensor(name, values, marks, history, program, emit)};
  }
  if (const auto* integer = value.get<int64_t>()) {
    if (is_dynamic(Dynamism::automatic, marks.dynamism, history.changed(name, {integer, 1})[0])) {
      const Symbol symbol = program.sizes.new_backed(*integer, {});
      program.numbers.push_back({name, symbol});
      return {Size::of(symbol)};
    }
  }
  program.numbers.push_back({name, value});
  return symbolic_constant(value);
}

}  // namespace skew::compiler
