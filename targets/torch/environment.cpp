#include "targets/torch/environment.h"

#include <cstdlib>
#include <filesystem>

#include "graph/support/text.h"
#include "graph/torch/settings.h"
#include "targets/torch/process.h"
#include "targets/torch/worker.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

fs::path own_tools() {
  return fs::path(default_python()).parent_path();
}

}  // namespace

std::vector<std::string> for_pytorch(std::vector<std::string> variables) {
  const std::string tools = own_tools();
  variables.push_back(
      formatted("PATH={}{}{}", variable("PATH", "/bin:/usr/bin"), tools.empty() ? "" : ":", tools));
  variables.emplace_back("TORCHDYNAMO_SUPPRESS_ERRORS=");
  variables.push_back("OMP_NUM_THREADS=" + variable(users_threads_variable));
  return variables;
}

std::string folder_of_lent_compiler() {
  const bool is_lent = variable("CXX").empty() && !find_program("g++") && !own_tools().empty() &&
                       find_program(own_tools() / "g++");
  return is_lent ? own_tools() : "";
}

std::string inductor_compiler() {
  const std::string name = variable("CXX", "g++");
  return find_program(name).value_or(own_tools() / name);
}

std::optional<std::string> why_compiling_is_off() {
  for (const char* name : {"TORCHDYNAMO_DISABLE", "TORCH_COMPILE_DISABLE"}) {
    if (variable(name) == "1") {
      return formatted("{}=1 in the environment turns torch.compile off", name);
    }
  }
  for (const char* name : {"TORCH_COMPILE_OVERRIDE_BACKENDS", "TORCH_BISECT_BACKEND"}) {
    if (!variable(name).empty()) {
      return formatted("{} in the environment puts another backend in the target's place", name);
    }
  }
  return std::nullopt;
}

}  // namespace skew
