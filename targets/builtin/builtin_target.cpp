#include "targets/builtin/builtin_target.h"

#include <algorithm>

#include "base/algorithm.h"
#include "compiler/backends/cuda/api/api.h"
#include "compiler/compiled_function.h"
#include "compiler/errors.h"
#include "graph/run/unroll.h"

namespace skew {
namespace {

// It is called while the error is being handled. A broken installation is no behaviour of the case.
std::optional<Failure> classify(const std::exception& error) {
  using Class = Failure::Class;
  try {
    throw;
  } catch (const compiler::cuda::InstallationError&) {
    return std::nullopt;
  } catch (const compiler::CompileError& bug) {
    return Failure{.type = Class::internal, .stage = bug.pass(), .message = error.what()};
  } catch (const compiler::LayoutError&) {
    return Failure{.type = Class::layout_assert, .stage = "lower", .message = error.what()};
  } catch (const compiler::AccessError&) {
    return Failure{.type = Class::crash, .message = error.what()};
  } catch (const std::exception&) {
    return Failure{.type = Class::internal, .stage = "runtime", .message = error.what()};
  }
}

bool needs_autograd(const Case& test, const Call& call) {
  return contains(operator_names(test.graph), "requires_grad_") ||
         std::ranges::any_of(test.inputs,
                             [&](const Input& input) { return call.spec_of(input).requires_grad; });
}

}  // namespace

std::string BuiltinTarget::stage() const {
  return std::string(compiler::backend_names[settings_.backend]);
}

Observations BuiltinTarget::run_compiled(const Case& test) {
  compiler::Settings settings = settings_;
  compiler::apply_options(test.options, settings);
  if (settings.goes_without(compiler::parts::control) && !is_straight(test)) {
    return mapped(test.calls, [&](const Call& call) {
      return std::move(run_compiled(unrolled(test, call).test).front());
    });
  }
  compiler::CompiledFunction function(test.graph, compiler::marks_of(test), std::move(settings));
  Observations observations = observe(test, std::ref(function), classify);
  for (size_t i = 0; i < test.calls.size(); ++i) {
    if (needs_autograd(test, test.calls[i])) {
      observations[i] = {.failure = Failure{.type = Failure::Class::refused,
                                            .message = "the built-in compiler has no autograd"}};
    }
  }
  return observations;
}

}  // namespace skew
