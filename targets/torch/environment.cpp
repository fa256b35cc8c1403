#include "targets/torch/environment.h"

#include <cstdlib>
#include <filesystem>

#include "base/algorithm.h"
#include "base/text.h"
#include "graph/torch/settings.h"
#include "targets/torch/default_python.h"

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

std::string folder_if_lent(const std::string& program) {
  const bool is_lent = fs::path(program).parent_path() == own_tools() &&
                       !contains(split(variable("PATH"), ':'), own_tools().string());
  return is_lent ? own_tools() : "";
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
