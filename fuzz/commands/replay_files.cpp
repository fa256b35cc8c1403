#include "fuzz/commands/replay_files.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/commands/subjects.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

bool mentions(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

// What the imports may name, as paths without a suffix: `from a.b import c` gives a, a/b and a/b/c.
std::vector<fs::path> modules_named_in(std::string_view script) {
  std::vector<fs::path> modules;
  for (const std::string_view line : split(script, '\n')) {
    std::string statement(trimmed(line));
    if (!statement.starts_with("import ") && !statement.starts_with("from ")) {
      continue;
    }
    std::ranges::replace_if(
        statement, [](char letter) { return contains(std::string_view(",;()*/"), letter); }, ' ');
    fs::path package;
    bool is_package = false;
    for (const std::string_view word : split(statement, ' ')) {
      fs::path module = package;
      for (const std::string_view part : split(word, '.')) {
        modules.push_back(module /= part);
      }
      if (std::exchange(is_package, word == "from")) {
        package = module;
      }
    }
  }
  return modules;
}

// Running a file that cannot compile, such as a setup.py, might do harm and checks nothing. The
// compiling may be done by a module that the script imports from one of these folders.
bool may_compile(const fs::path& script, const fs::path& named_folder) {
  bool has_torch = false;
  bool has_compiler = false;
  std::set<fs::path> seen;
  for (std::deque waiting{script}; !waiting.empty(); waiting.pop_front()) {
    const fs::path& path = waiting.front();
    const std::string text = read_file(path);
    has_torch = has_torch || mentions(text, {"torch"});
    has_compiler = has_compiler ||
                   mentions(lower_case(text), {"compile", "dynamo", "inductor", "torch.export"});
    if ((has_torch && has_compiler) ||
        (path == script && mentions(text, {".compile", "import compile", "dynamo.optimize"}))) {
      return true;
    }
    for (const fs::path& module : modules_named_in(text)) {
      for (const fs::path& folder : {path.parent_path(), script.parent_path(), named_folder}) {
        for (const fs::path& file : {folder / module += ".py", folder / module / "__init__.py"}) {
          std::error_code ignored;
          if (fs::is_regular_file(file, ignored) && seen.insert(fs::canonical(file)).second) {
            waiting.push_back(file);
          }
        }
      }
    }
  }
  return false;
}

class Search {
 public:
  explicit Search(fs::path folder) : folder_(std::move(folder)) {}

  // Links come last, so that a file goes by its own name if it has one in the folder.
  ReplayFiles run() {
    for (links_ = {folder_}; !links_.empty(); links_.pop_front()) {
      visit(links_.front());
    }
    std::ranges::sort(found_.files, {}, &ReplayFile::path);
    return std::move(found_);
  }

 private:
  void visit(const fs::path& path) {
    try {
      if (fs::is_directory(path)) {
        visit_folder(path);
      } else if (!fs::exists(path)) {
        throw InputError(formatted("{}: this link leads nowhere", path.string()));
      } else if (is_to_be_checked(path) && is_new(path)) {
        found_.files.push_back({path, folder_});
      }
    } catch (const fs::filesystem_error& error) {
      found_.errors.emplace_back(path, formatted("{}: {}", path.string(), error.code().message()));
    } catch (const InputError& error) {
      found_.errors.emplace_back(path, error.what());
    }
  }

  // Hidden files are editors' and archivers' leavings.
  void visit_folder(const fs::path& folder) {
    if (!is_new(folder)) {
      return;
    }
    for (const fs::directory_entry& entry :
         std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
      const std::string name = entry.path().filename();
      if (name.starts_with('.') || name == "site-packages") {
        continue;
      }
      if (entry.is_symlink()) {
        links_.push_back(entry.path());
      } else {
        visit(entry.path());
      }
    }
  }

  bool is_new(const fs::path& path) { return seen_.insert(fs::canonical(path)).second; }

  // Of a finding, only its case or its reduced script is checked.
  bool is_to_be_checked(const fs::path& path) const {
    if (!is_script(path) && !is_named_as_case(path)) {
      return false;
    }
    if (!fs::is_regular_file(path)) {
      throw InputError(formatted("{}: this is no regular file", path.string()));
    }
    const bool in_finding = fs::exists(path.parent_path() / "finding.json");
    return is_script(path) ? (!in_finding || path.filename() == reduced_script_name) &&
                                 may_compile(path, folder_)
                           : !in_finding || (path.filename() != "original.yaml" &&
                                             path.filename() != contract_name);
  }

  fs::path folder_;
  std::deque<fs::path> links_;
  std::set<fs::path> seen_;
  ReplayFiles found_;
};

}  // namespace

ReplayFiles files_at(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    return {.files = {{path}}};
  }
  ReplayFiles found = Search(path).run();
  if (found.files.empty() && found.errors.empty()) {
    throw InputError(formatted(
        "{}: there is no .yaml file in this folder, and no script that compiles", path.string()));
  }
  return found;
}

}  // namespace skew
