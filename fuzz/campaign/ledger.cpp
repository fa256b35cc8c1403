#include "fuzz/campaign/ledger.h"

#include <algorithm>
#include <cerrno>
#include <random>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzz/version.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"

namespace skew {
namespace {

double cpu_seconds_used() {
  double seconds = 0;
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
    }
  }
  return seconds;
}

std::map<std::string, std::string> settings_of(const Campaign& campaign, const CaseSource& source) {
  const Selection& selection = campaign.subject.selection;
  return {{"target", selection.target},
          {"engine",
           campaign.engine == Engine::random ? "" : std::string(engine_names[campaign.engine])},
          {"profile", source.profile_label()},
          {"corpus", source.corpus_label()},
          {"device", selection.device},
          {"backend",
           selection.backend ? std::string(compiler::backend_names[*selection.backend]) : ""},
          {"fault", join(selection.faults, ",")},
          {"shard", formatted("{}/{}", campaign.shard.index, campaign.shard.count)}};
}

void check_resumable(const Campaign& campaign, const CaseSource& source, const Summary& stored) {
  const auto differs = [&](const std::string& flag, const std::string& was) {
    return InputError(
        formatted("{} holds a campaign {}; give the same to resume it, or another --out",
                  campaign.folder.string(),
                  was.empty() ? "without --" + flag : formatted("with --{} {}", flag, was)));
  };
  if (campaign.seed && *campaign.seed != stored.seed) {
    throw differs("seed", std::to_string(stored.seed));
  }
  for (const auto& [flag, value] : settings_of(campaign, source)) {
    const auto found = stored.settings.find(flag);
    if (const std::string was = found == stored.settings.end() ? "" : found->second; was != value) {
      throw differs(flag, was);
    }
  }
  if (stored.lanes.size() != lane_count || stored.steering.size() != lane_count) {
    throw InputError(
        formatted("{}: its summary has {} lanes, not {}", campaign.folder.string(),
                  stored.lanes.size() == lane_count ? stored.steering.size() : stored.lanes.size(),
                  lane_count));
  }
}

}  // namespace

Ledger::Lock::Lock(const std::filesystem::path& folder) {
  make_output_folder(folder);
  file_ = open((folder / ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  // Some shared filesystems have no locks at all; only a lock that is held stops the campaign.
  if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(file_);
    throw InputError(formatted("another campaign is running in {}", folder.string()));
  }
}

Ledger::Lock::~Lock() {
  close(file_);
}

Ledger::Ledger(const Campaign& campaign, StatusLine& status)
    : folder_(campaign.folder),
      most_findings_(campaign.most_findings),
      status_(status),
      source_(campaign.subject.selection, campaign.profile,
              campaign.engine == Engine::random ? campaign.corpus : std::filesystem::path()),
      lock_(folder_),
      cpu_when_saved_(cpu_seconds_used()) {
  // A run that never got to check a case, for want of the right --python say, binds nothing.
  std::optional<Summary> stored = read_summary(folder_);
  if (stored && (stored->cases > 0 || !stored->findings.empty())) {
    check_resumable(campaign, source_, *stored);
    summary_ = std::move(*stored);
    for (size_t lane = 0; lane < lane_count; ++lane) {
      source_.lane_of(lane).restore(summary_.steering[lane]);
    }
  } else {
    summary_ = {.seed = campaign.seed ? *campaign.seed : std::random_device()(),
                .settings = settings_of(campaign, source_),
                .lanes = std::vector<uint64_t>(lane_count)};
  }
  std::filesystem::create_directories(folder_ / "findings");
  save();
}

void Ledger::note(const TargetFacts& facts) {
  if (std::exchange(noted_, true)) {
    return;
  }
  if (const std::string& was = summary_.versions["torch"];
      !was.empty() && was != facts.torch_version) {
    throw InputError(formatted("{} holds a campaign on PyTorch {}, not {}; give another --out",
                               folder_.string(), was, facts.torch_version));
  }
  summary_.versions = versions_of(facts);
  for (const std::string& warning : facts.warnings) {
    status_.say("Warning: " + warning);
  }
}

void Ledger::count(const CaseReport& report) {
  summary_.screened += report.screened;
  ++summary_.cases;
  ++summary_.lanes[report.number % lane_count];
  report.teach(source_);
  if (report.outcome.verdict == Verdict::inconclusive) {
    ++summary_.inconclusive;
  } else if (report.outcome.verdict == Verdict::refused) {
    ++summary_.refusals[normalised_message(report.outcome.cause)];
  }
  const auto add = [](Counts& counts, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      ++counts[name];
    }
  };
  add(summary_.checked_by, report.checked_by);
  add(summary_.features, report.features);
  add(summary_.operators, report.operators);
  for (const DType dtype : report.dtypes) {
    ++summary_.dtypes[std::string(dtype_names[dtype])];
  }
}

