#include "graph/print/python_calls.h"

#include <algorithm>

#include "graph/case/devices.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "graph/print/python.h"
#include "graph/print/python_regions.h"

namespace skew {

std::string python_callee(const Case& test, size_t call, Callee callee, std::string function) {
  const Call& made = test.calls[call];
  const bool compiles = callee == Callee::compiled;
  const auto wrap = [&](bool needed, std::string_view wrapper, std::string_view more = "") {
    if (needed) {
      function = formatted("{}({}{}{})", wrapper, function, more.empty() ? "" : ", ", more);
    }
  };
  function = compiles && made.exported ? "exported(program, target)" : function;
  wrap(compiles && made.after != Interlude::none &&
           (made.after == Interlude::reset || is_on_gpu(test)),
       "after_reset");
  if (const auto budget = test.options.find(budget_option); budget != test.options.end()) {
    wrap(compiles, "under",
         formatted("torch._functorch.config.patch, activation_memory_budget={}",
                   real_text(budget->second.to_real())));
  }
  if (const auto backend = test.options.find(attention_option); backend != test.options.end()) {
    wrap(true, "under", "attention_backend, " + python_text(backend->second));
  }
  wrap(compiles && made.again, "and_again");
  // Else torch.compile takes it that the backward pass is made under autocast too.
  wrap(compiles && made.modes.autocast != DType::float32 &&
           std::ranges::any_of(test.calls, &Call::backward),
       "under", "torch._functorch.config.patch, backward_pass_autocast='off'");
  wrap(made.modes.autocast != DType::float32, "under",
       "torch.autocast, " + autocast_arguments(test, made.modes.autocast));
  wrap(made.modes.default_dtype != DType::float32, "under",
       "default_dtype, " + python_text(made.modes.default_dtype));
  wrap(!assigned_variables(test.graph).empty(), "and_then", "read_homes");
  const auto& [optimizer, rounds, accumulate] = made.training;
  wrap(made.trains(), "Trained",
       formatted("{}, rounds={}, accumulate={}{}",
                 optimizer == Optimizer::none ? "None" : in_quotes(optimizer_names[optimizer]),
                 rounds, accumulate, compiles ? ", target=target" : ""));
  return function;
}

Ints restarts_of(const Case& test) {
  Ints calls;
  for (size_t call = 1; call < test.calls.size() && !is_on_gpu(test); ++call) {
    if (test.calls[call].after == Interlude::restart) {
      calls.push_back(static_cast<int64_t>(call));
    }
  }
  return calls;
}

bool needs_own_compiler(const Case& test) {
  return std::ranges::any_of(test.calls, [](const Call& call) {
    return call.after != Interlude::none || call.exported ||
           call.training.optimizer != Optimizer::none;
  });
}

}  // namespace skew
