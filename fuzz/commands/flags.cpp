#include "fuzz/commands/flags.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <sched.h>

#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/commands/flag_values.h"
#include "fuzz/commands/option_flag.h"
#include "generator/profile.h"
#include "generator/wanted.h"

namespace skew {
namespace {

using Text = const std::string&;

void add_once(std::vector<std::string>& values, Text value) {
  if (!contains(values, value)) {
    values.push_back(value);
  }
}

uint64_t parse_positive(Text text) {
  const uint64_t count = parse_count(text);
  if (count == 0) {
    throw InputError("it must be at least 1");
  }
  return count;
}

constexpr auto table = std::to_array<Flag>({
    {"--target", "NAME",
     "What to test; see `skew list targets` (default: builtin, or a script's own)",
     [](Flags& flags, Text text) { add_once(flags.subjects.targets, text); }, true},
    {"--python", "PATH", "The Python whose PyTorch is tested (default: skew's own)",
     [](Flags& flags, Text text) { add_once(flags.subjects.pythons, text); }, true},
    {"--backend", "interp|llvm|cuda", "Use only this back end of the built-in compiler",
     [](Flags& flags, Text text) { select_backend(flags.subjects.common.selection, text); }},
    {"--device", "cpu|cuda[:N,...]", "Where tensors live (default: cpu)",
     [](Flags& flags, Text text) {
       Selection trial;
       select_device(trial, text);
       add_once(flags.devices, text);
     },
     true},
    {"--fault", "NAME", "Plant a bug in the built-in compiler; see `skew list faults`",
     [](Flags& flags, Text text) { plant_fault(flags.subjects.common.selection, text); }, true},
    {"--option", "NAME=VALUE",
     "Set an option over each case's own, also one that a case file may not hold",
     [](Flags& flags, Text text) { add_option(text, flags.subjects.common.selection.options); },
     true},
    {"--prelude", "FILE.py",
     "Python to run before anything is compiled, such as a patch of PyTorch",
     [](Flags& flags, Text text) {
       flags.subjects.common.selection.prelude = {text, read_file(text)};
     }},
    {"--contract", "FILE.yaml", "What the target promises and takes; only that is tested",
     [](Flags& flags, Text text) {
       constexpr size_t most_bytes = size_t{1} << 20U;
       flags.subjects.common.selection.contract_file = {text, read_file(text, most_bytes)};
     }},
    {"--timeout", "TIME", "What counts as a hang (default: 20s; for PyTorch targets or a GPU, 2m)",
     [](Flags& flags, Text text) {
       flags.subjects.common.selection.timeout_seconds = parse_duration(text);
     }},
    {"--sanitize", "", "Run the built-in compiler under ASan and UBSan",
     [](Flags& flags, Text text) { flags.sanitize = text == "true"; }},
    {"--engine", "random|coverage|libfuzzer",
     "Follow the coverage of PyTorch's compiler, or with libfuzzer of the built-in one (default: "
     "random)",
     [](Flags& flags, Text text) { flags.campaign.engine = engine_names.parse(text); }},
    {"--seed", "N", "The same seed gives the same cases (default: a random one)",
     [](Flags& flags, Text text) { flags.campaign.seed = parse_count(text); }},
    {"--profile", "NAME|FILE", "What to generate; see `skew list profiles`",
     [](Flags& flags, Text text) {
       load_profile(text);
       add_once(flags.profiles, text);
     },
     true},
    {"--op", "NAME", "Put this operator in every case (the default profile is then `operator`)",
     [](Flags& flags, Text text) {
       add_once(flags.campaign.operators, WantedOperator(text, default_menu()).name);
     },
     true},
    {"--baseline", "PYTHON|TARGET",
     "Report only what does not fail there too. It gets no --prelude and no --fault",
     [](Flags& flags, Text text) { flags.subjects.baseline = text; }},
    {"--corpus", "PATH",
     "Cases, or a script whose model is cut into some, to mutate and splice. Under libFuzzer, its "
     "own corpus (default: corpus in --out, or "
     "else skew-out/corpus)",
     [](Flags& flags, Text text) { flags.campaign.corpus = text; }},
    {"--time", "TIME", "Stop after this wall time, as in 45s, 10m or 8h (default: at Ctrl-C)",
     [](Flags& flags, Text text) { flags.campaign.seconds = parse_duration(text); }},
    {"--cases", "N", "Stop when the whole campaign has checked this many",
     [](Flags& flags, Text text) { flags.campaign.cases = parse_count(text); }},
    {"--count", "N", "How many (default: 10)",
     [](Flags& flags, Text text) { flags.campaign.cases = parse_count(text); }},
    {"--max-findings", "N", "Stop at this many new or regressed findings",
     [](Flags& flags, Text text) { flags.campaign.most_findings = parse_positive(text); }},
    {"--max-memory", "SIZE", "Replace a worker that holds more, with its children (default: 8GB)",
     [](Flags& flags, Text text) { flags.campaign.most_memory = parse_bytes(text); }},
    {"--max-disk", "SIZE",
     "Stop, with exit code 4, when the campaign's folder holds more (default: 10GB)",
     [](Flags& flags, Text text) { flags.campaign.most_disk = parse_bytes(text); }},
    {"--jobs", "N", "Workers (default: one for each core)",
     [](Flags& flags, Text text) {
       flags.jobs = parse_count(text);
       if (flags.jobs == 0U || flags.jobs > lane_count) {
         throw InputError(formatted("there must be from 1 to {} jobs", lane_count));
       }
     }},
    {"--shard", "I/N", "Check only part I, from 0, of N",
     [](Flags& flags, Text text) { flags.campaign.shard = parse_shard(text); }},
    {"--out", "DIR",
     "The campaign's folder; one that exists is resumed (default: one in skew-out/)",
     [](Flags& flags, Text text) { flags.campaign.folder = text; }},
    {"--history", "DIR", "Remember findings here, to tell new ones from known, fixed and regressed",
     [](Flags& flags, Text text) {
       flags.campaign.policy.history =
           text.empty() ? "" : std::filesystem::absolute(text).lexically_normal();
     }},
    {"--fail-on", "low|medium|high", "The least severity that gives exit code 1 (default: medium)",
     [](Flags& flags, Text text) { flags.fail_on = severity_names.parse(text); }},
});

}  // namespace

Subjects Flags::subjects_on(const std::string& device) const {
  Subjects chosen = subjects;
  Selection& selection = chosen.common.selection;
  const char* usual = selection.backend == "cuda" ? "cuda" : "cpu";
  select_device(selection, device.empty() ? usual : device);
  return chosen;
}

Plan Flags::plan() const {
  Plan plan{campaign};
  plan.common.jobs = jobs.value_or(std::min(available_cores(), lane_count));
  plan.common.policy.fail_on = fail_on.value_or(Severity::medium);
  const std::string usual = campaign.operators.empty() ? campaign.profile : "operator";
  for (const std::string& device : devices.empty() ? std::vector<std::string>(1) : devices) {
    for (const Subject& subject : subjects_on(device).for_cases()) {
      for (const std::string& profile : profiles.empty() ? std::vector{usual} : profiles) {
        plan.parts.push_back({subject, profile});
      }
    }
  }
  plan.common.subject = plan.parts.front().subject;
  plan.common.profile = plan.parts.front().profile;
  return plan;
}

const Flag& flag_named(std::string_view name) {
  const auto* flag = std::ranges::find(table, name, &Flag::name);
  if (flag == table.end()) {
    throw std::logic_error(formatted("there is no flag {}", name));
  }
  return *flag;
}

size_t available_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace skew
