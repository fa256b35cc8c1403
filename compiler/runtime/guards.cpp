#include "compiler/runtime/guards.h"

#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "graph/value/strides.h"

namespace skew::compiler {
namespace {

bool bind(const TensorArgument& argument, const Value& value, Ints& symbols) {
  const auto* tensor = value.get<Tensor>();
  if (tensor == nullptr || tensor->dtype() != argument.view.dtype ||
      tensor->rank() != argument.view.rank() || tensor->is_conj() != argument.view.conj ||
      tensor->is_neg()) {
    return false;
  }
  Ints numbers = to_ints(tensor->size());
  append(numbers, tensor->stride());
  append(numbers, std::array{tensor->offset(), std::ssize(tensor->storage())});
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (const std::optional<Symbol> symbol = argument.sources[i].binds) {
      symbols[*symbol] = numbers[i];
    }
  }
  return std::ranges::equal(argument.sources, numbers, [&](const Source& source, int64_t number) {
    return evaluate(source.size, symbols) == number;
  });
}

bool bind(const NumberArgument& argument, const Value& value, Ints& symbols) {
  const auto* symbol = std::get_if<Symbol>(&argument.expected);
  if (symbol == nullptr || !value.is<int64_t>()) {
    return symbol == nullptr && std::get<Value>(argument.expected) == value;
  }
  symbols[*symbol] = value.as<int64_t>();
  return true;
}

// Arguments that were given one buffer must share a storage, and one that is written may share its
// own with no other.
bool alias_as_compiled(const std::vector<TensorArgument>& tensors, const Scope& values) {
  std::map<BufferId, const void*> storages;
  std::map<const void*, const TensorArgument*> viewers;
  return std::ranges::all_of(tensors, [&](const TensorArgument& argument) {
    const void* storage = values.at(argument.name).as<Tensor>().storage_id();
    const TensorArgument& first = *viewers.emplace(storage, &argument).first->second;
    return storages.emplace(argument.view.buffer, storage).first->second == storage &&
           (first.view.buffer == argument.view.buffer ||
            (!first.is_written && !argument.is_written));
  });
}

}  // namespace

std::optional<Ints> admit(const Program& program, const Scope& values) {
  Ints symbols(program.sizes.symbol_count());
  const auto binds = [&](const auto& argument) {
    return compiler::bind(argument, values.at(argument.name), symbols);
  };
  const auto holds = [&](const Condition& guard) {
    const std::optional<int64_t> value = evaluate(guard.size, symbols);
    return value && guard.holds_at(*value);
  };
  if (std::ranges::all_of(program.tensors, binds) && std::ranges::all_of(program.numbers, binds) &&
      std::ranges::all_of(program.sizes.guards(), holds) &&
      alias_as_compiled(program.tensors, values)) {
    return symbols;
  }
  return std::nullopt;
}

}  // namespace skew::compiler
