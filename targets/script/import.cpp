#include "targets/script/import.h"

#include <algorithm>
#include <cctype>

#include "base/algorithm.h"
#include "base/files.h"
#include "graph/case/edit.h"
#include "graph/case/options.h"
#include "graph/run/inputs.h"
#include "oracle/signature.h"
#include "targets/script/source.h"

namespace skew {
namespace {

constexpr std::array ways{Tracing::symbolic, Tracing::literal, Tracing::decomposed};
constexpr size_t most_calls = 16;
// Each explicit value is a literal in the program that the worker runs.
constexpr size_t most_faithful_values = 500'000;

// The calls of one compiled function, from a run in which nothing is compiled.
struct Recording {
  std::vector<Trace> traces;
  ScriptCall last;
  std::string backend_source;
  std::vector<std::string> notes;
  std::vector<std::string> left_out;  // Of what the script does, as "what: why".
};

struct Wanted {
  std::optional<size_t> function;  // Else the first that is called.
  size_t calls = most_calls;
  RunSettings settings;
  bool sees_the_end = false;  // It looks at what the script does after those calls.
};

std::vector<std::string> rest_of(ScriptRun& run, bool is_halted) {
  if (is_halted && run.next_call()) {
    return {formatted("the rest of the script: only {} calls are traced", most_calls)};
  }
  const ScriptEnding& ending = run.ending();
  std::vector<std::string> rest = ending.unchecked;
  if (!ending.death.empty() || !ending.complaints.empty()) {
    rest.push_back("the rest of the script: " +
                   (ending.death.empty() ? to_text(ending.complaints.front()) : ending.death));
  }
  return rest;
}

Recording record(const TorchTarget& host, const UserScript& script, Wanted wanted, Tracing way) {
  wanted.settings.compiles = false;
  wanted.settings.offer_gpu = false;
  wanted.settings.backward.clear();
  wanted.settings.timeout_seconds = host.settings().timeout_seconds;
  ScriptRun run(host.worker(), script, wanted.settings);
  Recording recording;
  for (size_t count = 0; count < wanted.calls;) {
    const std::optional<ScriptCall> call = run.next_call();
    if (!call) {
      break;
    }
    wanted.function = wanted.function.value_or(call->function);
    if (call->function != wanted.function) {
      recording.left_out.push_back(
          formatted("what line {} compiles: only the first function is traced", call->line));
    }
    if (call->function != wanted.function || ++count + most_calls <= wanted.calls) {
      continue;
    }
    recording.traces.push_back(run.trace(way, most_input_bytes));
    recording.last = *call;
    if (call->own_backend && wanted.settings.backend.empty() && recording.backend_source.empty()) {
      recording.backend_source = run.backend_source();
    }
  }
  if (recording.traces.empty()) {
    const ScriptEnding& ending = run.ending();
    if (const std::optional<std::string> wish = wish_for_gpu(ending)) {
      throw InputError(formatted("{}: the script needs a GPU ({})", script.path.string(), *wish));
    }
    if (!ending.unchecked.empty()) {
      throw InputError(
          formatted("{}: cannot trace {}", script.path.string(), ending.unchecked.front()));
    }
    explain_idleness(script, ending);
  }
  if (wanted.sees_the_end) {
    append(recording.left_out, rest_of(run, recording.traces.size() == wanted.calls));
  }
  const Trace deciding = recording.traces.back();
  recording.notes = deciding.notes;
  append(recording.notes, recording.last.notes);
  if (std::erase_if(recording.traces,
                    [&](const Trace& trace) { return !same_program(trace, deciding); }) > 0) {
    recording.notes.emplace_back("Python control flow that runs other operators from call to call");
    recording.left_out.emplace_back("some calls: they run other operators than the last");
  }
  return recording;
}

size_t value_count(const Recording& recording) {
  size_t count = 0;
  for (const Trace& trace : recording.traces) {
    for (const TracedInput& input : trace.inputs) {
      count += input.before.count();
    }
  }
  return count;
}

Case case_from(const UserScript& script, const Recording& recording, Tracing way, bool made_up,
               std::vector<Traced>* traced = nullptr) {
  Case test =
      case_of(recording.traces, {.dynamism = recording.last.dynamism, .made_up_data = made_up});
  for (size_t i = 0; traced != nullptr && i < test.graph.nodes.size(); ++i) {
    traced->push_back({test.graph.nodes[i], recording.traces.back().lines[i].place});
  }
  test.title = one_line(script.path.filename().string());
  test.options.merge(inert_among(recording.last.options));
  test.device = recording.traces.back().on_gpu ? "cuda" : "cpu";
  if (way == Tracing::decomposed) {
    remove_dead_nodes(test.graph);
    remove_unused_inputs(test);
  }
  return test;
}

// A message names the program's variables and sizes, which the trace has changed.
bool does_the_same(const Outcome& imported, const Outcome& original) {
  if (!is_finding(original.verdict)) {
    return !is_finding(imported.verdict);
  }
  return imported.verdict == original.verdict &&
         (!symptom_is_signature(original) || imported.frame == original.frame ||
          normalised_message(imported.cause) == normalised_message(original.cause));
}

std::string module_name(std::string_view role, const UserScript& script) {
  std::string name = script.path.stem().string();
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return formatted("{}_of_{}", role, name);
}

class Importer {
 public:
  Importer(const TorchTarget& host, const UserScript& script, std::string backend,
           const ScriptVerdict& verdict, ImportedData data)
      : host_(host),
        script_(script),
        backend_(std::move(backend)),
        verdict_(verdict),
        data_(data) {}

