#include "targets/torch/refusals.h"

#include <array>

#include "base/algorithm.h"
#include "base/text.h"

namespace skew {
namespace {

// A function of PyTorch whose own `raise` of this type turns down what it was not made for.
struct Limit {
  std::string_view place;
  std::string_view type;
  std::string_view reason;  // If empty, the message gives it.
};

constexpr auto limits = std::to_array<Limit>({
    {"torch:apply_options", "RuntimeError", ""},
    {"torch._dynamo.eval_frame:compile_wrapper", "RuntimeError",
     "it ran eagerly: Dynamo compiled no graph"},
    {"torch._functorch.aot_autograd:create_aot_state", "RuntimeError", ""},
    {"torch._functorch._aot_autograd.functional_utils:_check_if_mutation_can_be_in_graph",
     "AssertionError", "an input is given another storage, and changed in other ways too"},
    {"torch._functorch._aot_autograd.functional_utils:was_inductor_storage_resized", "RuntimeError",
     "the storage of a tensor subclass is resized"},
    {"torch._functorch._aot_autograd.runtime_wrappers:backward", "RuntimeError",
     "a second backward pass through the first"},
    {"torch._functorch._aot_autograd.runtime_wrappers:merge_view_inputs", "AssertionError",
     "a write to inputs that share memory, and are not views of one base and dtype"},
    {"torch._functorch._aot_autograd.runtime_wrappers:pre_compile", "RuntimeError",
     "a write to inputs that share memory, under export or with a tensor subclass"},
    {"torch._inductor.lowering:assert_nyi", "NotImplementedError", ""},
});

// Python learns nothing of the place of a check in PyTorch's C++ but the frame that called into it,
// and the check's fixed opening. No operand's or backend's words can come from there.
struct NativeLimit {
  std::string_view caller;
  std::string_view type;
  std::string_view opening;
  std::string_view reason;
};

constexpr std::string_view autograd_engine = "torch.autograd.graph:_engine_run_backward";
constexpr std::string_view functionalization =
    "torch._subclasses.functional_tensor:__torch_dispatch__";
// The backward pass is traced with the forward one, whether or not it is ever asked for.
constexpr std::string_view no_derivative =
    "an operator without a derivative, on a tensor that requires grad";

constexpr auto native_limits = std::to_array<NativeLimit>({
    {autograd_engine, "NotImplementedError", "the derivative for ", no_derivative},
    {autograd_engine, "RuntimeError", "derivative for ", no_derivative},
    // A user's Triton kernel gets there by another way than an operator does.
    {"torch.", "RuntimeError", "During torch.compile, encountered a mutation on a view chain",
     "a write through as_strided of another view"},
    {functionalization, "RuntimeError", "While executing unfold, functionalization",
     "a write through an unfold that overlaps itself"},
});

std::string_view place_of(const PythonException& exception) {
  return exception.frames.empty() ? std::string_view() : exception.frames.back();
}

std::string headline(const PythonException& exception) {
  return std::string(first_line(trimmed(exception.message)));
}

std::optional<std::string> known_limit(const PythonException& exception, bool in_backend) {
  for (const Limit& limit : limits) {
    if (exception.from_python && exception.type == limit.type &&
        place_of(exception) == limit.place) {
      const std::string line = headline(exception);
      return limit.reason.empty() ? line.substr(0, line.find(',')) : std::string(limit.reason);
    }
  }
  for (const NativeLimit& limit : native_limits) {
    if (in_backend && !exception.from_python && exception.type == limit.type &&
        place_of(exception).starts_with(limit.caller) &&
        exception.message.starts_with(limit.opening)) {
      return std::string(limit.reason);
    }
  }
  return std::nullopt;
}

// PyTorch, and the libraries that it compiles with, raise this type by accident too: from an
// abstract method, say, or from an operator that a decomposition had no right to call.
bool is_declined_by_own_backend(const PythonError& error, const PythonException& cause) {
  constexpr std::array<std::string_view, 5> pytorchs{"torch", "functorch", "sympy", "mpmath",
                                                     "triton"};
  const std::string_view place = place_of(cause);
  const bool compiling = error.front().type == "BackendCompilerFailed" ||
                         passes_through(error, {"torch._dynamo.backends.common:_wrapped_bw_comp"});
  return compiling && cause.from_python &&
         (cause.type == "NotImplementedError" || contains(cause.bases, "NotImplementedError")) &&
         !contains(pytorchs, place.substr(0, place.find_first_of(".:")));
}

// ATen always has one. A kernel that exists and fails gives another reason.
bool has_no_allowed_kernel(const PythonException& exception) {
  return place_of(exception).starts_with("torch._inductor.select_algorithm:") &&
         exception.message.find("No choices exist for backend") != std::string::npos;
}

}  // namespace

bool raised_in_tracing(const PythonError& error) {
  constexpr std::array<std::string_view, 3> errors{"Observed exception",
                                                   "RuntimeError when making fake tensor call",
                                                   "TypeError when making fake tensor call"};
  return error.front().type == "TorchRuntimeError" || contains(errors, error.front().graph_break);
}

std::optional<std::string> refusal_in(const PythonError& error) {
  const bool in_backend = find_type(error, {"BackendCompilerFailed", "InductorError"}) != nullptr ||
                          passes_through(error, {"torch._inductor.compile_fx:"});
  if (find_type(error, {"GuardOnDataDependentSymNode"}) != nullptr) {
    // While the program is traced, one of its own operators asks; later, the compiler's code does.
    return in_backend ? std::nullopt : std::optional("a guard on a data-dependent size");
  }
  if (find_type(error, {"ConstraintViolationError"}) != nullptr) {
    return "a dimension marked dynamic had to be specialised";
  }
  if (has_no_allowed_kernel(error.back())) {
    return "none of the backends that the options allow has a kernel";
  }
  // What lies deeper is only what the compiler was handling when it failed.
  const bool is_wrapped = error.size() > 1 && error.front().type == "BackendCompilerFailed";
  const PythonException& cause = error[is_wrapped ? 1 : 0];
  constexpr std::array<std::string_view, 8> declining{"Unsupported",
                                                      "UserError",
                                                      "UncapturedHigherOrderOpError",
                                                      "FailOnRecompileLimitHit",
                                                      "UnsupportedOperatorException",
                                                      "UnsupportedMutationAliasingException",
                                                      "DynamicOutputShapeException",
                                                      "DataDependentOutputException"};
  if (contains(declining, cause.type) && !raised_in_tracing(error)) {
    return headline(cause);
  }
  if (is_declined_by_own_backend(error, cause)) {
    return formatted("the backend declined: {}", headline(cause));
  }
  return known_limit(error.back(),
                     in_backend || passes_through(error, {"torch._functorch.aot_autograd:"}));
}

}  // namespace skew
