#include "targets/torch/environment.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/child.h"
#include "base/text.h"
#include "graph/print/python_package.h"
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

// As in many container images. Each process then compiles PyTorch's sources, for ten seconds.
bool never_has_bytecode(const std::string& python) {
  static std::map<std::string, bool> known;
  const auto [entry, is_new] = known.try_emplace(python);
  if (is_new) {
    Child probe({{python, "-c", std::string(python_file("bytecode.py"))}, {}, "/dev/null"});
    probe.receive(60);
    entry->second = probe.end().exit_code == 71;
  }
  return entry->second;
}

// A file stands where Python would keep the bytecode of temporary modules, and keeps them out.
fs::path bytecode_cache() {
  const fs::path home = variable("XDG_CACHE_HOME", (variable("HOME") + "/.cache").c_str());
  const fs::path cache = fs::path(variable("SKEW_CACHE", (home / "skew").c_str())) / "bytecode";
  const fs::path obstacle = cache / fs::temp_directory_path().relative_path();
  std::error_code ignored;
  fs::create_directories(obstacle.parent_path(), ignored);
  const std::ofstream made(obstacle);
  return cache;
}

}  // namespace

std::vector<std::string> for_pytorch(const std::string& python,
                                     std::vector<std::string> variables) {
  if (never_has_bytecode(python)) {
    variables.push_back("PYTHONPYCACHEPREFIX=" + bytecode_cache().string());
    variables.emplace_back("PYTHONDONTWRITEBYTECODE=");
  }
  const std::string tools = own_tools();
  variables.push_back(
      formatted("PATH={}{}{}", variable("PATH", "/bin:/usr/bin"), tools.empty() ? "" : ":", tools));
  variables.emplace_back("TORCHDYNAMO_SUPPRESS_ERRORS=");
  variables.push_back("OMP_NUM_THREADS=" + variable(users_threads_variable));
  return variables;
}

// The current folder comes last, for a user's own backend. Imports leave no garbage that is worth a
// search, so the module turns the collector on after them.
std::vector<std::string> running_module(const std::string& python, const fs::path& folder,
                                        std::string_view module) {
  for (const auto& [path, text] : python_package()) {
    fs::create_directories((folder / "skew" / path).parent_path());
    write_file(folder / "skew" / path, text);
  }
  return {python, "-c",
          formatted(
              "import gc, os, sys; sys.path = [sys.argv[1], *filter(None, sys.path), os.getcwd()]; "
              "gc.disable(); import torch; from skew.{} import main; main(sys.argv[1])",
              module),
          folder};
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