  Import run(const std::filesystem::path& modules) {
    import_.host = std::make_shared<TorchTarget>(host_, "eager");
    for (const Tracing way : ways) {
      const Recording recording =
          record(host_, script_,
                 {verdict_.deciding.function, verdict_.outcome.call + 1, verdict_.settings}, way);
      if (way == ways.front()) {
        import_.notes = recording.notes;
        choose_target(recording, modules);
      }
      if (attempt(recording, way) ||
          (way == ways.front() && take_prelude() && attempt(recording, way))) {
        return import_;
      }
    }
    throw NotImportable(
        formatted("{}: cannot be imported: {}.\n`skew reduce` reduces the script itself.",
                  script_.path.string(), what_was_seen()));
  }

 private:
  void choose_target(const Recording& recording, const std::filesystem::path& modules) {
    import_.target = backend_.empty() ? verdict_.deciding.backend : backend_;
    if (!backend_.empty() || !verdict_.deciding.own_backend) {
      return;
    }
    if (recording.backend_source.empty()) {
      throw NotImportable(formatted(
          "{}:{}: cannot find where the backend {} is defined; name it with --target module:name",
          script_.path.string(), verdict_.deciding.line, in_quotes(import_.target)));
    }
    const std::string name = module_name("backend", script_);
    import_.companions[name + ".py"] = recording.backend_source;
    write_file(modules / (name + ".py"), recording.backend_source);
    import_.target = name + ":backend";
  }

  // It gets a worker of its own, since scripts must not start from a PyTorch that is changed.
  bool take_prelude() {
    TorchSettings settings = host_.settings();
    const std::string changes = prelude_of(host_.worker(), script_, verdict_.deciding.line);
    if (changes.empty() || !first_outcome_) {
      return false;
    }
    settings.prelude += changes;
    auto changed = std::make_shared<TorchTarget>(settings);
    try {
      changed->worker().torch_version();
    } catch (const InputError&) {
      return false;
    }
    import_.host = std::move(changed);
    import_.prelude = {module_name("prelude", script_) + ".py", settings.prelude};
    import_.companions[import_.prelude.file_name] = settings.prelude;
    tried_.clear();
    return true;
  }

  bool attempt(const Recording& recording, Tracing way) {
    const size_t values = value_count(recording);
    const bool light = data_ != ImportedData::faithful || values > most_faithful_values;
    const bool is_sparing = data_ == ImportedData::small && !verdict_.settings.piece;
    return attempt(recording, way, light) ||
           (light && values <= (is_sparing ? 1 : 10) * most_faithful_values &&
            attempt(recording, way, false));
  }

