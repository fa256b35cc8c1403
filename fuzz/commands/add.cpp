// `skew add`: a finding joins a regression corpus, with the verdicts that it has today.
#include <algorithm>
#include <iostream>

#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "graph/case/version_range.h"
#include "graph/yaml/case_edit.h"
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
  Files companions;
  std::string text;        // Of the file that the case was read from, if any.
  bool is_update = false;  // Whether that is `file` itself.
  bool is_about_error = false;
  bool fits_text = false;  // Whether that text, put in `file`, would give this case.
};

// Nothing is known of such a case, and as an expectation it would keep a corpus green for ever.
bool tells_nothing(Verdict verdict) {
  return verdict != Verdict::pass && verdict != Verdict::refused && !is_finding(verdict);
}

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
  explicit Importers(const Subjects& subjects) : subjects_(subjects) {}

  // From the first target and version on which the script fails. Nothing if that cannot be told.
  std::optional<Entry> import(const fs::path& script) {
    std::optional<Outcome> undecided;
    const std::vector<Subject> choices = subjects_.for_scripts();
    for (const Subject& subject : choices) {
      const ScriptHost& host = hosts_
                                   .try_emplace(flags_of(subject.selection), subject.selection,
                                                subjects_.script_arguments)
                                   .first->second;
      if (!subject.selection.descriptor().runs_scripts) {
        return Entry{.test = host.trace(script).test, .subjects = choices};
      }
      const ScriptVerdict verdict = host.check(script);
      if (is_finding(verdict.outcome.verdict)) {
        Import found = host.import(script, verdict, ImportedData::light);
        if (!found.options.empty()) {
          throw InputError(
              formatted("{}: it fails only with options that a case file cannot hold, such as {}",
                        script.string(), one_line(found.options.begin()->first)));
        }
        if (!found.prelude.source.empty()) {
          throw InputError(formatted(
              "{}: it fails only with what it changes in PyTorch, which a corpus cannot hold",
              script.string()));
        }
        Subjects named = subjects_;
        named.targets = named.targets.empty() ? std::vector{found.target} : named.targets;
        return Entry{.test = std::move(found.test),
                     .subjects = named.for_cases(),
                     .companions = found.companions};
      }
      if (verdict.outcome.verdict == Verdict::skipped && verdict.deciding.backend.empty()) {
        throw InputError(formatted("{}: {}", script.string(), verdict.outcome.cause));
      }
      undecided = verdict.outcome.verdict == Verdict::pass ? undecided : verdict.outcome;
    }
    if (undecided) {
      std::cerr << formatted("{} could not be judged: {}\n", script.string(),
                             verdict_with_cause(*undecided));
      return std::nullopt;
    }
    throw InputError(
        formatted("{}: it does not fail, so nothing shows that a case has its bug; "
                  "`skew import` makes one all the same",
                  script.string()));
  }

 private:
  const Subjects& subjects_;
  std::map<std::string, ScriptHost> hosts_;
};

Entry entry_at(const Subjects& subjects, const fs::path& path) {
  Entry entry{.test = load_case_at(path), .subjects = subjects.for_path(path)};
  entry.text = without_checksums(read_file(fs::is_directory(path) ? path / "case.yaml" : path));
  entry.fits_text = entry.text.find(".tensors") == std::string::npos;
  return entry;
}

bool is_same_program(const Case& one, Case other) {
  std::tie(other.title, other.device, other.expectations) =
      std::tie(one.title, one.device, one.expectations);
  return one == other;
}

// Its text, with its comments. What must lie beside it joins its companions.
std::string text_for(Entry& entry) {
  if (const std::optional<std::string> edited =
          entry.fits_text ? with_expectations(entry.text, entry.test.expectations) : std::nullopt) {
    return *edited;
  }
  const std::string comments = comments_in(entry.text);
  if (contains(comments, '\0')) {
    throw InputError(formatted("{}: the case's comments can be kept only if it is saved as UTF-8",
                               entry.file.string()));
  }
  return comments + to_yaml(entry.test, entry.file, entry.companions);
}

void claim_companions(const Entry& entry) {
  for (const auto& [name, bytes] : entry.companions) {
    claim_vacant(entry.file.parent_path() / name, bytes);
  }
}

void place(Entry& entry, const Subjects& subjects, const fs::path& path, const fs::path& corpus,
           const std::string& name) {
  const fs::path source = fs::absolute(path / "").lexically_normal().parent_path();
  const std::string stem = fs::is_directory(source) ? source.filename() : source.stem();
  entry.file = corpus / (name.empty() ? stem : name);
  entry.file += entry.file.extension() == ".yaml" ? "" : ".yaml";
  const std::string device = entry.test.device;
  entry.test = on_selected_device(subjects.common.selection, std::move(entry.test));
  entry.fits_text = entry.fits_text && entry.test.device == device;
  if (entry.test.device != subjects.common.selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), entry.test.device));
  }
  // Adding a case again brings its expectations up to date.
  if (is_there(entry.file)) {
    Case there = load_case_at(entry.file);
    if (!is_same_program(there, entry.test)) {
      throw InputError(
          formatted("{} holds another case; give another --name", entry.file.string()));
    }
    entry.test = std::move(there);
    entry.text = without_checksums(read_file(entry.file));
    entry.is_update = entry.fits_text = true;
  }
  entry.is_about_error = is_about_an_error(entry.test, path);
  claim_companions(entry);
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
  const std::vector<Case> cases = mapped(
      due, [&](const Entry* entry) { return on_selected_device(subject.selection, entry->test); });
  std::vector<Verdict> verdicts(due.size());
  std::string version;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    Checker checker(selection);
    version = release_of(checker.facts().torch_version);
    checker.prepare(cases);
    for (size_t i = 0; i < due.size(); ++i) {
      if (!is_finding(verdicts[i])) {
        const Outcome seen = checker.facts().is_switched_off ? Outcome{.verdict = Verdict::skipped}
                                                             : checker.check(cases[i]);
        verdicts[i] =
            std::max(verdicts[i], (due[i]->is_about_error ? seen : settled(seen)).verdict);
      }
    }
  }
  for (size_t i = 0; i < due.size(); ++i) {
    due[i]->verdicts[subject.selection.target].emplace_back(version, verdicts[i]);
  }
}

