#include "oracle/reduce/search.h"

#include <bit>
#include <numeric>

#include "graph/case/edit.h"
#include "graph/case/regions.h"
#include "graph/run/audit.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
#include "graph/yaml/case_file.h"
#include "oracle/stand_in.h"

namespace skew {
namespace {

int64_t dtype_weight(DType dtype) {
  if (dtype == DType::float32) {
    return 0;
  }
  return dtype == DType::int64 || dtype == DType::complex64 ? 1 : 2;
}

int64_t layout_weight(const Placement& placement) {
  const TensorSpec& spec = *placement.spec;
  const std::array oddities{spec.stride.has_value(), placement.offset != 0, spec.conj, spec.neg,
                            spec.requires_grad,      !spec.alias.empty()};
  return std::ranges::count(oddities, true);
}

// One number spelt out is plainer than a seed that happens to give it.
int64_t data_weight(const Data& data) {
  return static_cast<int64_t>(data.values.size() == 1 ? Fill::arange : data.fill);
}

// A small integer can go down by one; a large one only by halves, which takes fewer checks.
int64_t integer_weight(int64_t integer) {
  const auto bits = static_cast<uint64_t>(integer);
  const uint64_t magnitude = std::min(bits, -bits);
  return static_cast<int64_t>(magnitude < 16 ? magnitude : 11 + std::bit_width(magnitude));
}

// Parts of expressions, and the integers among them.
int64_t argument_weight(const Graph& graph) {
  int64_t weight = 0;
  for (const Node& node : graph.nodes) {
    weight += node.spelling == Spelling::usual ? 0 : 1;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      if (!node.has_default(i)) {
        walk(node.arguments[i], [&](const Expr& part) {
          weight += part.form == Form::literal
                        ? 1 + integer_weight(part.is_integer() ? part.integer() : 0)
                        : 80;
        });
      }
    }
  }
  return weight;
}

int64_t surroundings_weight(const Case& test) {
  int64_t weight = std::ranges::count_if(test.inputs, &Input::kept);
  for (const auto& [name, home] : test.homes) {
    weight += 1 + static_cast<int64_t>(home);
  }
  for (const Call& call : test.calls) {
    const auto& [optimizer, rounds, accumulate] = call.training;
    weight += static_cast<int64_t>(call.after) + (call.exported ? 1 : 0) + (call.again ? 1 : 0) +
              dtype_weight(call.modes.autocast) + dtype_weight(call.modes.default_dtype) +
              static_cast<int64_t>(optimizer) + (rounds - 1) + (accumulate - 1);
  }
  return weight;
}

// How deep the nodes stand, and how much their regions hand on.
int64_t nesting_weight(const Graph& graph) {
  const std::vector<size_t> depths = depths_of(graph.nodes);
  size_t weight = std::reduce(depths.begin(), depths.end());
  for (const Node& node : graph.nodes) {
    weight += node.op->kind == OperatorKind::end ? node.arguments[0].operands.size() : 0;
  }
  return static_cast<int64_t>(weight);
}

}  // namespace

Search::Search(Case failing, const Reduction& reduction)
    : reduction_(&reduction),
      best_(std::move(failing)),
      first_length_(to_yaml(best_).size()),
      weight_(weight_of(best_, first_length_)),
      health_(health_of(best_)),
      healths_(std::make_shared<decltype(healths_)::element_type>()) {}

