#include "graph/run/region_rules.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "graph/case/regions.h"
#include "graph/run/hazards.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

void allow_if(bool holds, const char* otherwise) {
  if (!holds) {
    throw UndefinedBehaviour(otherwise);
  }
}

bool is_traced_apart(Construct construct) {
  return is_higher_order(construct) ||
         (construct >= Construct::checkpoint && construct <= Construct::forward_mode);
}

bool fills_its_storage(const Tensor& tensor) {
  return tensor.numel() > 0 && tensor.offset() == 0 && !tensor.is_conj() && !tensor.is_neg() &&
         !overlaps_itself(tensor.size(), tensor.stride()) &&
         storage_end(tensor.size(), tensor.stride(), 0) == tensor.numel();
}

// One tensor may come several times.
bool are_apart(const std::vector<Tensor>& tensors) {
  return std::ranges::all_of(tensors, [&](const Tensor& one) {
    return std::ranges::all_of(tensors, [&](const Tensor& other) {
      return one == other || one.storage_id() != other.storage_id();
    });
  });
}

bool shares_memory(const Tensor& tensor, const std::vector<Tensor>& others) {
  return contains(mapped(others, &Tensor::storage_id), tensor.storage_id());
}

bool has_aliases(const Case& test, const Call& call) {
  return std::ranges::any_of(
      test.inputs, [&](const Input& input) { return !call.spec_of(input).alias.empty(); });
}

// Only the first round is audited, so no later one may be able to leave what is defined.
void check_training(const Case& test, const Call& call, const Tape& tape) {
  for (const Node& node : test.graph.nodes) {
    const Traits& traits = node.op->traits;
    allow_if(!traits.discontinuous && !traits.data_dependent &&
                 (traits.hazard == Hazard::none || traits.hazard == Hazard::multiplies ||
                  traits.hazard == Hazard::unit_stride || traits.hazard == Hazard::divides) &&
                 node.op->kind != OperatorKind::assign,
             "training through an operator that may jump, or that has an effect");
  }
  allow_if(tape.taken_since(0, true).empty() && !has_aliases(test, call),
           "training a program whose inputs are written or share memory");
  for (const Input& input : test.inputs) {
    const Tensor tensor = tape.value_of(Expr::named(input.name)).as<Tensor>();
    allow_if(!tensor.requires_grad() || (is_floating(tensor.dtype()) && !is_half(tensor.dtype()) &&
                                         fills_its_storage(tensor)),
             "training a tensor that is not dense, or neither float32 nor float64");
  }
}

bool has_own_backward(const Node& node) {
  return node.op->kind == OperatorKind::hook || node.op->construct == Construct::custom_gradient;
}

std::vector<Tensor> written_or_returned(const Tape& tape, const Exprs& outputs) {
  std::vector<Tensor> reached = tape.taken_since(0, true);
  append(reached, tensors_in({tape.value_of(Expr::list(outputs))}));
  return reached;
}

void check_export(const Case& test, const Call& call, const Tape& tape, const Exprs& outputs) {
  allow_if(assigned_variables(test.graph).empty() && !has_aliases(test, call) &&
               call.modes == Modes() && !call.trains(),
           "an export that assigns, trains, has a mode or takes inputs that share memory");
  allow_if(!call.backward || std::ranges::none_of(test.graph.nodes, has_own_backward),
           "the gradient of an export, which keeps no hook and no custom backward pass");
  const std::vector<Tensor> reached = written_or_returned(tape, outputs);
  for (const Input& input : test.inputs) {
    const Tensor tensor = tape.value_of(Expr::named(input.name)).as<Tensor>();
    const bool is_copied = input.role == Role::constant || test.homes.contains(input.name);
    allow_if(!is_copied || (!shares_memory(tensor, reached) && !tensor.requires_grad()),
             "an export whose own copy of a tensor is written, returned or differentiated");
  }
}

// Only the arguments are copied for the second run.
void check_again(const Case& test, const Call& call, const Tape& tape, const Exprs& outputs) {
  allow_if(assigned_variables(test.graph).empty() && !has_aliases(test, call) && !call.trains() &&
               !call.exported && !may_draw(test.graph),
           "a call that runs again, and assigns, trains, exports, draws or takes aliases");
  const std::vector<Tensor> reached = written_or_returned(tape, outputs);
  for (const Input& input : test.inputs) {
    allow_if((input.role == Role::argument && !test.homes.contains(input.name)) ||
                 !shares_memory(tape.value_of(Expr::named(input.name)).as<Tensor>(), reached),
             "a call that runs again, and writes or returns a tensor that is no plain argument");
  }
}

}  // namespace

