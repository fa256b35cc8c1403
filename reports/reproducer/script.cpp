#include "reports/reproducer/script.h"

#include <algorithm>

#include "base/text.h"
#include "graph/print/python_library.h"
#include "graph/print/python_package.h"

namespace skew {
namespace {

// A Python expression for what differs. The worker's names are such expressions themselves.
std::string look_at(const Outcome& outcome) {
  using enum Focus::Aspect;
  const Focus& focus = outcome.focus;
  const std::string& name = outcome.name;
  const bool is_gradient = !focus.slots.empty() && focus.slots.front().is_gradient();
  switch (focus.aspect) {
    case values:
      if (focus.worst && !focus.slots.front().is_input()) {
        return formatted("numbers({}).flatten()[{}]",
                         is_gradient ? formatted("gradient(result, {})", name) : name,
                         focus.worst->position);
      }
      return formatted("numbers({})", name);
    case fact:
      return formatted("shown({})", name);
    case size:
    case storage_size:
      return name + ".shape";
    case dtype:
      return formatted("getattr({0}, 'dtype', type({0}))", name);
    case requires_grad:
      return name + ".requires_grad";
    case layout:
      return formatted("{0}.stride(), {0}.storage_offset()", name);
    case sharing:
      return "sharing(result, args)";
    case output_count:
      return "shown(result)";
    default:
      return "'returns'";
  }
}

}  // namespace

// Python reads an encoding from a comment on the first two lines, so users' text comes later.
std::string script_reproducer(const Outcome& outcome, const ScriptReproduction& reproduction) {
  std::string text =
      formatted("# Fails while compiled and eager PyTorch disagree.\n#\n# {} on {}, PyTorch {}:\n",
                verdict_names[outcome.verdict], one_line(reproduction.target),
                one_line(reproduction.torch_version));
  for (const std::string_view line : split(trimmed(outcome.detail), '\n')) {
    text += formatted("# {}\n", one_line(line));
  }
  PythonScript harness{
      .sources = {python_file("printed/twice.py"), python_file("adapters/sleef.py")}};
  if (reproduction.needs_vectors) {
    harness.statements = "cache = allow_vector_code()\n";
  }
  if (!reproduction.has_own_check) {
    // Half of what the oracle found beyond its tolerance, which rounding does not reach.
    const double bound = outcome.focus.worst ? std::min(outcome.focus.worst->excess / 2, 1e30) : 0;
    const std::string look = look_at(outcome);
    harness.exports = {"gradient", "numbers", "sharing", "shown"};
    std::erase_if(harness.exports, [&](std::string_view helper) {
      return look.find(formatted("{}(", helper)) == std::string::npos;
    });
    harness.statements += formatted(
        "if \"IS_WATCHED\" not in globals():\n    sys.exit(run_twice({}, {}, {:.3g}))\n",
        reproduction.ahead_of_time ? "watch_export" : "watch_compile", in_quotes(look), bound);
  }
  return formatted("{}{}{}", text, harness.statements.empty() ? "" : harness.text() + "\n",
                   reproduction.source);
}

}  // namespace skew