Search::Weight Search::weight_of(const Case& test, size_t text_length) {
  int64_t ranks = 0;
  int64_t lengths = 0;
  int64_t oddities = std::ssize(test.options) + (test.dynamism == Dynamism::automatic ? 0 : 1);
  int64_t storage = 0;
  for (const Call& call : test.calls) {
    oddities += std::ssize(call.symbols) + std::ssize(call.inputs) + (call.grad ? 0 : 1) +
                (call.backward ? 1 : 0);
    for (const Placement& placement : place_inputs(test, call)) {
      ranks += std::ssize(placement.size);
      for (const int64_t length : placement.size) {
        lengths += length == 0 ? 2 : length;  // An empty tensor is odder than a single element.
      }
      oddities += layout_weight(placement) + dtype_weight(placement.spec->dtype) +
                  data_weight(placement.spec->data);
      storage += placement.storage_elements;
    }
  }
  for (const Input& input : test.inputs) {
    oddities += std::ssize(input.dims) + (input.role == Role::argument ? 0 : 1);
  }
  return {std::ssize(operator_names(test.graph)),
          std::ssize(test.graph.nodes),
          nesting_weight(test.graph),
          -std::ranges::count_if(test.graph.nodes, is_stand_in),
          std::ssize(test.calls),
          std::ssize(test.graph.outputs),
          std::ssize(test.inputs),
          surroundings_weight(test),
          ranks,
          lengths,
          oddities,
          argument_weight(test.graph),
          storage,
          static_cast<int64_t>(text_length)};
}

Search::Health Search::health_of(const Case& test) {
  Health health;
  for (const Call& call : test.calls) {
    const CallAudit audit = audit_call(test, call);
    health.raises = health.raises || audit.error;
    health.undefined = health.undefined || audit.undefined;
    health.ingredients.merge(ingredients_of(test, call, audit.audit));
  }
  return health;
}

// A node that becomes an input may bring its dtype or its unbacked size along.
bool Search::is_less_ordinary(const Health& health, const Weight& weight) const {
  return std::ranges::any_of(health.ingredients, [&](Ingredient ingredient) {
    const bool is_of_values =
        ingredient == Ingredient::non_finite || ingredient == Ingredient::empty;
    return !health_.ingredients.contains(ingredient) && (is_of_values || weight[0] >= weight_[0]);
  });
}

const std::optional<Search::Health>& Search::health_if_it_survives(const Case& test,
                                                                   uint64_t hash) {
  const auto [entry, is_new] = healths_->try_emplace(hash);
  if (is_new && reduction_->survives_eager(test)) {
    entry->second = health_of(test);
  }
  return entry->second;
}

bool Search::consider(Case candidate, std::optional<Ingredient> dropped) {
  if (candidate.calls.empty()) {
    return false;
  }
  remove_dead_nodes(candidate.graph);
  remove_unused_inputs(candidate);
  if (flaw_in(candidate)) {
    return false;
  }
  const std::string text = to_yaml(candidate);
  // A large intermediate that is spelt out makes a worse reproducer than the node that made it.
  constexpr size_t ever_short_enough = 250'000;
  constexpr size_t most_growth = 4;
  if (text.size() > std::max(ever_short_enough, most_growth * first_length_)) {
    return false;
  }
  const uint64_t hash = stable_hash(text);
  if (!tried_.insert(hash + (dropped ? 1 : 0)).second) {
    return false;
  }
  Weight weight{};
  try {
    weight = weight_of(candidate, text.size());
    if (weight >= weight_ && !dropped) {
      return false;
    }
    candidate = read_case(text);  // Checks the arguments' types: the result must load.
  } catch (const InputError&) {
    return false;
  }
  const bool is_dear = static_cast<bool>(reduction_->survives_eager);
  std::optional<Health> health;
  if (is_dear) {
    health = health_if_it_survives(candidate, hash);
  } else if (reduction_->still_fails(candidate)) {
    health = health_of(candidate);
  }
  if (!health || (health->raises && !health_.raises) || (health->undefined && !health_.undefined) ||
      is_less_ordinary(*health, weight) || (dropped && health->ingredients.contains(*dropped)) ||
      (is_dear && !reduction_->still_fails(candidate))) {
    return false;
  }
  best_ = std::move(candidate);
  weight_ = weight;
  health_ = *health;
  ++successes_;
  if (reduction_->on_progress) {
    reduction_->on_progress(best_);
  }
  return true;
}

}  // namespace skew
