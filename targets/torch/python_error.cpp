#include "targets/torch/python_error.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <regex>

#include "base/algorithm.h"
#include "base/text.h"
#include "targets/torch/refusals.h"

namespace skew {
namespace {

using Words = std::initializer_list<std::string_view>;

bool mentions(std::string_view text, Words phrases) {
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

std::vector<std::string> all_frames(const PythonError& error) {
  std::vector<std::string> frames;
  for (const PythonException& exception : error) {
    append(frames, exception.frames);
  }
  return frames;
}

// The rest of the line after `label`, or nothing.
std::string_view text_after(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? "" : trimmed(first_line(text.substr(at + label.size())));
}

// Helpers that raise on their callers' behalf, such as sympy's and the shape environment's, would
// give many causes one frame; so only the stages' own modules count.
void locate(const PythonError& error, Failure& failure) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> stages{{
      {"torch._inductor.decomposition", "decompositions"},
      {"torch._inductor", "inductor"},
      {"torch._functorch", "aot-autograd"},
      {"torch._decomp", "decompositions"},
      {"torch._refs", "decompositions"},
      {"torch._meta_registrations", "fake-tensors"},
      {"torch._subclasses.fake_impls", "fake-tensors"},
      {"torch._dynamo", "dynamo"},
      {"torch._export", "export"},
      {"torch.export", "export"},
      {"torch.onnx", "onnx-exporter"},
      {"onnxscript", "onnx-exporter"},
      {"onnx_ir", "onnx-exporter"},
  }};
  for (const std::string& frame : all_frames(error)) {
    const auto stage = std::ranges::find_if(
        stages, [&](const auto& entry) { return frame.starts_with(entry.first); });
    if (stage == stages.end() ||
        mentions(frame, {"._inductor.sizevars:", "._dynamo.eval_frame:"})) {
      continue;
    }
    failure.stage = stage->second;
    // A generated module is named by the hash of its code.
    failure.frame =
        frame.starts_with("torch._inductor.runtime.compile_tasks.") ? "generated code" : frame;
  }
  // Dynamo only called it: the error is in a backend that is none of PyTorch's own stages.
  if (failure.stage == "dynamo" && error.front().type == "BackendCompilerFailed") {
    failure.stage.clear();
    failure.frame = error.back().frames.empty() ? "" : error.back().frames.back();
  }
}

std::optional<std::string> layout_complaint(const PythonException& exception) {
  const std::string& message = exception.message;
  const bool misaligned = mentions(message, {"bytes aligned"});
  if (!misaligned && !mentions(message, {"wrong number of dimensions"}) &&
      !(mentions(message, {"expected size "}) && mentions(message, {" at dim="}))) {
    return std::nullopt;
  }
  const std::string_view op = text_after(message, "Error in op: ");
  return formatted("unexpected {} of {}\n{}", misaligned ? "alignment" : "size or stride",
                   op.empty() || op == "input" ? "an input" : op, message);
}

// The operator or the C++ compiler's complaint, where the exception's first line has neither.
std::string telling_text(const PythonError& error) {
  if (const PythonException* build = find_type(error, {"CppCompileError"})) {
    return formatted("C++ compile error: {}\n{}", text_after(build->message, " error: "),
                     build->message);
  }
  // A kernel's own check starts with its name and line, which differ in a pooled build.
  // OpenVINO starts with a line for each of its layers that passed the error on.
  static const std::regex place(R"(\bkernel\w*, \S+:\d+,? |Exception from \S+:\d+:\n)");
  std::string text = std::regex_replace(to_text(error), place, "");
  if (error.back().type == "GuardOnDataDependentSymNode") {
    text = "a guard on a data-dependent size\n" + text;
  }
  if (const PythonException* lowering = find_type(error, {"LoweringException"})) {
    text = formatted("lowering {}: {}", text_after(lowering->message, "target: "), text);
  }
  return text;
}

// A vendor's message ends with its gist.
std::optional<std::string> declined_by(const PythonError& error,
                                       std::span<const Declining> declining) {
  for (const PythonException& exception : error) {
    for (const auto& [type, words] : declining) {
      const bool is_there = !exception.frames.empty() && exception.frames.back().starts_with(words);
      if (exception.type == type && (is_there || mentions(exception.message, {words}))) {
        const std::string_view message = trimmed(exception.message);
        return formatted("{}: {}", type, message.substr(message.rfind('\n') + 1));
      }
    }
  }
  return std::nullopt;
}

}  // namespace

const PythonException* find_type(const PythonError& error, Words types) {
  const auto found = std::ranges::find_if(
      error, [&](const PythonException& exception) { return contains(types, exception.type); });
  return found == error.end() ? nullptr : &*found;
}

bool passes_through(const PythonError& error, Words places) {
  return std::ranges::any_of(all_frames(error),
                             [&](const std::string& frame) { return mentions(frame, places); });
}

std::string to_text(const PythonError& error) {
  return formatted("{}: {}", error.back().type, trimmed(error.back().message));
}

Failure classify(const PythonError& error, bool eager_raises,
                 std::span<const Declining> declining) {
  Failure failure{.message = telling_text(error)};
  locate(error, failure);
  // Whatever stops an invalid program is a way of rejecting it, even g++.
  if (eager_raises) {
    return failure;
  }
  if (find_type(error, {"CppCompileError"}) != nullptr) {
    failure.type = Failure::Class::internal;
    return failure;
  }
  const bool compiling =
      find_type(error, {"BackendCompilerFailed", "InductorError", "InternalTorchDynamoError"}) !=
          nullptr ||
      passes_through(error, {"torch._dynamo.convert_frame:", "torch.export._trace:",
                             "torch._inductor:aoti_", ":build_model"});
  std::optional<std::string> reason = declined_by(error, declining);
  reason = reason ? reason : refusal_in(error);
  if (reason) {
    failure.type = Failure::Class::refused;
    failure.message = std::move(*reason);
  } else if (compiling && !raised_in_tracing(error)) {
    failure.type = Failure::Class::internal;
  } else if (std::optional<std::string> complaint = layout_complaint(error.back())) {
    failure.type = Failure::Class::layout_assert;
    failure.message = std::move(*complaint);
  }
  return failure;
}

}  // namespace skew
