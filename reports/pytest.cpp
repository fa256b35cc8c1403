#include "reports/pytest.h"

#include <algorithm>
#include <cctype>

#include "graph/support/algorithm.h"
#include "reports/python_reproducer.h"

namespace skew {
namespace {

// The reproducer's `compile_program` sets these flags, and the patch restores them.
constexpr std::string_view test_source = R"({}


class TestCompiled(unittest.TestCase):
    @torch._dynamo.config.patch(
        capture_scalar_outputs=True, capture_dynamic_output_shape_ops=True, recompile_limit={}
    )
    def test_{}(self):
{}

if __name__ == "__main__":
    unittest.main()
)";

constexpr std::string_view structure_source = R"(
def structure(outputs, inputs):
    tensors = [x for x in [*outputs, *inputs] if torch.is_tensor(x) and x.numel()]
    return {}

for call in range(len(CALLS)):
    self.assertEqual(structure(*run(compiled, call)), structure(*run(program, call)))
)";

constexpr std::array<std::pair<Verdict, std::string_view>, 3> structures{{
    {Verdict::alias, "[torch._C._is_alias_of(x, y) for x in tensors for y in tensors]"},
    {Verdict::stride,
     "[([s for n, s in zip(x.shape, x.stride()) if n > 1], x.storage_offset()) for x in tensors]"},
    {Verdict::gradient, "[x.requires_grad for x in tensors]"},
}};

std::string identifier(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return text;
}

}  // namespace

std::string pytest_text(const Case& test, std::string_view name, const std::string& target,
                        const std::vector<Verdict>& failures) {
  constexpr size_t usual_recompile_limit = 8;
  std::string script = python_reproducer(test, {}, {.target = target});
  script.resize(script.rfind("\n\ndef main():"));
  script +=
      "\ntorch._dynamo.reset()\ncompiled = compile_program()\n"
      "self.assertIsNone(check(compiled))\n";
  for (const auto& [kind, property] : structures) {
    if (contains(failures, kind)) {
      script += formatted(structure_source, property);
    }
  }
  std::vector<std::string> standard{"import unittest"};
  std::vector<std::string> torch;
  std::string body = test.title.empty() ? "" : formatted("        # {}\n", one_line(test.title));
  for (const std::string_view line : split(trimmed(script), '\n')) {
    if (line.starts_with("import torch")) {
      torch.emplace_back(line);
    } else if (line.starts_with("import ")) {
      if (script.find(formatted(" {}.", split(line, ' ').back())) != std::string::npos) {
        standard.emplace_back(line);
      }
    } else if (line.empty()) {
      body += body.empty() || body.ends_with("\n\n") ? "" : "\n";
    } else if (!line.starts_with('#')) {
      body += formatted("        {}\n", line);
    }
  }
  sort_unique(standard);
  return formatted(test_source, formatted("{}\n\n{}", join(standard, "\n"), join(torch, "\n")),
                   std::max(test.calls.size(), usual_recompile_limit), identifier(name), body);
}

}  // namespace skew