// A link in the corpus stays one, and an updated file keeps its permissions.
void save(Entry& entry) {
  const std::string text = text_for(entry);
  claim_companions(entry);
  for (const auto& [name, bytes] : entry.companions) {
    write_file(entry.file.parent_path() / name, bytes);
  }
  if (!entry.is_update) {
    claim_vacant(entry.file, text);
    write_file(entry.file, text);
    return;
  }
  const fs::path file = fs::canonical(entry.file);
  const fs::perms permissions = fs::status(file).permissions();
  write_file(file, text);
  fs::permissions(file, permissions);
}

// What is expected of other versions stays.
void update_expectations(Case& test, const std::string& target, const std::string& device,
                         const std::vector<std::pair<std::string, Verdict>>& tried) {
  std::vector<Expectation>& expected = test.expectations;
  const auto is_own = [&](const Expectation& old) {
    return old.target == target && (old.device.empty() ? test.device : old.device) == device;
  };
  // The first that applies counts, and one that names no device applies to all.
  const std::string named_device = device == "cpu" ? "" : device;
  if (std::ranges::none_of(expected,
                           [&](const auto& old) { return is_own(old) && !old.torch.empty(); })) {
    std::erase_if(expected, is_own);
    const std::vector<Expectation> found = expectations_for(target, tried, named_device);
    expected.insert(named_device.empty()
                        ? expected.end()
                        : std::ranges::find(expected, target, &Expectation::target),
                    found.begin(), found.end());
    return;
  }
  for (const auto& [version, verdict] : tried) {
    const auto old = std::ranges::find_if(expected, [&, &wanted = version](const Expectation& one) {
      return is_own(one) && version_in_range(wanted, one.torch);
    });
    if (old != expected.end() && old->torch == version) {
      old->verdict = verdict;
    } else if ((old == expected.end() ? Verdict::pass : old->verdict) != verdict) {
      expected.insert(std::ranges::find_if(expected, is_own),
                      {target, version, named_device, verdict});
    }
  }
}

// Returns whether every verdict could become an expectation.
bool record(Entry& entry, const std::string& device) {
  std::string summary;
  size_t recorded = 0;
  for (const auto& [target, tried] : entry.verdicts) {
    for (const auto& [version, verdict] : tried) {
      summary += formatted("  {}, PyTorch {}: {}{}\n", target, version, verdict_names[verdict],
                           tells_nothing(verdict) ? ", which is nothing to expect" : "");
    }
    if (std::ranges::none_of(tried, [](const auto& one) { return tells_nothing(one.second); })) {
      update_expectations(entry.test, target, device, tried);
      ++recorded;
    }
  }
  if (recorded > 0) {
    save(entry);
  }
  std::cout << formatted("{} {}\n{}", recorded > 0 ? "Added" : "Could not judge, and did not write",
                         entry.file.string(), summary);
  return recorded == entry.verdicts.size();
}

Exit add_here(const Subjects& subjects, const std::vector<std::string>& paths,
              const fs::path& corpus, const std::string& name) {
  Importers importers(subjects);
  std::vector<Entry> entries;
  bool has_error = false;
  bool is_decided = true;
  const auto attempt = [&](const auto& step) {
    try {
      is_decided = step() && is_decided;
    } catch (const InputError& error) {
      std::cerr << error.what() << '\n';
      has_error = true;
    }
  };
  for (const std::string& path : paths) {
    attempt([&] {
      std::optional<Entry> entry =
          is_script(path) ? importers.import(path) : entry_at(subjects, path);
      if (!entry) {
        return false;
      }
      place(*entry, subjects, path, corpus, name);
      if (contains(mapped(entries, &Entry::file), entry->file)) {
        throw InputError(
            formatted("{}: an earlier one is {} already; add it by itself, with --name", path,
                      entry->file.string()));
      }
      entries.push_back(std::move(*entry));
      return true;
    });
  }
  for (Entry& entry : entries) {
    while (!entry.subjects.empty()) {
      check_on(Subject(entry.subjects.front()), entries);
    }
    attempt([&] { return record(entry, subjects.common.selection.device); });
  }
  if (has_error) {
    return Exit::bad_input;
  }
  return is_decided ? Exit::fine : Exit::undecided;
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
