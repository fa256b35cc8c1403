// `skew add`: a finding joins a regression corpus, with the verdicts that it has today.
#include <algorithm>
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "graph/case/version_range.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

struct Entry {
  fs::path file;
  Case test;
  std::vector<Subject> subjects;
  // By target: each version that was tried, with its verdict.
  std::map<std::string, std::vector<std::pair<std::string, Verdict>>> verdicts;
};

// "2.11.0" of "2.11.0+cu130".
std::string release_of(const std::string& version) {
  return version.substr(0, version.find_first_not_of("0123456789."));
}

// A version that was not tried is expected to do as the nearest older one, or else as the oldest.
std::vector<Expectation> expectations_for(const std::string& target,
                                          std::vector<std::pair<std::string, Verdict>> tried,
                                          const std::string& device) {
  std::ranges::stable_sort(tried, [](const auto& left, const auto& right) {
    return version_in_range(left.first, "<" + right.first);
  });
  const auto repeats = std::ranges::unique(tried, [](const auto& left, const auto& right) {
    return left.first == right.first || left.second == right.second;
  });
  tried.erase(repeats.begin(), repeats.end());
  std::vector<Expectation> expectations;
  for (size_t i = 0; i < tried.size(); ++i) {
    std::vector<std::string> bounds;
    if (i > 0) {
      bounds.push_back(">=" + tried[i].first);
    }
    if (i + 1 < tried.size()) {
      bounds.push_back("<" + tried[i + 1].first);
    }
    expectations.push_back({target, join(bounds, ", "), device, tried[i].second});
  }
  return expectations;
}

// Imports scripts, with one warm worker for each Python.
class Importers {
 public:
  Importers(const Subjects& subjects, fs::path corpus)
      : subjects_(subjects), corpus_(std::move(corpus)) {}

  // From the first target and version on which the script fails.
  Entry import(const fs::path& script) {
    const std::vector<Subject> choices = subjects_.for_scripts();
    for (const Subject& subject : choices) {
      const ScriptHost& host =
          hosts_.try_emplace(flags_of(subject.selection), subject, subjects_.script_arguments)
              .first->second;
      if (!runs_scripts(subject.selection)) {
        return {.test = host.trace(script), .subjects = choices};
      }
      if (const ScriptVerdict verdict = host.check(script); is_finding(verdict.outcome.verdict)) {
        Import found = host.import(script, verdict, ImportedData::light);
        if (!found.options.empty()) {
          throw InputError(
              formatted("{}: it fails only with options that a case file cannot hold, such as {}",
                        script.string(), one_line(found.options.begin()->first)));
        }
        if (found.backend) {
          write_file(corpus_ / found.backend->file_name, found.backend->source);
        }
        Subjects named = subjects_;
        named.targets = named.targets.empty() ? std::vector{found.target} : named.targets;
        return {.test = std::move(found.test), .subjects = named.for_cases()};
      }
    }
    throw InputError(
        formatted("{}: it does not fail, so nothing shows that a case has its bug; "
                  "`skew import` makes one all the same",
                  script.string()));
  }

 private:
  const Subjects& subjects_;
  fs::path corpus_;
  std::map<std::string, ScriptHost> hosts_;
};

Entry entry_for(const Subjects& subjects, Importers& importers, const fs::path& path,
                const fs::path& corpus, const std::string& name) {
  const fs::path source = fs::absolute(path / "").lexically_normal().parent_path();
  const std::string stem = fs::is_directory(source) ? source.filename() : source.stem();
  Entry entry = is_script(path)
                    ? importers.import(path)
                    : Entry{.test = load_case_at(path), .subjects = subjects.for_path(path)};
  entry.file = corpus / (name.empty() ? stem : name);
  entry.file += entry.file.extension() == ".yaml" ? "" : ".yaml";
  entry.test = on_selected_device(subjects.common.selection, std::move(entry.test));
  if (entry.test.device != subjects.common.selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), entry.test.device));
  }
  // Adding a case again brings its expectations up to date.
  if (std::error_code ignored; fs::exists(entry.file, ignored)) {
    Case there = load_case_at(entry.file);
    if (there.graph != entry.test.graph || there.inputs != entry.test.inputs ||
        there.calls != entry.test.calls) {
      throw InputError(
          formatted("{} holds another case; give another --name", entry.file.string()));
    }
    entry.test = std::move(there);
  }
  return entry;
}

// All entries that are wanted on one target and Python share a process.
void check_on(const Subject& subject, std::vector<Entry>& entries) {
  const auto is_same = [&](const Subject& other) {
    return flags_of(other.selection) == flags_of(subject.selection);
  };
  std::vector<Entry*> due;
  for (Entry& entry : entries) {
    if (std::erase_if(entry.subjects, is_same) > 0) {
      due.push_back(&entry);
    }
  }
  std::vector<Verdict> verdicts(due.size());
  std::string version;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    Checker checker(subject.with(selection));
    version = release_of(checker.facts().torch_version);
    checker.prepare(mapped(due, &Entry::test));
    for (size_t i = 0; i < due.size(); ++i) {
      if (!is_finding(verdicts[i])) {
        verdicts[i] = std::max(verdicts[i], checker.check(due[i]->test).verdict);
      }
    }
  }
  for (size_t i = 0; i < due.size(); ++i) {
    due[i]->verdicts[subject.selection.target].emplace_back(version, verdicts[i]);
  }
}

Exit add_here(const Subjects& subjects, const std::vector<std::string>& paths,
              const fs::path& corpus, const std::string& name) {
  Importers importers(subjects, corpus);
  std::vector<Entry> entries;
  for (const std::string& path : paths) {
    try {
      Entry entry = entry_for(subjects, importers, path, corpus, name);
      if (contains(mapped(entries, &Entry::file), entry.file)) {
        throw InputError(
            formatted("{}: an earlier one is {} already; add it by itself, with --name", path,
                      entry.file.string()));
      }
      entries.push_back(std::move(entry));
    } catch (const InputError& error) {
      std::cerr << error.what() << '\n';
    }
  }
  for (Entry& entry : entries) {
    while (!entry.subjects.empty()) {
      check_on(Subject(entry.subjects.front()), entries);
    }
    const std::string device = entry.test.device == "cpu" ? "" : entry.test.device;
    std::string summary;
    for (const auto& [target, tried] : entry.verdicts) {
      std::erase_if(entry.test.expectations,
                    [&wanted = target](const Expectation& old) { return old.target == wanted; });
      append(entry.test.expectations, expectations_for(target, tried, device));
      for (const auto& [version, verdict] : tried) {
        summary += formatted("  {}, PyTorch {}: {}\n", target, version, verdict_names[verdict]);
      }
    }
    save_case(entry.file, entry.test);
    std::cout << formatted("Added {}\n{}", entry.file.string(), summary);
  }
  return entries.size() == paths.size() ? Exit::fine : Exit::bad_input;
}

}  // namespace

Exit add_to_corpus_command(const Subjects& subjects, const std::vector<std::string>& paths,
                           const fs::path& corpus, const std::string& name) {
  if (!name.empty() && (paths.size() > 1 || contains(name, '/'))) {
    throw InputError("--name is one file's name, for one finding");
  }
  make_output_folder(corpus);
  return in_child([&] { return add_here(subjects, paths, corpus, name); });
}

}  // namespace skew
