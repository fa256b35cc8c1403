#include "generator/graft.h"

#include <algorithm>

#include "base/algorithm.h"
#include "generator/numbers.h"
#include "generator/operands.h"
#include "graph/run/inputs.h"

namespace skew {
namespace {

bool takes_the_same_arguments(const Operator& left, const Operator& right) {
  const auto same_type = [](const Type& a, const Type& b) {
    return a.base == b.base && a.list == b.list && a.optional == b.optional;
  };
  const auto same = [&](const Parameter& a, const Parameter& b) {
    return a.name == b.name && a.written == b.written && same_type(a.type, b.type);
  };
  return (!left.traits.takes_numbers || right.traits.takes_numbers) &&
         std::ranges::equal(left.parameters, right.parameters, same) &&
         std::ranges::equal(left.results, right.results, same_type);
}

class Graft {
 public:
  Graft(Builder& builder, Stepper& stepper, const Case& donor)
      : builder_(builder), choices_(builder.choices()), stepper_(stepper), donor_(donor) {
    for (size_t call = 0; call < builder.call_count(); ++call) {
      calls_.push_back(&donor.calls[call % donor.calls.size()]);
      placements_.push_back(place_inputs(donor, *calls_.back()));
    }
  }

  void run() {
    draw_changes();
    for (const auto& symbol : calls_[0]->symbols) {
      names_[symbol.first] = builder_.argument(
          mapped(calls_, [&](const Call* call) { return call->symbols.at(symbol.first); }));
    }
    for (size_t i = 0; i < donor_.inputs.size(); ++i) {
      if (const Item* item = is_redrawn(i) ? redrawn_input(i) : copied_input(i)) {
        names_[donor_.inputs[i].name] = *item;
      }
    }
    for (const Node& node : donor_.graph.nodes) {
      add(node);
    }
  }

 private:
  void draw_changes() {
    if (donor_.inputs.empty()) {
      return;
    }
    const Placement& sample = choices_.pick_from(placements_[0]);
    if (!sample.size.empty() && choices_.percent(40)) {
      old_size_ = choices_.pick_from(sample.size);
      new_size_ = draw_extent(builder_);
    }
    if (choices_.percent(20)) {
      old_dtype_ = sample.spec->dtype;
      new_dtype_ = draw_dtype(builder_, Kind::any);
    }
  }

  bool is_redrawn(size_t input) {
    const Placement& first = placements_[0][input];
    const bool same_rank = std::ranges::all_of(placements_, [&](const auto& call) {
      return call[input].size.size() == first.size.size();
    });
    // Integers are often indices, which other data would make invalid.
    return same_rank && (contains(first.size, old_size_) || first.spec->dtype == old_dtype_ ||
                         choices_.percent(is_integral(first.spec->dtype) ? 5 : 30));
  }

  const Item* redrawn_input(size_t input) {
    const Placement& first = placements_[0][input];
    Extents sizes;
    for (size_t dim = 0; dim < first.size.size(); ++dim) {
      const Ints values =
          mapped(placements_, [&](const auto& call) { return call[input].size[dim]; });
      sizes.push_back(values[0] == old_size_ ? new_size_ : Extent{builder_.symbol(values), values});
    }
    return operand_sized(builder_, first.spec->dtype == old_dtype_ ? new_dtype_ : first.spec->dtype,
                         sizes);
  }

  const Item* copied_input(size_t input) {
    std::vector<TensorSpec> specs;
    const Expr storage = builder_.symbol(
        mapped(placements_, [&](const auto& call) { return call[input].storage_elements; }));
    for (const std::vector<Placement>& call : placements_) {
      TensorSpec& spec = specs.emplace_back(*call[input].spec);
      for_each_expr(spec, [&](Expr& expr) { translate(expr); });
      spec.storage = storage;
      spec.requires_grad = false;
      const auto owner = names_.find(spec.alias);
      const bool shares = owner != names_.end() && builder_.find(owner->second.name())->is_input;
      spec.alias = shares ? owner->second.name() : "";
    }
    return builder_.add_input(std::move(specs), donor_.inputs[input].dims);
  }