  bool attempt(const Recording& recording, Tracing way, bool made_up) {
    try {
      import_.traced.clear();
      import_.test = case_from(script_, recording, way, made_up, &import_.traced);
    } catch (const InputError& error) {
      obstacle_ = obstacle_.empty() ? error.what() : obstacle_;
      return false;
    }
    import_.test = with_options(import_.test, inert_among(verdict_.deciding.options));
    for (Call& call : import_.test.calls) {
      call.backward = !verdict_.settings.backward.empty() && call.grad;
    }
    if (contains(tried_, import_.test)) {
      return false;
    }
    tried_.push_back(import_.test);
    // A reduction ends with a check of its own on the whole target.
    if (data_ != ImportedData::faithful && !verdict_.settings.gpu &&
        torch_row(import_.target).uses_inductor() && is_finding(verdict_.outcome.verdict) &&
        scrutiny_for(verdict_.outcome) == Scrutiny::layouts) {
      TorchTarget quick(*import_.host, import_.target, Scrutiny::layouts);
      import_.outcome = check(quick, import_.test);
      if (does_the_same(import_.outcome, verdict_.outcome)) {
        return true;
      }
    }
    TorchTarget target(*import_.host, import_.target);
    import_.outcome = check(target, import_.test);
    // A case that does without the script's other options needs no flags to be replayed.
    const Options others = active_among(verdict_.deciding.options);
    const bool needs_others = !others.empty() && !does_the_same(import_.outcome, verdict_.outcome);
    if (needs_others) {
      TorchSettings settings = target.settings();
      settings.options.insert(others.begin(), others.end());
      TorchTarget with_others(target, settings, torch_row(import_.target), Scrutiny::full);
      import_.outcome = check(with_others, import_.test);
    }
    first_outcome_ = first_outcome_.value_or(import_.outcome);
    const bool succeeded = does_the_same(import_.outcome, verdict_.outcome);
    import_.options = succeeded && needs_others ? others : Options();
    return succeeded;
  }

  std::string what_was_seen() const {
    if (!first_outcome_) {
      return "a case cannot hold " + obstacle_;
    }
    const auto told = [&](const Outcome& outcome) {
      return first_outcome_->verdict == verdict_.outcome.verdict
                 ? formatted("{} ({})", verdict_names[outcome.verdict],
                             one_line(first_line(trimmed(outcome.cause))))
                 : std::string(verdict_names[outcome.verdict]);
    };
    const std::string result =
        formatted("the script's verdict is {}, and that of the operators it runs is {}",
                  told(verdict_.outcome), told(*first_outcome_));
    return import_.notes.empty() ? result
                                 : formatted("{}. A case has only the effect of {}", result,
                                             join(import_.notes, ", and of "));
  }

  const TorchTarget& host_;
  const UserScript& script_;
  std::string backend_;
  const ScriptVerdict& verdict_;
  ImportedData data_;
  Import import_;
  std::vector<Case> tried_;
  std::string obstacle_;
  std::optional<Outcome> first_outcome_;
};

}  // namespace

const Traced* Import::traced_as(const Node& node) const {
  const auto has_its_name = [&](const Traced& other) {
    return !node.results.empty() && contains(other.node.results, node.results.front());
  };
  auto found = std::ranges::find_if(traced, has_its_name);
  if (found == traced.end()) {
    found = std::ranges::find(traced, node.op, [](const Traced& other) { return other.node.op; });
  }
  return found == traced.end() ? nullptr : &*found;
}

Import import_script(const TorchTarget& host, const UserScript& script, const std::string& backend,
                     const ScriptVerdict& verdict, ImportedData data,
                     const std::filesystem::path& modules) {
  return Importer(host, script, backend, verdict, data).run(modules);
}

TracedScript trace_script(const TorchTarget& host, const UserScript& script) {
  read_file(script.path);  // For its error, if the file cannot be read.
  std::string obstacle;
  for (const Tracing way : ways) {
    Recording recording = record(
        host, script, {.settings = {.gpu = host.settings().uses_gpu}, .sees_the_end = true}, way);
    try {
      sort_unique(recording.left_out);
      return {case_from(script, recording, way, value_count(recording) > most_faithful_values),
              recording.left_out};
    } catch (const InputError& error) {
      obstacle = obstacle.empty() ? error.what() : obstacle;
    }
  }
  throw InputError(
      formatted("{}: cannot be imported: a case cannot hold {}", script.path.string(), obstacle));
}

}  // namespace skew
