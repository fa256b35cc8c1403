#include "targets/script/import.h"

#include <algorithm>
#include <cctype>

#include "base/algorithm.h"
#include "base/files.h"
#include "graph/case/edit.h"
#include "graph/case/options.h"
#include "graph/run/inputs.h"
#include "oracle/signature.h"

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

Case case_from(const UserScript& script, const Recording& recording, Tracing way, bool made_up) {
  Case test =
      case_of(recording.traces, {.dynamism = recording.last.dynamism, .made_up_data = made_up});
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

std::string module_name(const UserScript& script) {
  std::string name = script.path.stem().string();
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return "backend_of_" + name;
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
    for (const Tracing way : ways) {
      const Recording recording =
          record(host_, script_,
                 {verdict_.deciding.function, verdict_.outcome.call + 1, verdict_.settings}, way);
      if (way == ways.front()) {
        import_.notes = recording.notes;
        choose_target(recording, modules);
      }
      const size_t values = value_count(recording);
      const bool light = data_ == ImportedData::light || values > most_faithful_values;
      if (attempt(recording, way, light) ||
          (light && values <= 10 * most_faithful_values && attempt(recording, way, false))) {
        return import_;
      }
    }
    throw InputError(formatted("{}: cannot be imported, because of {}.\n{}", script_.path.string(),
                               blamed_construct(),
                               "`skew replay` and `skew bisect` work on the script itself."));
  }

 private:
  void choose_target(const Recording& recording, const std::filesystem::path& modules) {
    import_.target = backend_.empty() ? verdict_.deciding.backend : backend_;
    if (!backend_.empty() || !verdict_.deciding.own_backend) {
      return;
    }
    if (recording.backend_source.empty()) {
      throw InputError(formatted(
          "{}:{}: cannot find where the backend {} is defined; name it with --target module:name",
          script_.path.string(), verdict_.deciding.line, in_quotes(import_.target)));
    }
    import_.backend = {module_name(script_) + ".py", recording.backend_source};
    write_file(modules / import_.backend->file_name, import_.backend->source);
    import_.target = module_name(script_) + ":backend";
  }

  bool attempt(const Recording& recording, Tracing way, bool made_up) {
    try {
      import_.test = case_from(script_, recording, way, made_up);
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
    if (data_ == ImportedData::light && !verdict_.settings.gpu &&
        torch_row(import_.target).uses_inductor() && is_finding(verdict_.outcome.verdict) &&
        scrutiny_for(verdict_.outcome) == Scrutiny::layouts) {
      TorchTarget quick(host_, import_.target, Scrutiny::layouts);
      import_.outcome = check(quick, import_.test);
      if (does_the_same(import_.outcome, verdict_.outcome)) {
        return true;
      }
    }
    TorchTarget target(host_, import_.target);
    import_.outcome = check(target, import_.test);
    // A case that does without the script's other options needs no flags to be replayed.
    const Options others = active_among(verdict_.deciding.options);
    const bool needs_others = !others.empty() && !does_the_same(import_.outcome, verdict_.outcome);
    if (needs_others) {
      target.add_options(others);
      import_.outcome = check(target, import_.test);
    }
    first_outcome_ = first_outcome_.value_or(import_.outcome);
    const bool succeeded = does_the_same(import_.outcome, verdict_.outcome);
    import_.options = succeeded && needs_others ? others : Options();
    return succeeded;
  }

  std::string blamed_construct() const {
    if (!first_outcome_) {
      return obstacle_;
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
    if (!import_.notes.empty() || !obstacle_.empty()) {
      std::vector<std::string> constructs = import_.notes;
      if (!obstacle_.empty()) {
        constructs.push_back(obstacle_);
      }
      return formatted("{}: {}", join(constructs, ", or "), result);
    }
    const bool in_dynamo =
        is_finding(verdict_.outcome.verdict) &&
        check_script(host_, script_, {.backend = "eager", .gpu = verdict_.settings.gpu})
                .outcome.verdict == verdict_.outcome.verdict;
    return formatted("{}: {}",
                     in_dynamo
                         ? "a bug in Dynamo's own tracing of its Python code, which shows "
                           "with backend=\"eager\" too"
                         : "its Python spelling or its graph breaks, which a case does not keep",
                     result);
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
      formatted("{}: cannot be imported, because of {}", script.path.string(), obstacle));
}

}  // namespace skew
