// The part of builder.h that adds inputs and symbols.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/builder.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"

namespace skew {

Expr Builder::symbol(const Ints& values) {
  return std::ranges::count(values, values[0]) == std::ssize(values)
             ? Expr(values[0])
             : argument(Values(values.begin(), values.end()));
}

Expr Builder::argument(const Values& values) {
  if (std::ranges::count(values, values[0]) == std::ssize(values)) {
    return values[0];
  }
  for (const auto& entry : test_.calls[0].symbols) {
    const auto value_in = [&](const Call& call) -> const Value& {
      return call.symbols.at(entry.first);
    };
    if (std::ranges::equal(test_.calls, values, {}, value_in)) {
      return Expr::named(entry.first);
    }
  }
  const std::string name = formatted("s{}", test_.calls[0].symbols.size());
  for (size_t call = 0; call < call_count(); ++call) {
    test_.calls[call].symbols[name] = values[call];
    audits_[call].define(name, values[call]);
  }
  return Expr::named(name);
}

Exprs Builder::known_floats() const {
  Exprs floats;
  for (const auto& [name, value] : test_.calls[0].symbols) {
    if (value.is<double>()) {
      floats.push_back(Expr::named(name));
    }
  }
  for (const Item& item : items_) {
    if (!item.is_tensor && live_scope(0).at(item.name).is<double>()) {
      floats.push_back(item);
    }
  }
  return floats;
}

std::vector<std::string> Builder::untouched_inputs() const {
  std::vector<std::string> names;
  for (const Item& item : items_) {
    if (item.is_input && !item.is_touched) {
      names.push_back(item.name);
    }
  }
  return names;
}

std::optional<Tensor> Builder::tensor_for(const TensorSpec& spec, size_t call) const {
  const Scope& scope = audits_[call].scope();
  const Ints size = evaluate_integers(spec.size, scope);
  if (element_count(size) > most_elements()) {
    return std::nullopt;
  }
  if (spec.alias.empty()) {
    return make_tensor(spec, scope);
  }
  const Ints stride =
      spec.stride ? evaluate_integers(*spec.stride, scope) : contiguous_strides(size);
  try {
    Tensor view =
        scope.at(spec.alias)
            .as<Tensor>()
            .on_storage(spec.dtype, size, stride, evaluate(spec.offset, scope).to_integer());
    view.set_lazy_flags(spec.conj, spec.neg);
    return view;
  } catch (const ProgramError&) {
    return std::nullopt;
  }
}

const Item* Builder::add_input(std::vector<TensorSpec> specs, std::vector<Dynamism> dims) {
  Item item{
      .name = formatted("x{}", test_.inputs.size()), .dtype = specs[0].dtype, .is_input = true};
  for (size_t call = 0; call < call_count(); ++call) {
    std::optional<Tensor> tensor = tensor_for(specs[call], call);
    if (!tensor || tensor->rank() != specs[0].size.size()) {
      return nullptr;
    }
    audits_[call].define(item.name, std::move(*tensor));
  }
  for (size_t call = 0; call < call_count(); ++call) {
    if (TensorSpec& spec = specs[call]; !spec.alias.empty()) {
      item.is_touched = items_[positions_.at(spec.alias)].is_touched = true;
      spec.data = {};
    }
    if (call > 0 && specs[call] != specs[0]) {
      test_.calls[call].inputs[item.name] = std::move(specs[call]);
    }
  }
  for (size_t dim = 0; dim < specs[0].size.size(); ++dim) {
    item.unbacked.push_back(dim < dims.size() && dims[dim] == Dynamism::unbacked ? ++labels_ : 0);
  }
  test_.inputs.push_back({.name = item.name, .spec = std::move(specs[0]), .dims = std::move(dims)});
  positions_[item.name] = items_.size();
  return &items_.emplace_back(std::move(item));
}

const Item* Builder::add_alias(const Item& like, const std::vector<bool>& shared) {
  if (contains(alive_, false) || !base_of(like).is_input) {
    return nullptr;
  }
  const Item& base = base_of(like);
  std::vector<Tensor> views;
  for (size_t call = 0; call < call_count(); ++call) {
    const Tensor& view = views.emplace_back(tensor_of(like, call));
    if (view.storage_id() != tensor_of(base, call).storage_id() || view.dtype() != base.dtype ||
        view.numel() == 0) {
      return nullptr;
    }
  }
  const auto across_calls = [&](const auto& property) { return symbol(mapped(views, property)); };
  TensorSpec apart{.dtype = base.dtype,
                   .stride = Exprs(),
                   .offset = across_calls(&Tensor::offset),
                   .data = {.fill = Fill::integers}};
  for (size_t dim = 0; dim < like.rank(); ++dim) {
    apart.size.push_back(across_calls([&](const Tensor& view) { return view.size()[dim]; }));
    apart.stride->push_back(across_calls([&](const Tensor& view) { return view.stride()[dim]; }));
  }
  std::vector<TensorSpec> specs(call_count(), apart);
  for (size_t call = 0; call < call_count(); ++call) {
    specs[call].alias = shared[call] ? base.name : "";
  }
  return add_input(std::move(specs), {});
}

}  // namespace skew
