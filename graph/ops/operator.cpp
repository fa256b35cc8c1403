#include "graph/ops/operator.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "base/algorithm.h"
#include "graph/ops/own_operators.h"
#include "graph/torch/dispatcher.h"

namespace skew {

std::optional<size_t> Operator::position_of(std::string_view parameter) const {
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == parameter) {
      return i;
    }
  }
  return std::nullopt;
}

bool Operator::mutates() const {
  return traits.hidden_mutation || std::ranges::any_of(parameters, &Parameter::written);
}

bool Operator::returns_list() const {
  return std::ranges::any_of(results, &Type::list);
}

const std::vector<Operator>& overloads_of(std::string_view name) {
  // A memo: converting all three thousand schemas at start-up would slow every command.
  static std::mutex mutex;
  static std::map<std::string, std::vector<Operator>, std::less<>> known;
  const std::scoped_lock lock(mutex);
  auto found = known.find(name);
  if (found == known.end()) {
    static const std::vector<Operator> own = own_operators();
    std::vector<Operator> overloads;
    std::ranges::copy_if(own, std::back_inserter(overloads),
                         [&](const Operator& op) { return op.name == name; });
    if (overloads.empty()) {
      overloads = aten_overloads(name);
    }
    found = known.emplace(name, std::move(overloads)).first;
  }
  return found->second;
}

const Operator& operator_named(std::string_view full_name) {
  const size_t dot = std::min(full_name.find('.'), full_name.size());
  const std::string_view overload = full_name.substr(std::min(dot + 1, full_name.size()));
  for (const Operator& op : overloads_of(full_name.substr(0, dot))) {
    if (op.overload == overload) {
      return op;
    }
  }
  throw std::logic_error(formatted("this LibTorch has no operator {}", full_name));
}

const Operator* twin_of(const Operator& op) {
  const auto same_parameter = [](const Parameter& left, const Parameter& right) {
    return left.name == right.name && left.type.base == right.type.base;
  };
  for (const Operator& other : overloads_of(
           op.name.ends_with('_') ? op.name.substr(0, op.name.size() - 1) : op.name + "_")) {
    if (std::ranges::equal(op.parameters, other.parameters, same_parameter) &&
        other.results.size() == 1 && other.results[0].base == BaseType::tensor) {
      return &other;
    }
  }
  return nullptr;
}

std::vector<std::string> all_operator_names() {
  std::vector<std::string> names = aten_operator_names();
  append(names, mapped(own_operators(), &Operator::name));
  sort_unique(names);
  return names;
}

}  // namespace skew
