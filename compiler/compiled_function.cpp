#include "compiler/compiled_function.h"

#include <algorithm>

#include "compiler/errors.h"
#include "compiler/runtime/execute.h"
#include "compiler/runtime/guards.h"
#include "graph/run/eager.h"

namespace skew::compiler {
namespace {

constexpr size_t most_variants = 32;

// Returns whether anything was new.
bool absorb(Lessons& lessons, const Lessons& more) {
  const Lessons before = lessons;
  lessons.unbacked.resize(std::max(lessons.unbacked.size(), more.unbacked.size()));
  for (size_t i = 0; i < more.unbacked.size(); ++i) {
    lessons.unbacked[i] = more.unbacked[i] ? more.unbacked[i] : lessons.unbacked[i];
  }
  if (more.stop_at) {
    lessons.stop_at = std::min(lessons.stop_at.value_or(*more.stop_at), *more.stop_at);
  }
  return lessons != before;
}

}  // namespace

CompiledFunction::CompiledFunction(Graph graph, Marks marks, Settings settings)
    : graph_(std::move(graph)),
      marks_(std::move(marks)),
      settings_(std::move(settings)),
      last_uses_(last_uses_in(graph_)) {}

Values CompiledFunction::operator()(Scope values) {
  control_.turns = 0;
  run_nodes(0, graph_.nodes.size(), values);
  return values_named(graph_.outputs, values);
}

void CompiledFunction::run_nodes(size_t begin, size_t end, Scope& values) {
  const std::vector<Node>& nodes = graph_.nodes;
  const auto run_region = [&](size_t from, size_t to) { run_nodes(from, to, values); };
  for (size_t next = begin; next < end; next = position_after(nodes, next)) {
    if (can_lower(*nodes[next].op)) {
      next = run_program(next, values);
    }
    if (next == end) {
      break;
    }
    if (nodes[next].op->kind == OperatorKind::begin) {
      Control(nodes, values, run_region, settings_.faults, control_).run(bracket_at(nodes, next));
      continue;
    }
    if (settings_.dump) {
      settings_.dump("on LibTorch", to_text(nodes[next]) + "\n");
    }
    run_node(nodes[next], values);
  }
}

size_t CompiledFunction::run_program(size_t begin, Scope& values) {
  std::vector<Executable>& variants = programs_[begin];
  if (settings_.goes_without(parts::code_reuse)) {
    variants.clear();
  }
  Lessons lessons;
  for (const Executable& variant : variants) {
    if (std::optional<Ints> symbols = admit(variant.program, values)) {
      const std::optional<Lessons> exit = execute(variant, std::move(*symbols), values);
      if (!exit) {
        return variant.program.end;
      }
      absorb(lessons, *exit);
    }
  }
  // Each round knows more of this call than the last, so there are only as many as it has symbols.
  for (;;) {
    if (variants.size() == most_variants) {
      variants.erase(variants.begin());
    }
    const Executable& variant = variants.emplace_back(
        compile({graph_, last_uses_, begin, values, marks_, history_, lessons}, settings_));
    ++compilations_;
    std::optional<Ints> symbols = admit(variant.program, values);
    if (!symbols) {
      throw CompileError("lower", "new code's guards reject the call that it was made for");
    }
    const std::optional<Lessons> exit = execute(variant, std::move(*symbols), values);
    if (!exit) {
      return variant.program.end;
    }
    if (!absorb(lessons, *exit)) {
      throw CompileError("lower",
                         "new code leaves through the side exit that it was made to avoid");
    }
  }
}

Marks marks_of(const Case& test) {
  Marks marks{.dynamism = test.dynamism};
  for (const Input& input : test.inputs) {
    marks.dims[input.name] = input.dims;
  }
  return marks;
}

}  // namespace skew::compiler
