#include "targets/builtin/cpp_reproducer.h"

#include <array>
#include <filesystem>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/language.h"
#include "graph/print/cpp.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

constexpr auto build_command = std::to_array<std::string_view>({
#include "build_command.inc"
});

// A word that starts with % lies in the installation.
constexpr auto installed_build_command = std::to_array<std::string_view>({
#include "installed_build_command.inc"
});

// With a delimiter that the text does not hold, so that no title can end it.
std::string raw_literal(const std::string& text) {
  std::string delimiter = "yaml";
  for (int attempt = 0; text.find(")" + delimiter) != std::string::npos; ++attempt) {
    delimiter = formatted("y{}", stable_hash(text + std::to_string(attempt)) % 1'000'000'000);
  }
  return formatted("R\"{0}(\n{1}){0}\"", delimiter, text);
}

std::string eager_text(const Case& test) {
  return is_straight(test) ? "// The same graph in ATen.\n" + cpp_function(test)
                           : "// With none, skew runs the graph's regions on LibTorch.\n"
                             "const skew::Function eager;\n";
}

}  // namespace

std::vector<std::string> cpp_build_command() {
  std::error_code ignored;
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  if (!std::filesystem::exists(prefix / "lib/skew/libskew_graph.a", ignored)) {
    const auto is_gone = [&](std::string_view word) {
      return word.ends_with("libskew_graph.a") && !std::filesystem::exists(word, ignored);
    };
    return std::ranges::any_of(build_command, is_gone)
               ? std::vector<std::string>()
               : std::vector<std::string>(build_command.begin(), build_command.end());
  }
  return mapped(installed_build_command, [&](std::string_view word) {
    return word.starts_with('%') ? formatted("{}{}", prefix.string(), word.substr(1))
                                 : std::string(word);
  });
}

std::string cpp_reproducer(const Case& test, compiler::Backend backend,
                           const std::vector<std::string>& faults) {
  const Case renamed = with_cpp_names(test);
  return formatted(R"(// {} && ./repro
//
// The command above builds and runs this file. It exits 1 while skew's built-in compiler disagrees
// with eager LibTorch, and 0 once they agree.
#include "graph/print/cpp_support.h"
#include "targets/builtin/reproduce.h"

// The inputs, and the graph that is compiled.
constexpr const char* case_text = {};

{}
int main() {{
  return skew::reproduce(case_text, eager, /*backend=*/"{}", /*faults=*/{{{}}});
}}
)",
                   join(cpp_build_command(), " ", shell_word), raw_literal(to_yaml(renamed)),
                   eager_text(renamed),
                   compiler::backend_names[is_on_gpu(test) ? compiler::Backend::cuda : backend],
                   join(faults, ", ", in_quotes));
}

}  // namespace skew
