// What training code has beside a backward pass.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/programs/edits.h"
#include "graph/case/draws.h"
#include "graph/case/options.h"

namespace skew {
namespace {

// Puts `make(x)` in the place of a floating tensor x.
template <typename Make>
bool pass_through(Draft& draft, const Make& make) {
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_floating(place);
  if (name.empty()) {
    return false;
  }
  Lines add(draft);
  const Expr result = make(add, Expr::named(name));
  draft.feed(place, add.nodes(), {name}, {result});
  return true;
}

// A compiler that takes eager's generator draws eager's numbers only if it draws once, and for a
// contiguous tensor.
bool add_dropout(Draft& draft) {
  Choices& choices = draft.choices();
  return !may_draw(draft.test().graph) && pass_through(draft, [&](Lines& add, const Expr& x) {
    Expr is_training = true;
    if (choices.percent(25)) {
      is_training = draft.changing(true, false);
      draft.test().homes[is_training.name()] = Home::training;
    }
    const bool is_recomputed = choices.percent(50);
    if (is_recomputed) {
      add.add("checkpoint", {}, 0);
    }
    const Expr dense = add.own(x);
    const Expr kept =
        add.varied(add("dropout", {dense, choices.pick({0.5, 0.25}), is_training}), x.name());
    return is_recomputed ? add.add("end", {Expr::list({kept})}, 1)[0] : kept;
  });
}

bool add_custom_gradient(Draft& draft) {
  return pass_through(draft, [&](Lines& add, const Expr& x) {
    const Expr operand = add.add("custom_gradient", {Expr::list({x})}, 1)[0];
    const Expr value = add.varied(operand, x.name());
    const Expr slope = add.varied(draft.choices().percent(50) ? value : operand, x.name());
    return add.add("end", {Expr::list({value, slope})}, 1)[0];
  });
}

bool add_hook(Draft& draft) {
  return pass_through(draft, [&](Lines& add, const Expr& x) {
    return add("hooked", {x, draft.choices().percent(30) ? draft.changing(2, 3) : Expr(0.5)});
  });
}

// The span's results get their dtypes back, as they do in models.
bool add_autocast(Draft& draft) {
  Choices& choices = draft.choices();
  const Span span = draft.draw_span();
  const std::vector<std::string> given = draft.given_by(span);
  const bool is_an_exception = choices.percent(20);
  if (!enclose(
          draft, span, "autocast",
          {is_an_exception ? DType::float32
                           : choices.pick({DType::bfloat16, DType::bfloat16, DType::float16})})) {
    return false;
  }
  for (Call& call : draft.test().calls) {
    call.modes.autocast = is_an_exception ? DType::bfloat16 : call.modes.autocast;
  }
  Lines add(draft);
  const Exprs restored = mapped(given, [&](const std::string& name) {
    return add("to.dtype", {Expr::named(name), draft.tensors_named(name)[0].dtype()});
  });
  if (!is_an_exception && choices.percent(70)) {
    draft.feed(span.end + 2, add.nodes(), given, restored);
  }
  return true;
}

bool add_forward_mode(Draft& draft) {
  const Span span = draft.draw_span();
  const std::vector<std::string> given = draft.given_by(span);
  const auto is_real = [&](const std::string& name) {
    const std::vector<Tensor> tensors = draft.tensors_named(name);
    return !tensors.empty() && is_floating(tensors[0].dtype());
  };
  const std::vector<std::string> taken = draft.taken_by(span);
  const auto primal = std::ranges::find_if(taken, is_real);
  if (primal == taken.end() || given.empty() || !std::ranges::all_of(given, is_real)) {
    return false;
  }
  Lines add(draft);
  const Expr x = add.own(Expr::named(*primal));
  const Expr dual =
      add.add("forward_mode", {Expr::list({x}), Expr::list({add.varied(x, *primal)})}, 1)[0];
  std::vector<std::string> results = given;
  for (size_t i = 0; i < given.size(); ++i) {
    draft.test().graph.outputs.push_back(results.emplace_back(draft.fresh()));
  }
  add.add_as("end", {Expr::list(add.copy(span, given, {{*primal, dual}}))}, results);
  draft.replace(span, add.nodes());
  return true;
}

bool add_one_region(Draft& draft) {
  switch (draft.choices().below(10)) {
    case 0:
    case 1:
    case 2:
      return enclose(draft, draft.draw_span(), "checkpoint");
    case 3:
    case 4:
      return add_autocast(draft);
    case 5:
    case 6:
      return add_custom_gradient(draft);
    case 7:
      return add_hook(draft);
    case 8:
      return add_forward_mode(draft);
    default:
      return enclose(draft, draft.draw_span(), "no_grad");
  }
}

}  // namespace

// An optimizer is compiled anew for each call, so there is only one.
bool add_rounds(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  Training training{.accumulate = choices.pick({2, 3})};
  if (choices.percent(65)) {
    training = {
        .optimizer = static_cast<Optimizer>(1 + choices.below(optimizer_names.names.size() - 1)),
        .rounds = choices.pick({2, 3}),
        .accumulate = choices.pick({1, 1, 2})};
    test.calls.resize(1);
    for (Input& input : test.inputs) {
      input.role = input.spec.requires_grad ? Role::parameter : input.role;
    }
    std::erase_if(test.homes, [&](const auto& entry) {
      return !can_hold(entry.second, content_of(test, entry.first));
    });
  }
  for_each_spec(test, [](TensorSpec& spec) {
    if (spec.requires_grad && spec.data.fill != Fill::values) {
      spec.stride.reset();
      spec.offset = spec.storage = 0;
    }
  });
  for (Call& call : test.calls) {
    call.training = call.backward && call.grad ? training : Training();
  }
  return std::ranges::any_of(test.calls, &Call::trains);
}

void add_training(Draft& draft) {
  Choices& choices = draft.choices();
  if (choices.percent(35)) {
    draft.attempt([&] { return add_dropout(draft); });
  }
  for (int count = choices.pick({1, 1, 2, 0}); count > 0; --count) {
    draft.attempt([&] { return add_one_region(draft); }, 4);
  }
  if (choices.percent(65)) {
    draft.attempt([&] { return add_rounds(draft); }, 1);
  }
  if (choices.percent(25)) {
    draft.test().options[budget_option] = choices.pick({0.0, 0.25, 0.5, 0.75});
  }
}

}  // namespace skew