  // Returns false if it uses a name that was dropped.
  bool translate(Expr& expr) const {
    if (!expr.is_name()) {
      return std::ranges::all_of(expr.operands, [&](Expr& operand) { return translate(operand); });
    }
    const auto found = names_.find(expr.name());
    expr = found == names_.end() ? Expr() : found->second;
    return found != names_.end();
  }

  const Operator& sibling_of(const Operator& op) {
    std::vector<const Operator*> siblings{&op};
    for (const Menu::Group& group : builder_.options().menu->groups()) {
      for (const Menu::Entry& entry : group.entries) {
        if (takes_the_same_arguments(op, *entry.op)) {
          siblings.push_back(entry.op);
        }
      }
    }
    return *choices_.pick_from(siblings);
  }

  NamedArguments varied(const Operator& op, Exprs arguments) {
    NamedArguments named;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = op.parameters[i];
      Expr& argument = arguments[i];
      for (Expr& item : argument.operands) {
        item =
            parameter.symbolic && argument.is_list() && item == old_size_ ? new_size_.expr : item;
      }
      if (argument.form == Form::literal && argument.value.is_real() && choices_.percent(10)) {
        if (parameter.type.base == BaseType::boolean) {
          argument = !argument.value.to_bool();
        } else if (parameter.type.base == BaseType::integer) {
          argument = argument.value.to_integer() / 2 + choices_.between(-1, 2);
        } else {
          argument = draw_scalar(builder_, builder_.floating());
        }
      }
      named.emplace_back(parameter.name, std::move(argument));
    }
    return named;
  }

  // The next nodes may then use the step's result in place of the node's.
  void perhaps_step_after(const std::string& result) {
    const size_t position = builder_.items().size() - 1;
    if (!choices_.percent(12) || !stepper_.step() || !builder_.can_grow()) {
      return;
    }
    const Item& original = builder_.items()[position];
    const Item& latest = builder_.items().back();
    if (original.is_operand() && latest.is_operand() && original.rank() == latest.rank()) {
      names_[result] = latest;
    }
  }

  void add(Node node) {
    // The builder knows a tensor's rank once and for all.
    if (node.op->traits.writes_metadata ||
        !std::ranges::all_of(node.arguments, [&](Expr& argument) { return translate(argument); })) {
      return;
    }
    const std::vector<std::string> operands = operand_names(node);
    if (node.results.size() == 1 && !operands.empty() && choices_.percent(5)) {
      const Item* first = builder_.find(operands[0]);
      if (first != nullptr && first->is_operand() && node.op->results[0].base == BaseType::tensor) {
        names_[node.results[0]] = *first;
        return;
      }
    }
    const Operator& op = choices_.percent(15) ? sibling_of(*node.op) : *node.op;
    const size_t first = builder_.items().size();
    builder_.begin_step(false);
    if (builder_.add(op, {}, varied(op, node.arguments)) == nullptr) {
      return;
    }
    for (size_t i = 0; i < node.results.size() && first + i < builder_.items().size(); ++i) {
      names_[node.results[i]] = builder_.items()[first + i];
    }
    if (node.results.size() == 1) {
      perhaps_step_after(node.results[0]);
    }
  }

  Builder& builder_;
  Choices& choices_;
  Stepper& stepper_;
  const Case& donor_;
  std::vector<const Call*> calls_;  // The donor's, for each of the builder's.
  std::vector<std::vector<Placement>> placements_;
  std::map<std::string, Expr> names_;  // What stands for each of the donor's.
  int64_t old_size_ = -2;              // No size, and not the -1 of a reshape.
  Extent new_size_;
  std::optional<DType> old_dtype_;
  DType new_dtype_ = DType::float32;
};

}  // namespace

void graft(Builder& builder, Stepper& stepper, const Case& donor) {
  if (builder.can_grow()) {
    Graft(builder, stepper, donor).run();
  }
}

}  // namespace skew