void Ledger::count_sighting(Finding& finding) {
  ++finding.count;
  recounted_.insert(finding.id);
}

bool Ledger::file_repeat(const Outcome& outcome) {
  const auto known = std::ranges::find(summary_.findings, symptom_of(outcome), &Finding::symptom);
  const bool repeat =
      symptom_is_signature(outcome) && known != summary_.findings.end() && known->reduced;
  if (repeat) {
    count_sighting(*known);
  }
  return repeat;
}

void Ledger::file(const Dossier& dossier) {
  std::vector<Finding>& findings = summary_.findings;
  Finding finding = dossier.finding;
  auto known = std::ranges::find(findings, finding.signature, &Finding::signature);
  // A case that is only partly reduced has no true signature, so it is matched by its symptom.
  if (known == findings.end()) {
    known = std::ranges::find_if(findings, [&](const Finding& other) {
      return other.symptom == finding.symptom && (!other.reduced || !finding.reduced);
    });
  }
  if (known == findings.end()) {
    finding.first_case = summary_.cases + 1;
    write_finding(folder_ / "findings" / finding.id, finding, dossier.attachments);
    last_discovery_ = Clock::now();
    status_.say(formatted("Found after {}: {} ({})", counted(finding.first_case, "case"),
                          finding.title, counted(finding.ops.size(), "node")));
    findings.push_back(std::move(finding));
    return;
  }
  count_sighting(*known);
  if (finding.reduced && !dossier.attachments.empty() &&
      (!known->reduced || finding.ops.size() < known->ops.size())) {
    finding.id = known->id;
    finding.count = known->count;
    finding.first_case = known->first_case;
    *known = std::move(finding);
    write_finding(folder_ / "findings" / known->id, *known, dossier.attachments);
  }
}

// What the worker saw is kept in a comment, since a sanitizer's report may never come again.
void Ledger::keep_case(const char* kind, uint64_t& count, const CaseReport& suspect,
                       const std::string& case_text) const {
  constexpr uint64_t most_kept = 100;
  if (++count <= most_kept && !case_text.empty()) {
    std::filesystem::create_directories(folder_ / kind);
    const std::string& seen = suspect.outcome.cause;
    const auto comment = [](std::string_view line) { return formatted("# {}\n", one_line(line)); };
    write_file(folder_ / kind / formatted("case-{}.yaml", suspect.number),
               case_text + (seen.empty() ? "" : join(split(seen, '\n'), "", comment)));
  }
}

void Ledger::file(const CaseReport& suspect, const Inquiry& inquiry) {
  if (inquiry.dossier) {
    file(*inquiry.dossier);
  } else if (!inquiry.outcome || inquiry.outcome->verdict == Verdict::reference_crash) {
    // Without an outcome the investigator has died, and it runs nothing but eager operators.
    keep_case("reference-crashes", summary_.reference_crashes, suspect, inquiry.case_text);
  } else {
    keep_case("unconfirmed", summary_.unconfirmed, suspect, inquiry.case_text);
  }
  count(suspect);
  save();
}

void Ledger::save() {
  const double cpu = cpu_seconds_used();
  summary_.cpu_seconds += cpu - std::exchange(cpu_when_saved_, cpu);
  summary_.wall_seconds += seconds_since(std::exchange(saved_, Clock::now()));
  for (const Finding& finding : summary_.findings) {
    if (recounted_.erase(finding.id) > 0) {
      write_finding(folder_ / "findings" / finding.id, finding);
    }
  }
  summary_.steering = mapped(source_.lanes(), &Steering::to_text);
  write_summary(folder_, summary_);
}

}  // namespace skew