void check_contents(Construct construct, std::span<const Node> nodes) {
  for (const Node& node : is_traced_apart(construct) ? nodes : std::span<const Node>()) {
    const Operator& op = *node.op;
    allow_if(op.kind != OperatorKind::boundary && op.kind < OperatorKind::raise,
             "an effect of Python's, or a boundary, in a region that is traced apart");
    allow_if(construct == Construct::checkpoint || !may_draw(node),
             "random numbers in a region that is traced apart");
    allow_if(construct != Construct::forward_mode ||
                 (!is_traced_apart(op.construct) && op.construct != Construct::flex_attention),
             "forward mode through another region that is traced apart");
  }
}

void check_region(Construct construct, const Tape& tape, size_t mark, const Exprs& results,
                  bool grad) {
  if (!is_traced_apart(construct)) {
    return;
  }
  allow_if(tape.taken_since(mark, true).empty() || (is_higher_order(construct) && !grad),
           "a write from a region that is traced apart, other than by control flow without grad");
  const std::vector<Tensor> taken = tape.taken_since(mark, false);
  const bool differentiates = grad && std::ranges::any_of(taken, &Tensor::requires_grad);
  std::vector<Tensor> earlier;
  for (const Tensor& result : tensors_in({tape.value_of(Expr::list(results))})) {
    allow_if(tape.was_made_since(mark, result) && !shares_memory(result, earlier) &&
                 fills_its_storage(result),
             "a region's result that is empty, or not a dense tensor of its own");
    // To autograd such a construct is one node.
    allow_if(!is_higher_order(construct) || !differentiates || is_integral(result.dtype()) ||
                 result.requires_grad(),
             "control flow of whose results only some have a gradient");
    earlier.push_back(result);
  }
  allow_if(!is_higher_order(construct) || are_apart(taken),
           "control flow on tensors that share memory");
}

void check_alike(const Values& before, const Values& after, bool may_add_grad) {
  const auto are_alike = [&](const Tensor& one, const Tensor& other) {
    return one.dtype() == other.dtype() && std::ranges::equal(one.size(), other.size()) &&
           std::ranges::equal(one.stride(), other.stride()) && one.offset() == other.offset() &&
           (one.requires_grad() == other.requires_grad() ||
            (may_add_grad && other.requires_grad()));
  };
  allow_if(std::ranges::equal(tensors_in(before), tensors_in(after), are_alike),
           "branches or turns whose results differ in dtype, layout or requires_grad");
}

void check_condition(const Value& condition) {
  const auto* tensor = condition.get<Tensor>();
  allow_if(condition.is<bool>() ||
               (tensor != nullptr && tensor->dtype() == DType::boolean && tensor->rank() == 0),
           "a higher-order operator's condition that is no single bool");
}

void check_assigned(const Case& test, const Tape& tape, const Expr& value) {
  for (const Input& input : test.inputs) {
    allow_if(input.role != Role::parameter ||
                 tape.value_of(Expr::named(input.name)) != tape.value_of(value),
             "a parameter assigned to a variable, which a module would register");
  }
}

void check_surroundings(const Case& test, const Call& call, const Tape& tape,
                        const Exprs& outputs) {
  if (call.trains()) {
    check_training(test, call, tape);
  }
  if (call.exported) {
    check_export(test, call, tape, outputs);
  }
  if (call.again) {
    check_again(test, call, tape, outputs);
  }
  for (const auto& [name, home] : test.homes) {
    allow_if(home != Home::literal || tape.value_of(Expr::named(name)).as<Tensor>().numel() > 0,
             "a literal without elements, which has lost its sizes");
  }
  const bool is_kept = std::ranges::any_of(test.inputs, &Input::kept);
  allow_if(!is_kept || !has_aliases(test, call), "kept inputs beside ones that share memory");
  allow_if(!is_frozen(test.options) || (test.homes.empty() && !is_kept && !call.trains()),
           "state that changes under freezing, which takes it for constant");
}

}  // namespace skew
